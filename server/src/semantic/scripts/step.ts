import type { Branch, Loop, Routine, Statement } from '../../sql/statement-tree';
import type { TableName } from '../../sql/tree';
import type { Sql } from '../sql';

export interface TableUse {
  /** Dotted, in lower case, without quotes, and with the schema that an earlier `USE` chose. */
  readonly key: string;
  readonly name: TableName;
}

export type Effect =
  /** A table with no rows, or one made from a query or another table. `OR REPLACE` is among them. */
  | 'create'
  | 'create-filled'
  | 'create-view'
  /** `insert` also loads files. `merge` is also an upsert. `overwrite` replaces the table or some partitions. */
  | 'insert'
  | 'overwrite'
  | 'merge'
  | 'update'
  | 'delete'
  /** `TRUNCATE`, or `DELETE` with no condition. */
  | 'empty'
  | 'drop'
  /** `other` is the new name, or the table that it changes places with. */
  | 'rename'
  | 'exchange'
  /** Partitions come or go. The statement's actions say how. */
  | 'partition'
  /** Its definition or an index changes, and its rows do not. */
  | 'alter'
  /** Statistics are gathered. With no target, on every table. */
  | 'analyze'
  /** It changes no table: a query, an export, an assignment, a condition, a setting. */
  | 'read'
  /** A call, SQL made from strings, or text that we could not read. It may do anything. */
  | 'unknown';

/** The statements that commit or roll back together. Steps share a transaction when they hold the same object. */
export interface TransactionScope {
  /** The statement that opened it. Absent where the engine did, by itself or around a routine. */
  readonly begin: Statement | undefined;
}

/** One arm of an `IF` or `CASE`. */
interface Guard {
  readonly branch: Branch;
  readonly arm: number;
  readonly outer: Guard | undefined;
}

/** What one statement does to one table. A statement that changes several tables gives a step for each. */
export interface Step extends Action {
  readonly sql: Sql;
  /** Its place in `stepsOf(sql)`. */
  readonly index: number;
  /** Absent where the statement commits by itself. */
  readonly transaction: TransactionScope | undefined;
  /** The open transaction that this statement commits, unasked. */
  readonly interrupts: TransactionScope | undefined;
  /** It is written inside a transaction that a statement, this one or an earlier one, has committed unasked. */
  readonly afterInterruption: boolean;
  /** The innermost of each. The steps of a routine run when it is called, and not in the order of the file. */
  readonly routine: Routine | undefined;
  readonly loop: Loop | undefined;
  readonly guard: Guard | undefined;
  /** It is inside procedural code. */
  readonly inBlock: boolean;
  /** The one that an earlier `USE` chose. */
  readonly schema: string | undefined;
  /** It runs only after an error. */
  readonly inHandler: boolean;
}

export interface Action {
  readonly statement: Statement;
  readonly effect: Effect;
  readonly target: TableUse | undefined;
  readonly other: TableUse | undefined;
  /** The tables whose rows it reads, in written order. CTEs are not among them. The target is, if a query names it. */
  readonly reads: readonly TableUse[];
}

export type TableStep = Step & { readonly target: TableUse };

const FILLING: ReadonlySet<Effect> = new Set(['create-filled', 'insert', 'overwrite', 'merge']);

/** Whether it puts rows into its target. */
export const fills = ({ effect, reads }: Action): boolean =>
  FILLING.has(effect) || (effect === 'partition' && reads.length > 0);

export const inOneTransaction = (a: Step, b: Step): boolean =>
  a.transaction !== undefined && a.transaction === b.transaction;

/** False for steps in different arms of one branch, or where only one handles an error. */
export function mayBothRun(a: Step, b: Step): boolean {
  for (let first = a.guard; first; first = first.outer) {
    for (let second = b.guard; second; second = second.outer) {
      if (first.branch === second.branch && first.arm !== second.arm) return false;
    }
  }
  return a.routine === b.routine && a.inHandler === b.inHandler;
}
