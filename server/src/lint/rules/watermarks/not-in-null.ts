import { bindingOf } from '../../../analysis/columns/binding';
import { factsIn } from '../../../analysis/columns/facts';
import { resultOf } from '../../../analysis/columns/results';
import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { armsOf, filtersIn, findOwn, reachOfRefresh, targetReadsOf } from '../../../analysis/refresh/flow';
import { storedMomentOf } from '../../../analysis/refresh/time/timeline';
import { definitionOf } from '../../../analysis/refresh/upstream';
import { encloses } from '../../../base/source-file';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Expression, Operation, Query } from '../../../sql/tree';
import { findAll } from '../../../sql/walk';
import { after, fixIn, ownTextOf } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn } from '../refreshes/places';

export const notInNull = defineRule<TableRefresh>({
  name: 'not-in-null',
  severity: 'warning',
  summary: 'New rows are picked with `NOT IN` against a column of the target that may hold NULL.',
  harm: `Once the list holds one NULL, \`NOT IN\` is true of no row. The load goes on succeeding and never adds another
row. \`NOT EXISTS\` has no such trap.`,
  silent: `The column is known not to be NULL: by a \`not_null\` test, a constraint, its expression or a filter in the
subquery. On ClickHouse, which passes over NULL in the list.`,
  bad: modelExample('order_log', incrementalSql('', 'id, amount', 'id not in (select id from {{ this }})')),
  good: modelExample(
    'order_log',
    incrementalSql('', 'id, amount', 'not exists (select 1 from {{ this }} as stored where stored.id = orders.id)'),
  ),
  check(refresh, report) {
    if (!isIncremental(refresh) || valueTraitsOf(refresh.dialect).inSkipsNull || targetReadsOf(refresh).length === 0)
      return;
    const names = refresh.names();
    const conditions = new Set(
      reachOfRefresh(refresh)
        .scopes.flatMap(filtersIn)
        .map(({ condition }) => condition),
    );
    for (const operation of [...conditions].flatMap((condition) => findOwn(condition, 'operation'))) {
      const [value, list] = excludedBy(operation);
      if (!value || list?.kind !== 'query') continue;
      const column = resultOf(names, list).list.find((each) => factsIn(names, each).nullability !== 'never');
      const stored = column && definitionOf(names, column);
      const readsTarget =
        (stored?.kind === 'stored' && refresh.isTarget(stored.table)) ||
        targetReadsOf(refresh).some(({ scope }) => armsOf(names, list).includes(scope));
      if (!column || !readsTarget || storedMomentOf(refresh, column.name)?.hasUnknownPart) continue;
      report({
        ...placeIn(refresh, operation),
        message: `If ${refresh.name} ever holds a NULL ${column.name || 'here'}, this NOT IN is true of no row, and nothing loads again. Use NOT EXISTS.`,
        fixes: operation.operator === 'not in' && conditions.has(operation) ? asNotExists(refresh, value, list) : [],
      });
    }
  },
});

function excludedBy({ operator, operands }: Operation): readonly Expression[] {
  const [negated] = operands;
  if (operator === 'not' && negated?.kind === 'operation' && negated.operator === 'in') return negated.operands;
  return operator === 'not in' ? operands : [];
}

/** The list becomes a table whose column has a name of its own, so that neither side needs a qualifier. */
function asNotExists(refresh: TableRefresh, value: Expression, list: Query): Fix[] {
  const names = refresh.names();
  const { sql } = names;
  const [item, another] = list.body.kind === 'select' && list.ctes.length === 0 ? list.body.items : [];
  const tested = value.kind === 'column' ? ownTextOf(sql, value) : undefined;
  // Many engines let no table in FROM see the columns of an outer query.
  const isCorrelated = findAll(list, 'column').some((column) => {
    const source = bindingOf(names, column).input?.source;
    return source !== undefined && !encloses(list, source);
  });
  if (item?.expression.kind !== 'column' || item.alias || another || tested === undefined || isCorrelated) return [];
  // NOT IN keeps out a row with no key. NOT EXISTS alone would add it on every run.
  const hasKey = factsIn(names, value).nullability === 'never' ? '' : `${tested} is not null and `;
  return fixIn(sql, { title: 'Use NOT EXISTS', safe: false }, [
    { start: value.start, end: list.start, text: `${hasKey}not exists (select 1 from ` },
    after(item, ' as stored_key'),
    after(list, ` loaded where stored_key = ${tested})`),
  ]);
}
