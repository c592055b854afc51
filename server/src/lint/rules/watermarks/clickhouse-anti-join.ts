import { bindingOf } from '../../../analysis/columns/binding';
import { factsIn } from '../../../analysis/columns/facts';
import { formOf } from '../../../analysis/columns/form';
import type { Input } from '../../../analysis/columns/scopes';
import { conjunctsOf, testedForNull } from '../../../semantic/scripts/conditions';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { findOwn, isSelect, reachOfRefresh, type Filter } from '../../../analysis/refresh/flow';
import { mayHaveSetting } from '../../../analysis/refresh/settings';
import type { ColumnReference } from '../../../sql/tree';
import { fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { detachable, matchBetween } from '../refreshes/edits';
import { placeIn, quote } from '../refreshes/places';

const load = (join: string): string => `insert into orders
select s.id, s.amount
from new_orders as s
${join};`;

export const clickhouseAntiJoin = defineRule<TableRefresh>({
  name: 'clickhouse-anti-join',
  severity: 'warning',
  summary: '`LEFT JOIN … WHERE key IS NULL` on ClickHouse, where a row with no match gets defaults and not NULL.',
  harm: `The key of a row with no match is 0 or an empty string, so the test is never true and no row passes. Use
\`LEFT ANTI JOIN\`. It is an error where DDL or a cast shows the column not to be \`Nullable\`.`,
  silent:
    'The column is `Nullable`, or `join_use_nulls` is set in the query, by an earlier `SET`, in config or in the profile.',
  bad: {
    engine: 'clickhouse',
    files: { 'orders.sql': load('left join orders as t on t.id = s.id\nwhere t.id is null') },
  },
  good: { engine: 'clickhouse', files: { 'orders.sql': load('left anti join orders as t on t.id = s.id') } },
  check(refresh, report) {
    if (!refresh.dialect.defaultsInPlaceOfNull) return;
    const names = refresh.names();
    for (const scope of reachOfRefresh(refresh).scopes.filter(isSelect)) {
      const clause = scope.owner.where;
      if (!clause || !scope.inputs.some(({ optional }) => optional)) continue;
      for (const condition of conjunctsOf(clause)) {
        const tested = testedForNull(condition);
        const input = tested && bindingOf(names, tested).input;
        if (!tested || !input?.optional || !scope.inputs.includes(input)) continue;
        const { dataType, nullability } = factsIn(names, bindingOf(names, tested).column);
        if (nullability === 'sometimes' || /nullable/i.test(dataType ?? '')) continue;
        // A `data_type` in properties only documents the column, and may leave out Nullable.
        const isEnforced = names.sql.script !== undefined || formOf(names, tested, 'sources').kind === 'cast';
        const isCertain = dataType !== undefined && nullability === 'never' && isEnforced;
        if (!(isCertain || isJoinedOn(refresh, input, tested)) || mayHaveSetting(refresh, 'join_use_nulls')) continue;
        const column = quote(refresh, tested);
        report({
          ...placeIn(refresh, condition),
          severity: isCertain && isJoinedOn(refresh, input, tested) ? 'error' : 'warning',
          message: `ClickHouse gives ${column} its type's default where the join finds no match, ${isCertain ? 'never NULL' : 'and not NULL unless it is Nullable'}, so no row passes this test in ${refresh.name}. Use LEFT ANTI JOIN, or set join_use_nulls = 1.`,
          fixes: asAntiJoin(refresh, input, { condition, clause }),
        });
      }
    }
  },
});

function isJoinedOn(refresh: TableRefresh, { source }: Input, tested: ColumnReference): boolean {
  const names = refresh.names();
  const { column } = bindingOf(names, tested);
  const compared = source.on ? findOwn(source.on, 'column') : [];
  return (
    source.using.some((name) => names.keyOf(name) === column.key) ||
    compared.some((each) => bindingOf(names, each).column === column)
  );
}

function asAntiJoin(refresh: TableRefresh, { source }: Input, filter: Pick<Filter, 'condition' | 'clause'>): Fix[] {
  const { sql } = refresh.names();
  const lead = { start: 0, end: Math.max(0, source.relation.start - 40) };
  const join = matchBetween(sql, lead, source.relation, /\bleft\s+(?:outer\s+)?join(?=\s*$)/i);
  const test = detachable(sql, filter);
  if (!join || !test || source.modifiers.length > Number(source.modifiers.includes('final'))) return [];
  const text = sql.sql.startsWith('LEFT', join.start) ? 'LEFT ANTI JOIN' : 'left anti join';
  return fixIn(sql, { title: 'Use LEFT ANTI JOIN', safe: false }, [
    { ...join, text },
    { ...test, text: '' },
  ]);
}
