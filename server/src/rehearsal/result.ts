// What a rehearsal found. It is plain data, apart from locations.
import type { Location } from '../base/source-file';
import type { Cell } from './engine';
import type { ScenarioName } from './histories/scenario';
import type { NotRunKind } from './not-run';

export interface Rehearsal {
  /** A node's id, or `table.<name>`. */
  readonly id: string;
  readonly name: string;
  readonly location: Location;
  readonly verdict: 'holds' | 'fails' | 'not-run';
  /** Present with the verdict `not-run`. */
  readonly notRun?: { readonly kind: NotRunKind; readonly reason: string; readonly remedy: string };
  readonly inputs: readonly InputSummary[];
  readonly scenarios: readonly ScenarioResult[];
  /** The functions that had a stand-in, and the conditions that were taken to be true. */
  readonly standIns: readonly string[];
  readonly waived: readonly string[];
  /** What the load also does or depends on, and that was not rehearsed. */
  readonly omitted: readonly string[];
}

export interface InputSummary {
  readonly id: string;
  readonly name: string;
  /** False for an arm of a union past those that a rehearsal fills. */
  readonly hasRows: boolean;
}

export interface ScenarioResult {
  readonly name: ScenarioName;
  /** The id of the input that it befalls. Absent where it concerns the whole load. */
  readonly input: string | undefined;
  /** Where it differs, the load fails. Otherwise it only assumes that this does not happen. */
  readonly isExpected: boolean;
  readonly result: 'same' | 'differs' | 'not-run';
  /** Why it was not run. */
  readonly reason?: string;
  /** Present where it differs. */
  readonly story?: Story;
}

export interface Story {
  /** Completes "fails when". */
  readonly when: string;
  /** Completes "assumes that". */
  readonly assumption: string;
  /** The assumption in a word or two that complete "the input has no", where it can be put so. */
  readonly hazard?: string | undefined;
  /** How late a row may be and do no harm, as `3 days`. */
  readonly tolerance?: string | undefined;
  readonly runs: readonly StoryRun[];
  readonly ending: Ending;
  /** The ending in one sentence. */
  readonly summary: string;
  /** The clause that is responsible, and a sentence about it. */
  readonly cause: { readonly location: Location; readonly message: string };
}

export interface StoryRun {
  /** In UTC, as `2024-03-26 09:30:00`. */
  readonly clock: string;
  /** Of a run that is late or backfilled: the clock of the run that it stands for. */
  readonly due?: string | undefined;
  readonly changes: readonly StoryChange[];
}

export interface StoryChange {
  readonly kind: 'insert' | 'update' | 'delete';
  /** The id of an input. */
  readonly input: string;
  /** The same for each version of one row. */
  readonly row: number;
  /** The values that bear on the difference. */
  readonly cells: readonly StoryCell[];
  /** Every column that has a value, as text that casts to the column's DuckDB type. */
  readonly columns: readonly { readonly name: string; readonly type: string; readonly value: Cell }[];
}

export interface StoryCell {
  readonly name: string;
  /** As SQL writes it: text in quotes, and NULL. */
  readonly text: string;
  /** The update changed it, or it is where the table is wrong. */
  readonly isMarked: boolean;
}

export type Ending =
  | { readonly kind: 'error'; readonly run: number; readonly because: string }
  | {
      readonly kind: 'rows';
      /** What the table is held against, such as `a full refresh`. */
      readonly reference: string;
      /** The rows that only the table has, and those that it lacks, in the columns that bear on the difference. */
      readonly stored: readonly (readonly StoryCell[])[];
      readonly expected: readonly (readonly StoryCell[])[];
      /** The same rows in every column that is compared. */
      readonly whole: {
        readonly columns: readonly string[];
        readonly stored: readonly (readonly Cell[])[];
        readonly expected: readonly (readonly Cell[])[];
      };
    };

export const failuresOf = ({ scenarios }: Rehearsal): ScenarioResult[] =>
  scenarios.filter(({ result, isExpected }) => result === 'differs' && isExpected);

export const assumptionsOf = ({ scenarios }: Rehearsal): ScenarioResult[] =>
  scenarios.filter(({ result, isExpected }) => result === 'differs' && !isExpected);
