// Postgres, and the engines that descend from it.
import type { Job } from '../job';
import { updateThenInsert } from '../snapshot-apply';
import {
  allOf,
  bracketed,
  deleteByKey,
  deletePeriod,
  inBrackets,
  insert,
  insertValues,
  keyIn,
  keysEqual,
  lines,
  merge,
  SOURCE,
} from '../statements';
import type { Recipe } from './recipe';
import {
  creating,
  filterWith,
  inPeriod,
  piped,
  plainTime,
  renameInFull,
  stagedIn,
  STANDARD,
  temporary,
  typedTime,
} from './standard';

export const POSTGRES: Recipe = {
  ...STANDARD,
  transaction: true,
  dropsDependentViews: true,
  nameLimit: 63,
  createTable: (job, relation, select) =>
    creating(`create ${job.isSet('unlogged') ? 'unlogged ' : ''}table ${relation.text} as ${bracketed(select)}`),
  indexes: { create: 'index if not exists', blockRename: false },
  snapshot: { ...STANDARD.snapshot, apply: updateThenInsert() },
};

/** Redshift's statements give the table no alias. */
const unaliased = (job: Job): string[] =>
  job.refresh.predicates.map((each) =>
    each.replace(/DBT_INTERNAL_DEST\.|dbt_internal_dest\./g, () => `${job.target}.`),
  );

function distribution(job: Job): string | undefined {
  const dist = job.setting('dist')?.trim().toLowerCase();
  if (!dist || dist === 'auto') return undefined;
  return dist === 'all' || dist === 'even' ? `diststyle ${dist}` : `diststyle key distkey (${dist})`;
}

const createOnRedshift = (job: Job, table: string, select: string): string =>
  lines(
    `create ${table}`,
    job.config.get('backup') === false && 'backup no',
    distribution(job),
    job.isSet('sort') && `${job.setting('sort_type') ?? 'compound'} sortkey(${job.settings('sort').join(', ')})`,
    `as ${bracketed(select)}`,
  );

export const REDSHIFT: Recipe = {
  ...STANDARD,
  transaction: true,
  dropsDependentViews: true,
  createTable: (job, relation, select) => creating(createOnRedshift(job, `table ${relation.text}`, select)),
  stage(job, select) {
    const relation = temporary(job, true);
    return stagedIn(relation, createOnRedshift(job, `temporary table ${relation.text}`, select));
  },
  createView: (job, relation) =>
    STANDARD.createView(job, relation) + (job.config.get('bind') === false ? ' with no schema binding' : ''),
  loads: {
    ...STANDARD.loads,
    merge: (job, source) => [
      merge(job, source, {
        head: `merge into ${job.target}\nusing ${source} as ${SOURCE}`,
        on: allOf(
          inBrackets([...unaliased(job), ...(job.keys.length > 0 ? keysEqual(job, SOURCE, job.target) : ['FALSE'])]),
        ),
        notMatched: [`then ${insertValues(job.columns, SOURCE)}`],
      }),
    ],
    'delete+insert': (job, source) => [
      deleteByKey(`delete from ${job.target}`, [
        keyIn(job, `${source} as ${SOURCE}`, 'select distinct'),
        ...unaliased(job),
      ]),
      insert(job, source),
    ],
    'replace-period': (job, source) => [
      deletePeriod(`delete from ${job.target}`, [...unaliased(job), ...inPeriod(job, typedTime)]),
      insert(job, source),
    ],
  },
  filterParent: filterWith(plainTime),
  snapshot: POSTGRES.snapshot,
};

export const NETEZZA: Recipe = {
  ...STANDARD,
  rename: renameInFull,
  drop: (relation, type) => `drop ${type} ${relation}${type === 'table' ? ' if exists' : ''}`,
  loads: {
    ...STANDARD.loads,
    merge: (job, source) => [
      { title: "Groom the table's versions" },
      merge(job, source, { notMatched: [`then ${insertValues(job.columns, SOURCE)}`] }),
    ],
    'delete+insert': (job, source) => [
      deleteByKey(`delete from ${job.target}`, [keyIn(job, source, 'select distinct'), ...job.refresh.predicates]),
      insert(job, source),
    ],
  },
  snapshot: {
    hash: (values) => `lower(rawtohex(hash(coalesce(cast(${piped(values, 'varchar(255)')} as varchar(2000)), ''))))`,
    apply: updateThenInsert({ text: 'varchar(2000)' }),
  },
};
