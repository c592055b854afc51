// What the joins and filters of a select do to the NULLs in a column.
import { once } from '../../base/query';
import { wordSet } from '../../base/word-set';
import type * as Syntax from '../../sql/tree';
import { findAll } from '../../sql/walk';
import type { Column } from '../column';
import { conjunctsOf, type Expr } from '../expr';
import { MAYBE_NULL, NEVER_NULL, withoutProof, type Nullability } from '../nullability';
import type { Source } from '../relation';
import { selectsNoRows } from '../../sql/no-rows';
import { NONE, type Lowering } from './lowering';
import type { Block, ClauseScope } from './scope';

const REJECTS_EITHER_SIDE = wordSet('= <> < <= > >= like ilike');
const REJECTS_LEFT_SIDE = new Set(['is not null', 'in', 'between', 'not like']);
const GROUPINGS = new Set(['rollup', 'cube', 'grouping sets']);

function rejectedBy(condition: Expr): readonly Expr[] {
  if (condition.kind !== 'call') return NONE;
  if (REJECTS_EITHER_SIDE.has(condition.name)) return condition.args;
  return REJECTS_LEFT_SIDE.has(condition.name) ? condition.args.slice(0, 1) : NONE;
}

/** Notes the columns that cannot be NULL in a row that meets the condition. */
export function noteRejectedNulls({ neverNullIn }: Block, condition: Expr | undefined): void {
  for (const expr of conjunctsOf(condition).flatMap(rejectedBy)) {
    if (expr.kind !== 'column') continue;
    const sources = neverNullIn.get(expr.column) ?? new Set();
    neverNullIn.set(expr.column, sources.add(expr.source));
  }
}

/** By name alone, since a filter may reach a column through an alias of it. */
const namesFilteredIn = once(({ where, having, qualify, from }: Syntax.Select): ReadonlySet<string> => {
  const joins = from.filter(({ join }) => join === 'inner');
  const conditions = [where, having, qualify, ...joins.map(({ on }) => on)];
  const references = conditions.flatMap((condition) => (condition ? findAll(condition, 'column') : []));
  const identifiers = [...references.flatMap(({ parts }) => parts), ...joins.flatMap(({ using }) => using)];
  return new Set(identifiers.map(({ name }) => name.toLowerCase()));
});

export const isFilteredOn = ({ select }: Block, { name }: Column): boolean =>
  select !== undefined && namesFilteredIn(select).has(name.toLowerCase());

export const givesNoRows = ({ select, query }: Block): boolean => select !== undefined && selectsNoRows(select, query);

const rollsUp = ({ select }: Block): boolean =>
  select?.groupBy.some((group) => group.kind === 'call' && GROUPINGS.has(group.name)) ?? false;

/** Of a column as one clause sees it. */
export function nullabilityIn(
  { dialect }: Lowering,
  scope: ClauseScope | undefined,
  column: Column,
  source: Source | undefined,
): Nullability {
  const isRecursive = source?.kind === 'derived' && source.cte?.isRecursive;
  const mayBeMissing = source?.isOptional && !dialect.defaultsInPlaceOfNull;
  const joined = (isRecursive || mayBeMissing) && column.nullability.kind === 'never' ? MAYBE_NULL : column.nullability;
  if (!scope || scope.clause === 'where' || scope.clause === 'on' || scope.clause === 'from') return joined;

  const { block } = scope;
  if (rollsUp(block)) return MAYBE_NULL;
  if (joined.kind === 'never' || block.neverNullIn.get(column)?.has(source)) return NEVER_NULL;
  const mayLoseNulls = joined.kind === 'sometimes' && (isFilteredOn(block, column) || givesNoRows(block));
  return mayLoseNulls ? withoutProof(joined) : joined;
}
