import type { ColumnName } from '../../semantic/column';
import type { SqlType } from '../../semantic/types/type';
import type { Rows } from '../engine';

/** The rows of the target at one time. */
export interface Contents {
  readonly columns: readonly ColumnName[];
  readonly types: readonly SqlType[];
  readonly rows: Rows;
}

/** The rows that only the table has, and those that it lacks. */
export interface RowDifference {
  readonly kind: 'rows';
  readonly columns: readonly ColumnName[];
  readonly types: readonly (SqlType | undefined)[];
  readonly stored: Rows;
  readonly expected: Rows;
  /** The first of the stored rows belongs in the table, but not as often as it is there. */
  readonly isRepeat: boolean;
  readonly fault?: HistoryFault;
}

export type Difference = RowDifference | { readonly kind: 'error'; readonly run: number; readonly because: string };

export type HistoryFault =
  'current-differs' | 'needless-version' | 'closed-version-changed' | 'periods-overlap' | 'periods-gap';

/** All that one history showed. */
export interface Observation {
  /** The target after each run, where its history is judged or a division by zero is sought. Otherwise only after the first and the last. */
  readonly states: readonly Contents[];
  /** What it should hold after each run, where its history is judged. Otherwise only at the last. */
  readonly references: readonly Contents[];
  readonly error?: Extract<Difference, { kind: 'error' }> | undefined;
  readonly zeroDivision?: ZeroDivision | undefined;
}

/** The first run whose table depends on a division by zero, so that no engine could have spared itself that. */
export interface ZeroDivision {
  readonly run: number;
  /** A full refresh of the same rows would divide by zero too. */
  readonly isInFullRefresh: boolean;
}
