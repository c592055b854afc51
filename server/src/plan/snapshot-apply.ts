// The statements that write a snapshot's staged changes into its table.
import { step, type Job, type PlanStep } from './job';
import type { SnapshotColumns } from './snapshot-query';
import { allOf, DEST, fromSource, insertValues, lines, mergeHead, SOURCE } from './statements';

export function isOpen(job: Job, validTo: string): string {
  const current = job.setting('dbt_valid_to_current');
  return current ? `(${validTo} = ${current} or ${validTo} is null)` : `${validTo} is null`;
}

export const closeVersions = (sql: string): PlanStep => step('Close the versions that have changed', sql);

export const insertVersions = (job: Job, source: string, { inserted }: SnapshotColumns, cast = ''): PlanStep =>
  step(
    'Insert the new versions',
    lines(
      `insert into ${job.target} (${inserted.join(', ')})`,
      `select ${fromSource(inserted)}`,
      `from ${source} as ${SOURCE}`,
      `where ${SOURCE}.dbt_change_type${cast} = 'insert'${cast}`,
    ),
  );

export const updateThenInsert =
  ({ alias = '', text = 'text' } = {}) =>
  (job: Job, source: string, columns: SnapshotColumns): PlanStep[] => {
    const { id, validTo } = columns;
    const table = alias || job.target;
    const cast = `::${text}`;
    const conditions = [
      `${SOURCE}.${id}${cast} = ${table}.${id}${cast}`,
      `${SOURCE}.dbt_change_type${cast} in ('update'${cast}, 'delete'${cast})`,
      isOpen(job, `${table}.${validTo}`),
    ];
    return [
      closeVersions(
        lines(
          `update ${job.target}${alias && ` as ${alias}`}`,
          `set ${validTo} = ${SOURCE}.${validTo}`,
          `from ${source} as ${SOURCE}`,
          `where ${allOf(conditions)}`,
        ),
      ),
      insertVersions(job, source, columns, cast),
    ];
  };

export const mergeSnapshot = (
  job: Job,
  source: string,
  { id, validTo, inserted }: SnapshotColumns,
  insert = insertValues(inserted),
  quote = (name: string) => name,
): PlanStep[] => [
  step(
    'Close the versions that have changed, and insert the new ones',
    lines(
      mergeHead(job, source),
      `on ${SOURCE}.${quote(id)} = ${DEST}.${quote(id)}`,
      `when matched and ${isOpen(job, `${DEST}.${quote(validTo)}`)} and ${SOURCE}.${quote('dbt_change_type')} in ('update', 'delete')`,
      `  then update set ${quote(validTo)} = ${SOURCE}.${quote(validTo)}`,
      `when not matched and ${SOURCE}.${quote('dbt_change_type')} = 'insert'`,
      `  then ${insert}`,
    ),
  ),
];
