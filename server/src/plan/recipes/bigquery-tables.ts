// How BigQuery's tables are created and filled.
import { step, UNKNOWN_COLUMNS, UNKNOWN_TYPE, type Job, type PlanStep } from '../job';
import { bracketed, lines } from '../statements';
import { PARTITION_TIME, Partitions } from './bigquery-partitions';

const MAX_PARTITION = '_dbt_max_partition';

/** The one Iceberg catalog that needs no catalogs.yml. */
export const isManagedIceberg = (job: Job): boolean => job.setting('catalog_name') === 'managed_iceberg';

const expiringAfter = (hours: string): string =>
  `expiration_timestamp=TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL ${hours} hour)`;

function lastingOptions(job: Job): string {
  const hours = job.setting('hours_to_expiration');
  const days = job.setting('partition_expiration_days');
  const requiresFilter = job.config.get('require_partition_filter');
  const uri = job.setting('storage_uri');
  return [
    hours && expiringAfter(hours),
    job.refresh.partitioning && typeof requiresFilter === 'boolean' && `require_partition_filter=${requiresFilter}`,
    days && `partition_expiration_days=${days}`,
    isManagedIceberg(job) && `table_format='iceberg', file_format='parquet', storage_uri='${uri ?? 'None'}'`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The select's columns that the table has. */
export function storedColumns(job: Job): string[] {
  const { byIngestionTime, field } = new Partitions(job);
  return job.columnNames.filter((name) => !byIngestionTime || name.toLowerCase() !== field.toLowerCase());
}

/** The select, with the partition's field moved to the pseudo-column. */
export const withPartitionTime = ({ field }: Partitions, select: string): string =>
  `select TIMESTAMP(${field}) as ${PARTITION_TIME}, * except(${field}) from ${bracketed(select)}`;

function columnDefinitions(job: Job): string {
  const columns = job.node.workspace.columnsOf(job.node);
  if (!columns) return UNKNOWN_COLUMNS.placeholder;
  const types = new Map(columns.map(({ name, dataType }) => [name, dataType]));
  return storedColumns(job)
    .map((name) => `${job.quote(name)} ${types.get(name) ?? UNKNOWN_TYPE.placeholder}`)
    .join(', ');
}

/** dbt declares it wherever the text of an incremental model has its name. */
function maxPartitionSteps(job: Job, { field, type }: Partitions, select: string): PlanStep[] {
  if (job.refresh.materialization !== 'incremental' || !select.includes(MAX_PARTITION)) return [];
  const latest = `select max(${field}) from ${job.target} where ${field} is not null`;
  return [step('Find the latest stored partition', `declare ${MAX_PARTITION} ${type} default (${latest})`)];
}

interface Table {
  readonly name: string;
  readonly isTemporary: boolean;
  /** What the script declares before it fills the table. */
  readonly declarations?: readonly PlanStep[];
}

export function createFilled(job: Job, { name, isTemporary, declarations = [] }: Table, select: string): PlanStep[] {
  const partitions = new Partitions(job);
  const options = isTemporary ? expiringAfter('12') : lastingOptions(job);
  const clauses = lines(
    partitions.clause(),
    job.isSet('cluster_by') && `cluster by ${job.settings('cluster_by').join(', ')}`,
    !isTemporary && isManagedIceberg(job) && 'with connection default',
    options && `options(${options})`,
  );
  const declared = [...declarations, ...maxPartitionSteps(job, partitions, select)];
  if (!partitions.byIngestionTime) {
    const title = isTemporary ? 'Set the new rows aside' : 'Create the table from the query';
    return [...declared, step(title, lines(`create or replace table ${name}`, clauses, `as ${bracketed(select)}`))];
  }
  const empty = step(
    isTemporary ? 'Create a table for the new rows' : 'Create the table, with no rows',
    lines(`create or replace table ${name} (${columnDefinitions(job)})`, clauses),
  );
  // Only the incremental materialization goes on to fill it.
  if (job.refresh.materialization !== 'incremental') return [empty];
  const columns = [PARTITION_TIME, ...storedColumns(job).map((column) => job.quote(column))].join(', ');
  const fill = `insert into ${name} (${columns})\n${withPartitionTime(partitions, select)}`;
  return [empty, ...declared, step('Fill it from the query', fill)];
}
