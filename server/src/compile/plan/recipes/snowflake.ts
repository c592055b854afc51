import { step, type Step } from '../job';
import { mergeSnapshot } from '../snapshot-apply';
import { bracketed, deletePeriod, insert, replaceRows } from '../statements';
import type { Loader, Recipe } from './recipe';
import {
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

const inTransaction = (steps: readonly Step[]): Step[] => [step('Begin', 'begin'), ...steps, step('Commit', 'commit')];

const overwrite: Loader = (job, source) => {
  const columns = job.settings('overwrite_columns').join(', ');
  return [
    replaceRows(
      `insert overwrite into ${job.target}${columns && ` (${columns})`}\nselect ${columns || '*'} from ${source}`,
    ),
  ];
};

export const SNOWFLAKE: Recipe = {
  ...STANDARD,
  runsOutsideHooks: onlyInSnapshots,
  swap: () => 'replace',
  createTable(job, relation, select) {
    const create = `create or replace ${job.config.get('transient') === false ? '' : 'transient '}table ${relation.text} as`;
    const clustering = job.settings('cluster_by').join(', ');
    if (!clustering) return creating(`${create} ${bracketed(select)}`);
    return [
      ...creating(`${create} (select * from ${bracketed(select)} order by (${clustering}))`),
      step('Cluster the table', `alter table ${relation.text} cluster by (${clustering})`),
    ];
  },
  createView: (job, relation) =>
    `create or replace ${job.isSet('secure') ? 'secure ' : ''}view ${relation} as ${bracketed(job.select)}`,
  stage(job, select) {
    const { effect } = job.refresh;
    const isReadTwice = effect === 'delete+insert' || (effect === 'replace-period' && job.keys.length > 0);
    const chosen = job.setting('tmp_relation_type') ?? (isReadTwice || effect === 'unknown' ? 'table' : 'view');
    const type = effect !== 'snapshot' && chosen === 'view' ? 'view' : 'table';
    const relation = temporary(job);
    const staged = stagedIn(
      relation,
      `create or replace ${chosen === 'transient' ? chosen : 'temporary'} ${type} ${relation.text} as ${bracketed(select)}`,
    );
    return effect === 'snapshot' ? staged : { ...staged, after: [unstaging(STANDARD.drop(relation.text, type))] };
  },
  loads: {
    append: (job, source) => inTransaction([insert(job, source)]),
    merge: (job, source) => inTransaction([job.keys.length > 0 ? mergeOnKeys(job, source) : insert(job, source)]),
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
