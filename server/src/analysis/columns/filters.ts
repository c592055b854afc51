// What the filters and joins of a select do to the NULLs in a column.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { ColumnReference, Expression } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { conjunctsOf } from '../../semantic/scripts/conditions';
import { wordSet } from '../../base/word-set';
import { selectsNoRows } from '../../semantic/scripts/no-rows';
import { bindingOf } from './binding';
import type { Binding, Column } from './column';
import { withoutProof, type Facts } from './fact-values';
import type { Names } from './names';
import type { Scope } from './scopes';

type Target = Pick<Binding, 'column' | 'input'>;

const BOTH_SIDES = wordSet('= <> < <= > >= like ilike');
const LEFT_SIDE = new Set(['is not null', 'in', 'between', 'not like']);
const GROUPINGS = new Set(['rollup', 'cube', 'grouping sets']);

const filtersOf = once(({ owner, inputs }: Scope) => {
  const joins = inputs.filter(({ source, optional }) => source.join === 'inner' && !optional);
  // A later outer join can bring back the NULLs that an inner join took away.
  const strict = inputs.some(({ source }) => source.join === 'right' || source.join === 'full') ? [] : joins;
  const { where, having, qualify } =
    owner.kind === 'select' ? owner : { where: undefined, having: undefined, qualify: undefined };
  const rejecting = [where, ...strict.map(({ source }) => source.on)].flatMap(conjunctsOf).flatMap(mustNotBeNull);
  const mentioned = [where, having, qualify, ...joins.map(({ source }) => source.on)].flatMap((condition) =>
    condition ? findAll(condition, 'column') : [],
  );
  const identifiers = [...mentioned.flatMap(({ parts }) => parts), ...joins.flatMap(({ source }) => source.using)];
  return {
    rejecting: grouped(
      rejecting.filter((each) => each.kind === 'column'),
      ({ parts }) => parts.at(-1)?.name.toLowerCase(),
    ),
    mentioned: new Set(identifiers.map(({ name }) => name.toLowerCase())),
  };
});

function mustNotBeNull(condition: Expression): readonly Expression[] {
  if (condition.kind !== 'operation') return [];
  if (BOTH_SIDES.has(condition.operator)) return condition.operands;
  return LEFT_SIDE.has(condition.operator) ? condition.operands.slice(0, 1) : [];
}

function means(names: Names, reference: ColumnReference, { column, input }: Target): boolean {
  const binding = bindingOf(names, reference);
  return binding.column === column && binding.input === input && binding.part === reference.parts.length - 1;
}

/** By name alone, since a filter may reach the column through an alias of it. */
export const isFilteredOn = (scope: Scope, { name }: Column): boolean =>
  filtersOf(scope).mentioned.has(name.toLowerCase());

export function afterFilters(names: Names, scope: Scope, target: Target, facts: Facts): Facts {
  const { owner } = scope;
  const rollsUp =
    owner.kind === 'select' && owner.groupBy.some((each) => each.kind === 'call' && GROUPINGS.has(each.name));
  if (rollsUp) return { ...withoutProof(facts), nullability: 'unknown' };
  if (facts.nullability === 'never') return facts;
  if (
    filtersOf(scope)
      .rejecting.get(target.column.name.toLowerCase())
      ?.some((reference) => means(names, reference, target))
  ) {
    return { ...withoutProof(facts), nullability: 'never' };
  }
  const mayLoseNulls = facts.nullability === 'sometimes' && (isFilteredOn(scope, target.column) || givesNoRows(scope));
  return mayLoseNulls ? withoutProof(facts) : facts;
}

export const givesNoRows = once(({ owner, query }: Scope) => owner.kind === 'select' && selectsNoRows(owner, query));
