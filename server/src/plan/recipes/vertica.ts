import { step, UNKNOWN_PARTITION } from '../job';
import { mergeSnapshot } from '../snapshot-apply';
import {
  allOf,
  assignments,
  bracketed,
  deleteByKey,
  deletePeriod,
  DEST,
  insert,
  insertValues,
  lines,
  merge,
  SOURCE,
} from '../statements';
import type { Loader, Recipe } from './recipe';
import { creating, inPeriod, renameInPlace, stagedIn, STANDARD, temporary, typedTime } from './standard';

const mergeOnColumns: Loader = (job, source) => {
  const quoted = (names: readonly string[]) => (names.length > 0 ? names.map((name) => job.quote(name)) : job.columns);
  return [
    merge(job, source, {
      on: allOf(quoted(job.keys).map((column) => `${DEST}.${column} = ${SOURCE}.${column}`)),
      matched: [`then update set ${assignments(quoted(job.settings('merge_update_columns')))}`],
      notMatched: [`then ${insertValues(job.columns, SOURCE)}`],
    }),
  ];
};

export const VERTICA: Recipe = {
  ...STANDARD,
  createTable: (job, relation, select) =>
    creating(
      lines(
        `create table ${relation.text} include schema privileges as ${bracketed(select)}`,
        job.isSet('order_by') && `order by ${job.settings('order_by').join(', ')}`,
      ),
    ),
  rename: renameInPlace,
  stage(job, select) {
    const relation = temporary(job, true);
    return stagedIn(
      relation,
      `create local temporary table ${relation.text} on commit preserve rows as ${bracketed(select)}`,
    );
  },
  loads: {
    ...STANDARD.loads,
    merge: mergeOnColumns,
    // Each key column is matched by itself, so this also deletes rows that mix the values of different new rows.
    'delete+insert': (job, source) => [
      deleteByKey(
        `delete from ${job.target}`,
        job.keys.map((key) => `(${key}) in (select (${key}) from ${source})`),
      ),
      insert(job, source),
    ],
    'replace-table': (job, source) => [step('Delete every row', `delete from ${job.target}`), insert(job, source)],
    'replace-partitions'(job, source) {
      const table = `'${job.target.replaceAll('"', '').split('.').slice(-2).join('.')}'`;
      const partitions = job.isSet('partitions') ? job.settings('partitions') : [UNKNOWN_PARTITION.placeholder];
      return [
        step('Partition the table', `select partition_table(${table})`),
        ...partitions.flatMap((partition) => [
          step('Drop a partition', `select drop_partitions(${table}, '${partition}', '${partition}')`),
          step('Purge it', `select purge_partition(${table}, '${partition}')`),
        ]),
        insert(job, source),
      ];
    },
    'replace-period': (job, source) => [
      deletePeriod(`delete from ${job.target}`, inPeriod(job, typedTime)),
      insert(job, source),
    ],
  },
  snapshot: {
    ...STANDARD.snapshot,
    apply: (job, source, columns) => mergeSnapshot(job, source, columns, insertValues(columns.inserted, SOURCE)),
  },
};
