import { readsOfVersions } from '../../../analysis/increments/row-versions';
import { mayHaveSetting } from '../../../analysis/increments/settings';
import { optimizationsOf } from '../../../analysis/increments/siblings';
import type { Operation } from '../../../semantic/write';
import { after, fixIn } from '../../fix-in';
import { placeIn } from '../../refreshes/places';
import { defineRule } from '../../rule';

const reading = (table: string) => ({
  engine: 'clickhouse',
  files: {
    'tables.sql':
      'create table orders (id UInt64, customer_id UInt64, amount Int64)\nengine = ReplacingMergeTree order by id;',
    'totals.sql': `truncate table next_totals;\ninsert into next_totals\nselect customer_id, sum(amount) as total from ${table} group by customer_id;\nexchange tables next_totals and totals;`,
  },
});

export const replacingWithoutFinal = defineRule<Operation>({
  name: 'replacing-without-final',
  severity: 'warning',
  summary: 'A ReplacingMergeTree is read without `FINAL` into something that counts or stores its rows.',
  harm: `ClickHouse drops the old versions of a row only when it merges their parts, at a time of its own choosing. Until
then a query sees them all, so totals are too high and copies hold duplicates.`,
  silent: `The query picks one version itself, by \`argMax\`, \`LIMIT 1 BY\` or a rank, or reads only \`max\`, \`min\`, distinct
values or existence. The setting \`final\` is on, or \`OPTIMIZE\` comes first. The table is a model that never appends.`,
  bad: reading('orders'),
  good: reading('orders final'),
  check(operation, report) {
    if (!operation.load.dialect.syntax.finalModifier) return;
    for (const { scan, isCounted } of readsOfVersions(operation)) {
      const { table, nameSpan } = scan;
      if (
        mayHaveSetting(operation, 'final') ||
        optimizationsOf(operation, table).some(({ index }) => index < operation.index)
      )
        continue;
      report({
        ...placeIn(operation, nameSpan),
        message: `${table.node?.name ?? table.name} keeps old versions of a row until its parts merge, so ${operation.name} may ${isCounted ? 'count' : 'store'} a row more than once. Read it with FINAL.`,
        fixes: fixIn(operation.lowered.sql, { title: 'Add FINAL', safe: false }, [after(scan, ' final')]),
      });
    }
  },
});
