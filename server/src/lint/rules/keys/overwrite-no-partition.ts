import { isOnlyIncremental, watermarksOf } from '../../../analysis/refresh/bounds';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { carriesStoredRows, filtersIn, flowOf } from '../../../analysis/refresh/flow';
import { tableFactsOf } from '../../../semantic/scripts/table-facts';
import { refreshOf } from '../../../compile/plan/refresh';
import { configThatDeletesUnmatched } from '../../../compile/plan/row-changes';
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
  summary: 'The increment replaces the whole table, or `insert_overwrite` fails for want of partitions to replace.',
  harm: `On BigQuery and ClickHouse the run fails. On Spark, Databricks and Vertica, and always on Snowflake, the whole
table is replaced by the rows that the filter lets through, and all others are lost. On Databricks they are lost
too under \`not_matched_by_source_action='delete'\`, and from a partitioned table on a SQL warehouse where the flag
\`use_replace_on_for_insert_overwrite\` is false.`,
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
    const deletingKey = model && configThatDeletesUnmatched(model);
    if ((refresh.method !== 'replace-table' && !deletingKey) || carriesStoredRows(refresh)) return;
    const [filter] = model
      ? flowOf(refresh)
          .flatMap(filtersIn)
          .filter(({ condition }) => isOnlyIncremental(refresh, condition))
      : watermarksOf(refresh).filter(() => isKnownUnpartitioned(refresh));
    if (!filter) return;
    const links = [{ location: placeIn(refresh, filter.condition).location, message: 'The filter.' }];
    if (deletingKey) {
      const message = `This deletes every row of ${name} that the filter leaves out, so each run loses all earlier ones. Limit it with not_matched_by_source_condition, or remove the filter.`;
      report({ ...placeOfConfig(model, [deletingKey]), message, links });
      return;
    }
    const message = `This overwrites the whole of ${name} with the filtered rows, so each run loses all earlier ones. ${remedyFor(refresh, strategy?.disabledByFlag)}.`;
    report({ ...place(), message, links });
  },
});

function remedyFor(refresh: TableRefresh, flag: string | undefined): string {
  if (flag) return `Remove the flag ${flag} from dbt_project.yml, or merge by a key`;
  return canPartition(refresh) ? 'Partition the table, or merge by a key' : 'Merge by a key, or remove the filter';
}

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
