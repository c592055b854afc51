import { carriesStoredRows } from '../../../analysis/increments/stored-rows';
import { conditionsAmong, type Condition } from '../../../analysis/predicates/conditions';
import { flowOf } from '../../../analysis/predicates/flow';
import { isOnlyIncremental } from '../../../analysis/predicates/incremental';
import { movingBoundsOf, targetWatermarksOf } from '../../../analysis/predicates/row-bounds';
import { refreshOf } from '../../../plan/refresh';
import { configThatDeletesUnmatched } from '../../../plan/row-changes';
import { adapterNamed } from '../../../dialects/adapters/adapters';
import { incrementalFactsOf } from '../../../dialects/adapters/incremental';
import type { MergeClause } from '../../../semantic/statement';
import type { Write } from '../../../semantic/write';
import { incrementalSql, modelExample } from '../../refreshes/examples';
import { placeIn, placeOfConfig, placeOfWrite } from '../../refreshes/places';
import { defineRule } from '../../rule';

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

export const overwriteNoPartition = defineRule<Write>({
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
  check(write, report) {
    const { model, name } = write;
    const strategy = model && refreshOf(model).strategy;
    const place = () => (model ? placeOfConfig(model, ['incremental_strategy', 'materialized']) : placeOfWrite(write));
    if (strategy?.name === 'insert_overwrite' && strategy.fault?.kind === 'needs-partitioning') {
      report({
        ...place(),
        message: `insert_overwrite needs ${strategy.fault.key}, so dbt will fail to refresh ${name}. Set it, or choose another strategy.`,
      });
      return;
    }
    const clearing = clauseThatDeletesUnmatched(write);
    const window = clearing && movingBoundsOf(write).find(({ side }) => side === 'lower');
    if (clearing && window && !carriesStoredRows(write)) {
      report({
        ...placeIn(write, clearing),
        message: `This deletes every row of ${name} that the filter leaves out, so each run loses all earlier ones. Give this clause the same limit, or remove the filter.`,
        links: [{ location: placeIn(write, window.condition.expr).location, message: 'The filter.' }],
      });
      return;
    }
    const deletingKey = model && configThatDeletesUnmatched(model);
    if ((write.effect !== 'replace-table' && !deletingKey) || carriesStoredRows(write)) return;
    const filter = incrementFilterOf(write);
    if (!filter) return;
    const links = [{ location: placeIn(write, filter.expr).location, message: 'The filter.' }];
    if (deletingKey) {
      const message = `This deletes every row of ${name} that the filter leaves out, so each run loses all earlier ones. Limit it with not_matched_by_source_condition, or remove the filter.`;
      report({ ...placeOfConfig(model, [deletingKey]), message, links });
      return;
    }
    const message = `This overwrites the whole of ${name} with the filtered rows, so each run loses all earlier ones. ${remedyFor(write, strategy?.disabledByFlag)}.`;
    report({ ...place(), message, links });
  },
});

function clauseThatDeletesUnmatched({ statement }: Write): MergeClause | undefined {
  // A merge into a CTE or a subquery sees only part of its table.
  if (statement?.kind !== 'merge' || statement.target.kind !== 'scan') return undefined;
  const clause = statement.clauses.find(({ when }) => when === 'not matched by source');
  return clause?.action === 'delete' && !clause.condition ? clause : undefined;
}

function remedyFor(write: Write, flag: string | undefined): string {
  if (flag) return `Remove the flag ${flag} from dbt_project.yml, or merge by a key`;
  return canPartition(write) ? 'Partition the table, or merge by a key' : 'Merge by a key, or remove the filter';
}

function canPartition({ load }: Write): boolean {
  const adapter = adapterNamed(load.dialect.name);
  return !adapter || incrementalFactsOf(adapter).partitionKeys.length > 0;
}

function incrementFilterOf(write: Write): Condition | undefined {
  if (write.model) return conditionsAmong(flowOf(write)).find(({ expr }) => isOnlyIncremental(write, expr));
  const isKnownUnpartitioned = !canPartition(write) || write.facts?.columns !== undefined;
  return isKnownUnpartitioned ? targetWatermarksOf(write)[0]?.condition : undefined;
}
