import { memberOf, textOf } from '../config-values';
import { step, type Job } from '../job';
import { bracketed, DEST, insertValues, lines, mergeHead, replacePartitions } from '../statements';
import type { Loader, Recipe } from './recipe';
import {
  asTexts,
  creating,
  dropIfExists,
  filterWith,
  mergeOnKeys,
  onlyInSnapshots,
  plainTime,
  replaceView,
  stagedIn,
  STANDARD,
  temporary,
  unstaging,
} from './standard';

const PARTITIONS = 'dbt_partitions_for_replacement';

const option = (job: Job, name: string) => memberOf(job.config.get('partition_by'), name);
const range = (job: Job, name: string): string => textOf(memberOf(option(job, 'range'), name)) ?? '';

/** The partition that a row lies in. */
function partitionOf(job: Job, prefix = ''): string {
  const { expressions = [], dataType = 'date', granularity = 'day' } = job.refresh.partitioning ?? {};
  const column = prefix + expressions.join();
  if (dataType === 'int64')
    return option(job, 'range')
      ? `(${column} - MOD(${column} - ${range(job, 'start')}, ${range(job, 'interval')}))`
      : column;
  return dataType === 'date' && granularity === 'day'
    ? `date(${column})`
    : `${dataType}_trunc(${column}, ${granularity})`;
}

function partitionClause(job: Job): string | undefined {
  const { partitioning } = job.refresh;
  if (!partitioning) return undefined;
  const column = partitioning.expressions.join();
  if (partitioning.dataType === 'int64') {
    return `partition by range_bucket(${column}, generate_array(${['start', 'end', 'interval'].map((name) => range(job, name)).join(', ')}))`;
  }
  return `partition by ${partitioning.dataType === 'date' && partitioning.granularity === 'day' ? column : partitionOf(job)}`;
}

const create = (job: Job, relation: string, select: string): string =>
  lines(
    `create or replace table ${relation}`,
    partitionClause(job),
    job.isSet('cluster_by') && `cluster by ${job.settings('cluster_by').join(', ')}`,
    `as ${bracketed(select)}`,
  );

const overwrite: Loader = (job, source) => {
  if (option(job, 'copy_partitions'))
    return [{ title: "Copy each partition over the table's, through BigQuery's API" }];
  const replace = (partitions: string) =>
    replacePartitions(
      lines(
        mergeHead(job, source),
        'on FALSE',
        `when not matched by source and ${partitionOf(job, `${DEST}.`)} in ${partitions} then delete`,
        `when not matched then ${insertValues(job.columns)}`,
      ),
    );
  if (job.isSet('partitions')) return [replace(`(${job.settings('partitions').join(', ')})`)];
  return [
    step(
      'Find the partitions of the new batch',
      `set (${PARTITIONS}) = (select as struct array_agg(distinct ${partitionOf(job)} ignore nulls) from ${source})`,
    ),
    replace(`unnest(${PARTITIONS})`),
  ];
};

export const BIGQUERY: Recipe = {
  ...STANDARD,
  runsOutsideHooks: onlyInSnapshots,
  swap: () => 'replace',
  createTable: (job, relation, select) => creating(create(job, relation.text, select)),
  createView: replaceView,
  stage(job, select) {
    const { effect, partitioning } = job.refresh;
    const dataType = partitioning?.dataType ?? 'date';
    const copies = Boolean(option(job, 'copy_partitions'));
    const findsPartitions = effect === 'replace-partitions' && !copies && !job.isSet('partitions');
    const checksColumns = (job.setting('on_schema_change') ?? 'ignore') !== 'ignore';
    if (!(findsPartitions || copies || checksColumns || effect === 'snapshot'))
      return { source: bracketed(select), steps: [] };
    const relation = temporary(job);
    const staged = stagedIn(relation, create(job, relation.text, select));
    const field = partitioning?.expressions.join() ?? '';
    const declarations = [
      findsPartitions && `declare ${PARTITIONS} array<${dataType}>`,
      select.includes('_dbt_max_partition') &&
        `declare _dbt_max_partition ${dataType} default (select max(${field}) from ${job.target} where ${field} is not null)`,
    ].flatMap((sql) => (sql ? [step('Declare a variable', sql)] : []));
    const drop = [unstaging(dropIfExists(relation.text, 'table'))];
    return {
      ...staged,
      steps: [...declarations, ...staged.steps],
      ...(effect === 'replace-partitions' ? { after: drop } : { cleanup: drop }),
    };
  },
  loads: {
    merge: (job, source) => [mergeOnKeys(job, source)],
    'replace-partitions': overwrite,
  },
  filterParent: filterWith(plainTime, { column: (name) => `cast(${name} as timestamp)` }),
  snapshot: {
    ...STANDARD.snapshot,
    hash: (values) => `to_hex(md5(concat(${asTexts(values, 'string').join(", '|', ")})))`,
  },
};
