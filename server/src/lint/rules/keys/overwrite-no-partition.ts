import { isOnlyIncremental, watermarksOf } from '../../../analysis/refresh/bounds';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { carriesStoredRows, filtersIn, flowOf } from '../../../analysis/refresh/flow';
import { tableFactsOf } from '../../../semantic/scripts/table-facts';
import { refreshOf } from '../../../compile/plan/refresh';
import { adapterNamed } from '../../../dialects/adapters/adapters';
import { incrementalFactsOf } from '../../../dialects/adapters/incremental';
import { defineRule } from '../../rule';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn, placeOfConfig, placeOfRefresh } from '../refreshes/places';

const configured = (config: string) =>
  modelExample(
    'orders_now',
    incrementalSql(
      `incremental_strategy='insert_overwrite'${config}`,
      'id, order_date',
      'order_date >= current_date - 3',
    ),
    'spark',
  );

export const overwriteNoPartition = defineRule<TableRefresh>({
  name: 'overwrite-no-partition',
  severity: 'error',
  summary:
    '`insert_overwrite` has no partitions to replace, so it fails or replaces the whole table with the increment.',
  harm: `On BigQuery and ClickHouse the run fails. On Spark, Databricks and Vertica, and always on Snowflake, the whole
table is replaced by the rows that the filter lets through, and all others are lost.`,
  silent: 'The adapter allows it, and the model selects all its rows on each run or carries the stored ones over.',
  bad: configured(''),
  good: configured(", partition_by='order_date'"),
  references: [
    'https://github.com/dbt-labs/dbt-adapters/blob/main/dbt-spark/src/dbt/include/spark/macros/materializations/incremental/strategies.sql',
    'https://github.com/dbt-labs/dbt-adapters/blob/main/dbt-bigquery/src/dbt/include/bigquery/macros/materializations/incremental_strategy/insert_overwrite.sql',
  ],
  check(refresh, report) {
    const { model, name } = refresh;
    const strategy = model && refreshOf(model).strategy;
    const place = () =>
      model ? placeOfConfig(model, ['incremental_strategy', 'materialized']) : placeOfRefresh(refresh);
    if (strategy?.name === 'insert_overwrite' && strategy.fault?.kind === 'needs-partitioning') {
      report({
        ...place(),
        message: `insert_overwrite needs ${strategy.fault.key}, so dbt will fail to refresh ${name}. Set it, or choose another strategy.`,
      });
      return;
    }
    if (refresh.method !== 'replace-table' || carriesStoredRows(refresh)) return;
    const [filter] = model
      ? flowOf(refresh)
          .flatMap(filtersIn)
          .filter(({ condition }) => isOnlyIncremental(refresh, condition))
      : watermarksOf(refresh).filter(() => isKnownUnpartitioned(refresh));
    if (!filter) return;
    report({
      ...place(),
      message: `This overwrites the whole of ${name} with the filtered rows, so each run loses all earlier ones. ${canPartition(refresh) ? 'Partition the table, or merge by a key' : 'Merge by a key, or remove the filter'}.`,
      links: [{ location: placeIn(refresh, filter.condition).location, message: 'The filter.' }],
    });
  },
});

function canPartition({ dialect }: TableRefresh): boolean {
  const adapter = adapterNamed(dialect.name);
  return !adapter || incrementalFactsOf(adapter).partitionKeys.length > 0;
}

function isKnownUnpartitioned(refresh: TableRefresh): boolean {
  const { workspace, step } = refresh;
  return (
    !canPartition(refresh) ||
    (step?.target && tableFactsOf(workspace, step.sql, step.target.key))?.columns !== undefined
  );
}
