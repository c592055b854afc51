import { relationOf } from '../../compile/relation';
import { textOf } from '../config-values';
import { step, type Job, type Sibling, type PlanStep } from '../job';
import { mergeSnapshot } from '../snapshot-apply';
import { bracketed, deletePeriod, insert, lines, replaceRows } from '../statements';
import type { Loader, Recipe } from './recipe';
import {
  catalogCaveats,
  creating,
  deleteThenInsert,
  filterWith,
  inPeriod,
  mergeOnKeys,
  onlyInSnapshots,
  plainTime,
  stagedIn,
  STANDARD,
  temporary,
  unstaging,
  type TimeLiteral,
} from './standard';

const TARGET = 'DBT_INTERNAL_TARGET';

const time: TimeLiteral = (date) => `to_timestamp_tz(${plainTime(date)})`;

const inTransaction = (steps: readonly PlanStep[]): PlanStep[] => [
  step('Begin', 'begin'),
  ...steps,
  step('Commit', 'commit'),
];

const overwrite: Loader = (job, source) => {
  const columns = job.settings('overwrite_columns').join(', ');
  return [
    replaceRows(
      `insert overwrite into ${job.target}${columns && ` (${columns})`}\nselect ${columns || '*'} from ${source}`,
    ),
  ];
};

function icebergClauses(job: Job): string {
  const root = job.setting('base_location_root') ?? '_dbt';
  const location = [root, textOf(relationOf(job.node).schema), job.identifier, job.setting('base_location_subpath')];
  const volume = job.setting('external_volume');
  return lines(
    job.isSet('partition_by') && `partition by (${job.settings('partition_by').join(', ')})`,
    volume && `external_volume = '${volume}'`,
    "catalog = 'SNOWFLAKE'",
    `base_location = '${location.filter(Boolean).join('/')}'`,
  );
}

function createTable(job: Job, relation: Sibling, select: string): PlanStep[] {
  const isIceberg = job.setting('table_format')?.toLowerCase() === 'iceberg';
  const table = isIceberg ? 'iceberg table' : 'table';
  const isTransient = !isIceberg && job.config.get('transient') !== false;
  const clustering = job.settings('cluster_by').join(', ');
  const created = creating(
    lines(
      `create or replace ${isTransient ? 'transient ' : ''}${table} ${relation.text}`,
      isIceberg && icebergClauses(job),
      job.isSet('copy_grants') && 'copy grants',
      `as ${clustering ? `(select * from ${bracketed(select)} order by (${clustering}))` : bracketed(select)}`,
    ),
  );
  if (!clustering) return created;
  return [...created, step('Cluster the table', `alter ${table} ${relation.text} cluster by (${clustering})`)];
}

/** A view would give other rows each time it is read. */
function stagingTypeOf(job: Job): 'view' | 'table' | 'transient' {
  const { method } = job.refresh;
  if (method === 'snapshot') return 'table';
  const chosen = job.setting('tmp_relation_type');
  if (chosen === 'view' || chosen === 'table' || chosen === 'transient') return chosen;
  const isReadTwice = method === 'delete+insert' || (method === 'replace-period' && job.keys.length > 0);
  return isReadTwice || method === 'unknown' ? 'table' : 'view';
}

export const SNOWFLAKE: Recipe = {
  ...STANDARD,
  runsOutsideHooks: onlyInSnapshots,
  swap: () => 'replace',
  createTable,
  caveats: catalogCaveats,
  createView: (job, relation) =>
    `create or replace ${job.isSet('secure') ? 'secure ' : ''}view ${relation} as ${bracketed(job.select)}`,
  stage(job, select) {
    const { method } = job.refresh;
    const chosen = stagingTypeOf(job);
    const type = chosen === 'view' ? 'view' : 'table';
    const relation = temporary(job);
    const staged = stagedIn(
      relation,
      `create or replace ${chosen === 'transient' ? chosen : 'temporary'} ${type} ${relation.text} as ${bracketed(select)}`,
    );
    return method === 'snapshot' ? staged : { ...staged, after: [unstaging(STANDARD.drop(relation.text, type))] };
  },
  loads: {
    append: (job, source) => inTransaction([insert(job, source)]),
    merge: (job, source) =>
      inTransaction([(job.config.get('unique_key') ?? null) !== null ? mergeOnKeys(job, source) : insert(job, source)]),
    'delete+insert': (job, source) => inTransaction(deleteThenInsert(job, source)),
    'replace-table': (job, source) => inTransaction(overwrite(job, source)),
    'replace-period': (job, source) => [
      deletePeriod(`delete from ${job.target} ${TARGET}`, [
        ...job.refresh.predicates,
        ...inPeriod(job, time, (name) => `${TARGET}.${name}`),
      ]),
      insert(job, source),
    ],
  },
  filterParent: filterWith(time),
  snapshot: {
    ...STANDARD.snapshot,
    apply: (job, source, columns) => inTransaction(mergeSnapshot(job, source, columns)),
  },
};
