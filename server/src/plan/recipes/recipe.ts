import type { LoadMethod } from '../../dialects/adapters/incremental-facts';
import type { Run } from '../../compile/run-pass';
import type { Batch } from '../batch';
import type { Job, Sibling, PlanStep } from '../job';
import type { SnapshotColumns } from '../snapshot-query';

export type RelationType = 'table' | 'view';

/** How a rebuilt relation takes the place of the old one. */
export type Swap =
  /** Built aside; the old one is renamed away, and the new one into place. */
  | 'rename'
  /** Built aside, and exchanged with the old one in one statement. */
  | 'exchange'
  /** The statement that creates it replaces the old one. */
  | 'replace'
  | 'drop-first'
  | 'rename-first';

/** Statements, and those that wait until the hooks have run and the transaction is committed. */
export interface Work {
  readonly steps: readonly PlanStep[];
  readonly cleanup?: readonly PlanStep[];
}

export interface Staging extends Work {
  /** The staged rows, as the statements that load them name them. */
  readonly source: string;
  /** Absent where the select is written into those statements. */
  readonly relation?: Sibling;
  /** Straight after the load. */
  readonly after?: readonly PlanStep[];
}

export type Loader = (job: Job, source: string) => readonly PlanStep[];

/** How one adapter writes a run. Read from its macros, in the release that `Adapter.reference` names. */
export interface Recipe {
  /** Whether we show dbt's `begin` and `commit`. */
  readonly transaction: boolean;
  /** Whether hooks with `transaction: false` run at all, for a materialization. */
  readonly runsOutsideHooks: (materialization: string) => boolean;
  /** Where a longer name is cut to make room for a suffix. */
  readonly nameLimit?: number;
  /** Even a table that does not exist yet is built aside, and renamed. */
  readonly alwaysBuildsAside?: boolean;
  /** The views on a relation go with it when it is rebuilt. */
  readonly dropsDependentViews?: boolean;
  readonly swap: (job: Job, type: RelationType) => Swap;
  readonly createTable: (job: Job, relation: Sibling, select: string) => readonly PlanStep[];
  readonly createView: (job: Job, relation: string) => string;
  readonly rename: (job: Job, from: string, to: Sibling, type: RelationType) => string;
  readonly drop: (relation: string, type: RelationType) => string;
  /** Where the adapter has the config `indexes`. */
  readonly indexes?: { readonly create: string; readonly blockRename: boolean };
  /** Sets the select's rows aside for a load or a snapshot. */
  readonly stage: (job: Job, select: string) => Staging;
  readonly loads: Partial<Record<LoadMethod, Loader>>;
  /** What follows the work of any run, before the post-hooks. */
  readonly finish?: (job: Job, run: Run) => readonly PlanStep[];
  /** Notes on where this model's statements may differ from the plan's. */
  readonly caveats?: (job: Job) => readonly string[];
  /** A parent as a microbatch reads it. */
  readonly filterParent: (relation: string, column: string, batch: Batch, identifier: string) => string;
  readonly snapshot: {
    /** The id of a version, from its key and its time. */
    readonly hash: (values: readonly string[]) => string;
    readonly apply: (job: Job, source: string, columns: SnapshotColumns) => readonly PlanStep[];
    /** The adapter finds the changes with a query of its own, and not with dbt's. */
    readonly ownQuery?: boolean;
  };
}
