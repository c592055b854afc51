// Impala, and Hive, whose tables it shares.
import type { Job, Sibling } from '../job';
import {
  allOf,
  DEST,
  inBrackets,
  insert,
  inserting,
  insertValues,
  keysEqual,
  lines,
  merge,
  replacePartitions,
  selectFrom,
  SOURCE,
} from '../statements';
import type { Recipe } from './recipe';
import {
  asTexts,
  creating,
  dropIfExists,
  onlyInSnapshots,
  piped,
  renameInFull,
  replaceView,
  stagedIn,
  STANDARD,
  temporary,
  unstaging,
} from './standard';

const partitions = (job: Job): string => job.settings('partition_by').join(', ');

const create = (job: Job, relation: Sibling, select: string): string =>
  lines(
    `create table ${relation.text}`,
    job.isSet('partition_by') && `partitioned by (${partitions(job)})`,
    `as\n${select}`,
  );

const intoPartitions = (job: Job, source: string): string =>
  `${job.target} partition(${partitions(job)})\n(${selectFrom(job, source)})`;

export const IMPALA: Recipe = {
  ...STANDARD,
  createTable: (job, relation, select) => creating(create(job, relation, select)),
  createView: (job, relation) => `create view ${relation} as\n${job.select}`,
  rename: renameInFull,
  drop: dropIfExists,
  stage(job, select) {
    const relation = temporary(job);
    return {
      ...stagedIn(relation, create(job, relation, select)),
      cleanup: [unstaging(dropIfExists(relation.text, 'table'))],
    };
  },
  loads: {
    append: (job, source) => [
      job.isSet('partition_by') ? inserting(`insert into ${intoPartitions(job, source)}`) : insert(job, source),
    ],
    'replace-partitions': (job, source) => [replacePartitions(`insert overwrite ${intoPartitions(job, source)}`)],
  },
  snapshot: {
    hash: (values) => `hex(fnv_hash(concat(${asTexts(values, 'varchar').join(", '|', ")})))`,
    ownQuery: true,
    apply: () => [{ title: 'Insert the new rows; if any stored row has changed, build the table again' }],
  },
};

export const HIVE: Recipe = {
  ...IMPALA,
  runsOutsideHooks: (materialization) => materialization === 'incremental' || onlyInSnapshots(materialization),
  swap: (job, type) =>
    type === 'view' ? 'replace' : job.refresh.materialization === 'table' ? 'drop-first' : 'rename',
  createView: replaceView,
  loads: {
    append: (job, source) => [insert(job, source)],
    merge: (job, source) => [
      merge(job, source, {
        on: allOf(inBrackets(job.keys.length > 0 ? keysEqual(job, SOURCE, DEST) : ['FALSE'])),
        notMatched: [`then ${insertValues(job.columnNames, SOURCE)}`],
      }),
    ],
    'replace-partitions': (job, source) => [
      replacePartitions(
        `insert overwrite table ${job.target} partition (${partitions(job)})\n${selectFrom(job, source)}`,
      ),
    ],
  },
  snapshot: {
    hash: (values) => `md5(${piped(values, 'string')})`,
    apply: () => [{ title: 'Merge the changes into the table' }],
  },
};
