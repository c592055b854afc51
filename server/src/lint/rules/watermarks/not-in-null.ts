import { bindingOf } from '../../../analysis/columns/binding';
import { factsIn } from '../../../analysis/columns/facts';
import { resultOf } from '../../../analysis/columns/results';
import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { armsOf, filtersIn, findOwn, isGrouped, reachOfRefresh, targetReadsOf } from '../../../analysis/refresh/flow';
import { storedMomentOf } from '../../../analysis/refresh/time/timeline';
import { definitionOf } from '../../../analysis/refresh/upstream';
import { valueTraitsOf } from '../../../dialects/value-traits';
import { rangeNameOf } from '../../../sql/names';
import type { Expression, Operation, Query } from '../../../sql/tree';
import { findAll } from '../../../sql/walk';
import { after, before, fixIn, ownTextOf } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { takesConjunct } from '../refreshes/edits';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn } from '../refreshes/places';
import { textOf } from '../../fixes/statement-edits';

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

/** The one column that a plain subquery lists, with its select and its only table. */
function plainListOf(list: Query) {
  const select = list.body.kind === 'select' && list.ctes.length === 0 ? list.body : undefined;
  const [source, joined] = select?.from ?? [];
  const item = select?.items[0];
  if (!select || !source || joined || item?.expression.kind !== 'column' || isGrouped(select)) return undefined;
  const picksRows = [list.limit, select.top, select.qualify, select.distinctOn[0], select.unread[0]].some(Boolean);
  return picksRows || !takesConjunct(select.where) ? undefined : { select, source, item, column: item.expression };
}

function asNotExists(refresh: TableRefresh, value: Expression, list: Query): Fix[] {
  const names = refresh.names();
  const { sql } = names;
  const listed = plainListOf(list);
  const table = value.kind === 'column' ? bindingOf(names, value).input?.name : undefined;
  if (!listed || !table || value.kind !== 'column') return [];
  const { select, source, item, column } = listed;
  const [innerColumn, outerColumn] = [column, value].map((each) => ownTextOf(sql, each));
  if (innerColumn === undefined || outerColumn === undefined) return [];

  const needsAlias = !source.alias && findAll(select, 'column').every(({ parts }) => parts.length === 1);
  const innerTable = needsAlias ? 'loaded' : rangeNameOf(source);
  const innerName = needsAlias ? 'loaded' : source.alias && textOf(sql, source.alias);
  // The subquery's table would hide an outer one of the same name.
  if (innerTable === table.name.toLowerCase() || (!innerName && column.parts.length === 1)) return [];
  const inner = column.parts.length === 1 ? `${innerName}.${innerColumn}` : innerColumn;
  const outer = value.parts.length === 1 ? `${textOf(sql, table)}.${outerColumn}` : outerColumn;
  // NOT IN keeps out a row with no key. NOT EXISTS alone would add it on every run.
  const hasKey = factsIn(names, value).nullability === 'never' ? '' : `${outerColumn} is not null and `;
  const alias = needsAlias ? ' loaded' : '';
  return fixIn(sql, { title: 'Use NOT EXISTS', safe: false }, [
    { start: value.start, end: list.start, text: `${hasKey}not exists ` },
    { start: item.start, end: item.end, text: '1' },
    ...(select.where
      ? [after(source, alias), before(select.where, `${inner} = ${outer} and `)]
      : [after(source, `${alias} where ${inner} = ${outer}`)]),
  ]);
}
