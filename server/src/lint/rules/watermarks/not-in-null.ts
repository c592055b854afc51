import { bindingOf } from '../../../analysis/columns/binding';
import { factsIn } from '../../../analysis/columns/facts';
import { resultOf } from '../../../analysis/columns/results';
import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { armsOf, filtersIn, findOwn, isGrouped, reachOfRefresh, targetReadsOf } from '../../../analysis/refresh/flow';
import { storedMomentOf } from '../../../analysis/refresh/time/timeline';
import { definitionOf } from '../../../analysis/refresh/upstream';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Expression, Operation, Query } from '../../../sql/tree';
import { defineRule, type Fix } from '../../rule';
import { after, before, fixIn } from '../refreshes/edits';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn, quote } from '../refreshes/places';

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
    const operations = reachOfRefresh(refresh)
      .scopes.flatMap(filtersIn)
      .flatMap(({ condition }) => findOwn(condition, 'operation'));
    for (const operation of operations) {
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
        fixes: operation.operator === 'not in' ? asNotExists(refresh, value, list) : [],
      });
    }
  },
});

function excludedBy({ operator, operands }: Operation): readonly Expression[] {
  const [negated] = operands;
  if (operator === 'not' && negated?.kind === 'operation' && negated.operator === 'in') return negated.operands;
  return operator === 'not in' ? operands : [];
}

function asNotExists(refresh: TableRefresh, value: Expression, list: Query): Fix[] {
  const names = refresh.names();
  const select = list.body.kind === 'select' && list.ctes.length === 0 ? list.body : undefined;
  const [source, joined] = select?.from ?? [];
  const item = select?.items[0];
  if (
    !select ||
    !source ||
    joined ||
    isGrouped(select) ||
    value.kind !== 'column' ||
    item?.expression.kind !== 'column'
  )
    return [];
  const table = bindingOf(names, value).input?.name;
  const { where } = select;
  if (!table || (where?.kind === 'operation' && where.operator === 'or')) return [];
  const needsAlias = !source.alias && item.expression.parts.length === 1;
  const qualifier = source.alias ? `${quote(refresh, source.alias)}.` : needsAlias ? 'loaded.' : '';
  const inner = (item.expression.parts.length === 1 ? qualifier : '') + quote(refresh, item.expression);
  const outer = (value.parts.length === 1 ? `${quote(refresh, table)}.` : '') + quote(refresh, value);
  const alias = needsAlias ? ' loaded' : '';
  return fixIn(names.sql, { title: 'Use NOT EXISTS', safe: false }, [
    { start: value.start, end: list.start, text: 'not exists ' },
    { start: item.start, end: item.end, text: '1' },
    ...(where
      ? [after(source, alias), before(where, `${inner} = ${outer} and `)]
      : [after(source, `${alias} where ${inner} = ${outer}`)]),
  ]);
}
