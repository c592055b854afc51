// What is in view at a point of a statement: one layer, and then those around it.
import type * as Syntax from '../../sql/tree';
import type { Column, Computed } from '../column';
import type { Columns } from '../columns';
import type { Call } from '../expr';
import type { Source } from '../relation';
import type { WithClause } from './ctes';

export type Scope = ClauseScope | LambdaScope | WithScope | ResultScope;

interface Layer {
  readonly outer: Scope | undefined;
}

/** `target` is a column that a change writes, and `from` an argument of a lateral source. */
export type Clause = 'select' | 'from' | 'on' | 'where' | 'group by' | 'having' | 'qualify' | 'order by' | 'target';

export interface ClauseScope extends Layer {
  readonly kind: 'clause';
  readonly block: Block;
  readonly clause: Clause;
  /** Those of the block that this clause can see. */
  readonly sources: readonly Source[];
}

interface LambdaScope extends Layer {
  readonly kind: 'lambda';
  readonly parameters: readonly Column[];
}

/** Sees the first `count` CTEs. While the later arms of the next one are read, it sees that one's first arm too. */
export interface WithScope extends Layer {
  readonly kind: 'with';
  readonly clause: WithClause;
  readonly count: number;
}

/** The ORDER BY after a set operation. */
interface ResultScope extends Layer {
  readonly kind: 'result';
  readonly columns: Columns;
}

/** One select, or one statement that changes rows, while it is being lowered. */
export class Block {
  /** In written order, with bracketed joins laid flat. The target of a change comes first. */
  readonly sources: Source[] = [];
  /** The right sides of semi and anti joins, which only their own condition sees. */
  readonly testedOnly = new Set<Source>();
  /** For each source that is joined by USING or NATURAL, the columns that both sides share. */
  readonly sharedAt = new Map<Source, readonly Column[]>();
  /** The last of those under each key. */
  readonly shared = new Map<string, Column>();
  /** The sources whose rows have no NULL in a column, once the joins and WHERE are done. */
  readonly neverNullIn = new Map<Column, Set<Source | undefined>>();

  readonly aggregates: Call[] = [];
  readonly windowCalls: Call[] = [];
  /** An alias may be used before its item is reached. It is undefined here while that item is being lowered. */
  readonly items = new Map<Syntax.SelectItem | Syntax.Cte, Computed | undefined>();
  aliases: ReadonlyMap<string, Syntax.SelectItem> | undefined;

  constructor(
    readonly outer: Scope | undefined,
    readonly select?: Syntax.Select,
    /** The query whose body is this select, and which holds its ORDER BY and LIMIT. */
    readonly query?: Syntax.Query,
  ) {}

  scope(clause: Clause, sources: readonly Source[] = this.sources): ClauseScope {
    return { kind: 'clause', block: this, clause, sources, outer: this.outer };
  }

  /** Something unknown stands where a join could. */
  get mayJoinMore(): boolean {
    if (!this.select) return false;
    const { where, groupBy, unread } = this.select;
    const end = (where ?? groupBy[0])?.start ?? Infinity;
    return unread.some(({ start }) => start < end);
  }
}

export function nearestClause(from: Scope | undefined): ClauseScope | undefined {
  for (let scope = from; scope; scope = scope.outer) if (scope.kind === 'clause') return scope;
  return undefined;
}

/** How many selects are left on the way out from a scope to a block that it can see. */
export function blocksBetween(from: Scope | undefined, block: Block): number {
  let count = 0;
  for (let scope = nearestClause(from); scope && scope.block !== block; scope = nearestClause(scope.outer)) count++;
  return count;
}
