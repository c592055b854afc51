// Key columns that the SQL itself makes NULL.
import { isDeepStrictEqual } from 'node:util';
import { query } from '../../base/query';
import { compiledAlone } from '../../compile/compiled';
import { parentsOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import type { Expression } from '../../sql/tree';
import { walk } from '../../sql/walk';
import type { Column } from '../columns/column';
import type { Facts } from '../columns/fact-values';
import { factsIn } from '../columns/facts';
import type { Names } from '../columns/names';
import { hasSql } from '../../semantic/sql';
import { unquoted, type Key, type TableRefresh } from './description';
import { filtersIn, flowOf, isSelect } from './flow';
import { definitionOf, upstreamOf } from './upstream';

function writesNull(expression: Expression): boolean {
  let found = false;
  walk(expression, (node) => {
    found ||=
      (node.kind === 'literal' && node.type === 'null') ||
      (node.kind === 'case' && !node.otherwise) ||
      (node.kind === 'call' && node.name === 'nullif');
    return !found;
  });
  return found;
}

const NULL_AS = /\bnull(?:if\s*\(.{0,200}\)|::\w+|\s+as\s+\w+\))?\s+as\s+["`]?(\w+)/gi;

/** By the text alone, to learn whether a parent's facts are worth the asking. */
const namesGivenNull = query((node: Node): ReadonlySet<string> => {
  const matches = hasSql(node) ? [...compiledAlone(node, 'first').sql.matchAll(NULL_AS)] : [];
  return new Set(matches.map(([, name = '']) => name.toLowerCase()));
}, isDeepStrictEqual);

/** A CASE over values that the SQL itself spells out needs no ELSE. */
const mayCoverAllValues = (names: Names, at: Expression | undefined): boolean =>
  at?.kind === 'case' && ![...upstreamOf(names, [at]).columns].some(({ kind }) => kind === 'stored');

/** A filter such as `kind = 'deposit'` after a union may leave out the very arm that has the NULL. */
function mayDropArm(names: Names, value: Column | Expression, at: Expression | undefined): boolean {
  return [...upstreamOf(names, [value]).scopes].flatMap(filtersIn).some(({ condition }) => {
    const [tested, constant] =
      condition.kind === 'operation' && ['=', '<>', 'in', 'not in'].includes(condition.operator)
        ? condition.operands
        : [];
    if (tested?.kind !== 'column' || constant?.kind !== 'literal') return false;
    return definitionOf(names, tested).kind === (at ? 'merged' : 'stored');
  });
}

/** Each with the proof. Facts reach through every ancestor, so they are asked only where a NULL is written nearby. */
export function nullKeysOf(refresh: TableRefresh): (Key & { readonly facts: Facts })[] {
  const names = refresh.names();
  const parents = refresh.model ? parentsOf(refresh.model) : [];
  const hasOwnNull = flowOf(refresh).some(
    (scope) => isSelect(scope) && scope.owner.items.some(({ expression }) => writesNull(expression)),
  );
  return refresh.keys().flatMap(({ name, value }) => {
    if (!value) return [];
    const isSuspect =
      parents.some((parent) => namesGivenNull(parent).has(unquoted(name).toLowerCase())) ||
      (hasOwnNull &&
        [...upstreamOf(names, [value]).columns].some(
          (each) => each.kind === 'selected' && writesNull(each.expression),
        ));
    const facts = isSuspect ? factsIn(names, value) : undefined;
    if (facts?.nullability !== 'sometimes') return [];
    return mayCoverAllValues(names, facts.at) || mayDropArm(names, value, facts.at) ? [] : { name, value, facts };
  });
}
