import { ageLimitOf } from '../../../analysis/scripts/picked-rows';
import { referencesOn } from '../../../dialects/engines';
import type { Load } from '../../../semantic/load';
import { placeOfStatement } from '../../places';
import { defineRule } from '../../rule';

export const retentionByDelete = defineRule<Load>({
  name: 'retention-by-delete',
  severity: 'info',
  summary: 'Old rows are removed with `DELETE` from a table that is partitioned on that column.',
  harm: `\`DELETE\` visits every old row, logs it, and leaves its space to be reclaimed later. Dropping a partition
removes the same rows at once and frees their space. BigQuery and the Delta and Iceberg table formats do that by
themselves, but only for the partitions that the delete covers whole.`,
  silent: 'No DDL in the workspace shows the partitioning.',
  bad: {
    engine: 'impala',
    files: {
      'tables.sql': 'create table clicks (url string) partitioned by (click_day string) stored as iceberg;',
      'purge.sql': "delete from clicks where click_day < '2024-01-01';",
    },
  },
  good: { engine: 'impala', files: { 'purge.sql': "alter table clicks drop partition (click_day < '2024-01-01');" } },
  references: referencesOn('partitions'),
  check(load, report) {
    for (const write of load.writes) {
      const partitionedBy = write.facts?.partitionedBy ?? [];
      const column = partitionedBy.length > 0 ? ageLimitOf(write)?.column.name.toLowerCase() : undefined;
      if (column === undefined || !partitionedBy.includes(column)) continue;
      const message = load.dialect.storage?.deleteDropsPartitions
        ? `This deletes old rows of ${write.name}, which is partitioned by ${column}, and rewrites any partition that it covers only in part. Remove whole partitions.`
        : `This deletes old rows of ${write.name} one by one, though the table is partitioned by ${column}. Dropping the old partitions is quicker, and frees their space.`;
      report({ ...placeOfStatement(write), message });
    }
  },
});
