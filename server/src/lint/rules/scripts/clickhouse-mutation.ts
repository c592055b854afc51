import type { Load } from '../../../semantic/load';
import { placeOfStatement } from '../../places';
import { defineRule } from '../../rule';
import { byTable } from '../../small-writes';

export const clickhouseMutation = defineRule<Load>({
  name: 'clickhouse-mutation',
  severity: 'info',
  summary: 'A load changes rows with `ALTER TABLE … UPDATE` or `DELETE`.',
  harm: `ClickHouse carries out a mutation by rewriting every part that holds a matching row. By default it does so in
the background, so the next statement may still see the old rows. That suits a rare correction, and not a load that
runs every hour. Insert new versions into a \`ReplacingMergeTree\`, or replace the whole partition.`,
  bad: {
    engine: 'clickhouse',
    files: {
      'orders.sql': "alter table orders update status = 'shipped' where id in (select order_id from shipments);",
    },
  },
  good: {
    engine: 'clickhouse',
    files: { 'orders.sql': 'alter table orders replace partition 202401 from orders_rebuilt;' },
  },
  check(load, report) {
    if (!load.dialect.mutationsRewriteParts) return;
    const mutations = load.writes.filter(
      ({ statement }) => statement && 'isMutation' in statement && statement.isMutation,
    );
    for (const [first] of byTable(mutations)) {
      const message = `This mutation rewrites every part of ${first.name} that holds a matching row, by default in the background. For a regular load, insert new versions or replace the partition.`;
      report({ ...placeOfStatement(first), message });
    }
  },
});
