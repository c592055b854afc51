// What is rehearsed: a model, a snapshot, or the statements of a script that load one table.
import type { Declared } from '../analysis/declarations';
import type { DeletionMark } from '../analysis/history/kept-values';
import type { Location } from '../base/source-file';
import type { Dialect } from '../dialects/dialect';
import type { Schedule } from '../program/parameters';
import type { Node, Script } from '../project/handles';
import type { ColumnName } from '../semantic/column';
import type { Table } from '../semantic/table';
import type { Operation, Write } from '../semantic/write';
import type { VarLabel } from './date-vars';
import type { Stage } from './stage';

export interface Subject {
  /** A node's id, or `table.<name>`. */
  readonly id: string;
  readonly name: string;
  readonly owner: Node | Script;
  readonly location: Location;
  readonly dialect: Dialect;
  /** It throws `NotRun` for a load that cannot be rehearsed. */
  outline(): Outline;
  /** What runs the load on one stage. */
  playerOn(stage: Stage): Player;
  /** Present for an Airflow script that is only taken to have data intervals: the same load with none. */
  readonly withoutInterval?: (() => Subject | undefined) | undefined;
}

/** The load as the workspace resolves it, from which rows are made up. */
export interface Outline {
  readonly target: Table;
  /** The write that brings the target's rows. */
  readonly write: Write;
  /** All that a run over a table that exists does, and all that the first run does. */
  readonly operations: readonly Operation[];
  readonly firstOperations: readonly Operation[];
  /** The key of each column of a table that dbt itself keeps to a batch's period, and how far back it goes. */
  readonly batches?: {
    readonly columnOf: (table: Table) => string | undefined;
    readonly lookback: number;
    readonly begin: number;
  };
  /** Present for a table that keeps history, and so differs from a full refresh on purpose. */
  readonly history?: HistoryShape | undefined;
  /** The keys of the columns that tell one row of the target from another. Empty where none are known. */
  readonly key: readonly string[];
  /** Two new rows with one key are an error, or are both kept for good. */
  readonly needsUniqueKey: boolean;
  /** The keys of the target's columns that a test holds to have no NULL. */
  readonly neverNull: readonly string[];
  /** The key of the column by which a snapshot sees that a row has changed. */
  readonly changeColumn?: string | undefined;
  /** ClickHouse's `join_use_nulls` may be on. */
  readonly joinsGiveNulls?: boolean;
  /** Those of a model that follow the clock. */
  readonly dateVars?: ReadonlySet<VarLabel>;
  /** A scheduler gives each run its period. */
  readonly runsOncePerPeriod?: boolean;
  /** A script reads rows that an earlier run has stored, in the target or elsewhere. */
  readonly looksBack?: boolean;
  /** The length of that period, and the parameters that give it. */
  readonly schedule?: Schedule | undefined;
  /** The keys of the target's columns that the table fills by itself, as it does an identity. */
  readonly stamps?: readonly string[];
  /** The keys of the columns that keep a first or an earlier value, and so differ from a full refresh on purpose. */
  readonly remembered?: readonly string[];
  readonly deletionMarks?: readonly DeletionMark[];
  /** For an input that is no node: how its rows change. */
  declaredOf?(table: Table): Declared;
  /** Whether DDL leaves a column of an input free to be NULL. */
  allowsNull?(table: Table, column: ColumnName): boolean;
  /** For an input that is no node: the names in each of its unique keys. */
  keysOf?(table: Table): readonly (readonly string[])[];
}

/** Of a query that is only built. Its inputs also get each column that the `others` read. */
export function outlineOfBuild(write: Write, ...others: Write[]): Outline {
  const operations = [write, ...others];
  return {
    target: write.target,
    write,
    operations,
    firstOperations: operations,
    key: [],
    needsUniqueKey: false,
    neverNull: [],
  };
}

/** Columns are named by their keys. */
export interface HistoryShape {
  readonly key: readonly string[];
  /** What orders the versions of a key. Absent where a key has one row, as in a hub. */
  readonly validFrom: string | undefined;
  /** NULL or far in the future for the current version. Absent where the latest is the current one. */
  readonly validTo: string | undefined;
  readonly currentFlag?: string | undefined;
  /** Those in which the current version must equal the source. */
  isTracked(key: string): boolean;
}

export interface RunTime {
  readonly clock: number;
  /** Of a late run: when it should have been. */
  readonly due?: number | undefined;
  /** Of the first run of the history, before which no row lies by more than a few days. */
  readonly start: number;
  /** For a rebuild: of each run up to this one. */
  readonly clocks?: readonly number[];
}

export interface Player {
  /** A run that finds no table, or an empty one. */
  firstRun(time: RunTime): Promise<void>;
  nextRun(time: RunTime): Promise<void>;
  /** Fills the table with what it should hold at that time. */
  rebuild(time: RunTime): Promise<void>;
}
