import { hasCompanion, type StepKind } from '../../../analysis/refresh/companions';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { mayHaveSetting } from '../../../analysis/refresh/settings';
import { readsOfVersions } from '../../../analysis/refresh/versions';
import { mayBeSameTable } from '../../../semantic/scripts/table-facts';
import { tableNamed } from '../../../semantic/table';
import { after, fixIn } from '../../fix-in';
import { defineRule } from '../../rule';
import { placeIn } from '../refreshes/places';

const reading = (table: string) => ({
  engine: 'clickhouse',
  files: {
    'tables.sql':
      'create table orders (id UInt64, customer_id UInt64, amount Int64)\nengine = ReplacingMergeTree order by id;',
    'totals.sql': `truncate table next_totals;\ninsert into next_totals\nselect customer_id, sum(amount) as total from ${table} group by customer_id;\nexchange tables next_totals and totals;`,
  },
});

export const replacingWithoutFinal = defineRule<TableRefresh>({
  name: 'replacing-without-final',
  severity: 'warning',
  summary: 'A ReplacingMergeTree is read without `FINAL` into something that counts or stores its rows.',
  harm: `ClickHouse drops the old versions of a row only when it merges their parts, at a time of its own choosing. Until
then a query sees them all, so totals are too high and copies hold duplicates.`,
  silent: `The query picks one version itself, by \`argMax\`, \`LIMIT 1 BY\` or a rank, or reads only \`max\`, \`min\`, distinct
values or existence. The setting \`final\` is on, or \`OPTIMIZE\` comes first. The table is a model that never appends.`,
  bad: reading('orders'),
  good: reading('orders final'),
  check(refresh, report) {
    if (!refresh.dialect.syntax.finalModifier) return;
    for (const { table, input, isCounted } of readsOfVersions(refresh)) {
      const { sql } = refresh.names();
      const { name, node } = tableNamed(sql, table);
      if (mayHaveSetting(refresh, 'final') || isOptimized(refresh, name)) continue;
      report({
        ...placeIn(refresh, table),
        message: `${node?.name ?? name} keeps old versions of a row until its parts merge, so ${refresh.name} may ${isCounted ? 'count' : 'store'} a row more than once. Read it with FINAL.`,
        fixes: fixIn(sql, { title: 'Add FINAL', safe: false }, [after(input.source.alias ?? table, ' final')]),
      });
    }
  },
});

const optimizes: StepKind = ({ statement }) => statement.kind === 'command' && statement.verb === 'optimize';

const isOptimized = (refresh: TableRefresh, name: string): boolean =>
  hasCompanion(
    refresh,
    optimizes,
    undefined,
    ({ step: { statement, sql }, when }) =>
      when === 'before' &&
      statement.kind === 'command' &&
      statement.tables.some((table) => mayBeSameTable(tableNamed(sql, table).name, name)),
  );
