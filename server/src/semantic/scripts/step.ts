// The outline of a script: what each statement does to which table. It needs no columns, so lowering can build on it.
import type { Span } from '../../base/source-file';
import type { Branch, Loop, Routine, Statement } from '../../sql/statement-tree';
import type { TableName } from '../../sql/tree';
import type { Effect } from '../effect';
import type { Sql } from '../sql';
import type { TableRef } from '../statement';

/** A table where a step names it. */
export interface TableUse extends TableRef {
  readonly name: TableName;
}

/** The statements that commit or roll back together. Two share a transaction when they hold the same object. */
export interface TransactionScope {
  /** The statement that opened it. Absent where the engine or dbt did. */
  readonly begin: Span | undefined;
}

/** One arm of an `IF` or `CASE`. */
export interface Guard<OfBranch> {
  readonly branch: OfBranch;
  readonly arm: number;
  readonly outer: Guard<OfBranch> | undefined;
}

/** When a statement runs, and what it commits with. */
export interface Control<OfBranch = unknown, OfLoop = unknown, OfRoutine = unknown> {
  /** Absent where the statement commits by itself. */
  readonly transaction: TransactionScope | undefined;
  /** The open transaction that this statement commits, unasked. */
  readonly interrupts: TransactionScope | undefined;
  /** It is written inside a transaction that a statement, this one or an earlier one, has committed unasked. */
  readonly afterInterruption: boolean;
  /** The innermost of each. The statements of a routine run when it is called, and not in the order of the file. */
  readonly routine: OfRoutine | undefined;
  readonly loop: OfLoop | undefined;
  readonly guard: Guard<OfBranch> | undefined;
  /** It is inside procedural code. */
  readonly inBlock: boolean;
  /** It runs only after an error. */
  readonly inHandler: boolean;
}

/** Enough to tell whether two statements lie on one path through the code. */
export type Path = Pick<Control, 'guard' | 'routine' | 'inHandler'>;

export const TOP_LEVEL = { routine: undefined, loop: undefined, guard: undefined, inHandler: false, inBlock: false };

/** What one statement does to one table. A statement that changes several tables gives a step for each. */
export interface Step extends TableAction, Control<Branch, Loop, Routine> {
  readonly sql: Sql;
  /** Its place in `stepsOf(sql)`. */
  readonly index: number;
}

export interface TableAction {
  readonly statement: Statement;
  readonly effect: Effect;
  readonly target: TableUse | undefined;
  readonly other: TableUse | undefined;
  /** The tables whose rows it reads, in written order. CTEs are not among them. The target is, if a query names it. */
  readonly reads: readonly TableUse[];
}

export const inOneTransaction = (a: Control, b: Control): boolean =>
  a.transaction !== undefined && a.transaction === b.transaction;

/** False for steps in different arms of one branch, or where only one handles an error. */
export function mayBothRun(a: Path, b: Path): boolean {
  for (let first = a.guard; first; first = first.outer) {
    for (let second = b.guard; second; second = second.outer) {
      if (first.branch === second.branch && first.arm !== second.arm) return false;
    }
  }
  return a.routine === b.routine && a.inHandler === b.inHandler;
}
