import { withoutZone } from '../batch';
import { memberOf, textOf } from '../config-values';
import { step } from '../job';
import { isOpen } from '../snapshot-apply';
import {
  allOf,
  chosenUpdates,
  deleteByKey,
  deletePeriod,
  DEST,
  fromSource,
  insert,
  insertValues,
  keysEqual,
  lines,
  merge,
  SOURCE,
} from '../statements';
import type { Loader, Recipe } from './recipe';
import {
  creating,
  filterWith,
  inPeriod,
  piped,
  renameInPlace,
  replaceView,
  stagedIn,
  STANDARD,
  unstaging,
  type TimeLiteral,
} from './standard';

const time: TimeLiteral = (date) => `TO_TIMESTAMP('${withoutZone(date)}.000000', 'YYYY-MM-DD HH24:MI:SS.FF')`;

const head = (target: string, source: string): string => `merge into ${target} ${DEST}\nusing ${source} ${SOURCE}`;

const drop: Recipe['drop'] = (relation, type) =>
  `drop ${type} ${relation} cascade constraints${type === 'table' ? ' purge' : ''}`;

const mergeButKeys: Loader = (job, source) => {
  if (job.keys.length === 0) return [insert(job, source)];
  const keys = job.keys.map((key) => job.quote(key).toUpperCase());
  const updated = (chosenUpdates(job) ?? job.columns).filter((column) => !keys.includes(column.toUpperCase()));
  return [
    merge(job, source, {
      head: head(job.target, source),
      on: `(${allOf([...job.refresh.predicates, ...keysEqual(job, SOURCE, DEST)])})`,
      matched: [`then update set ${updated.map((column) => `${DEST}.${column} = ${SOURCE}.${column}`).join(', ')}`],
      notMatched: [`then ${insertValues(job.columns, SOURCE)}`],
    }),
  ];
};

export const ORACLE: Recipe = {
  ...STANDARD,
  swap: (job, type) =>
    type === 'view' ? 'replace' : job.refresh.materialization === 'table' ? 'rename' : 'rename-first',
  createTable: (job, relation, select) =>
    creating(
      lines(
        `create table ${relation.text}`,
        textOf(memberOf(job.config.get('partition_config'), 'clause')),
        `as\n${select}`,
      ),
    ),
  createView: replaceView,
  rename: renameInPlace,
  drop,
  stage(job, select) {
    const relation = job.sibling(`o$pt_${job.identifier}`, true);
    return {
      ...stagedIn(relation, `create global temporary table ${relation.text} on commit preserve rows as\n${select}`),
      cleanup: [
        step('Empty the temporary table', `truncate table ${relation.text}`),
        unstaging(drop(relation.text, 'table')),
      ],
    };
  },
  loads: {
    ...STANDARD.loads,
    merge: mergeButKeys,
    'delete+insert': (job, source) => [
      deleteByKey(`delete from ${job.target} ${DEST}`, [
        `(${fromSource(job.keys, DEST)}) in (select ${fromSource(job.keys)} from ${source} ${SOURCE})`,
        ...job.refresh.predicates,
      ]),
      insert(job, source),
    ],
    'replace-where': (job, source) => [
      step('Delete the selected rows', `delete from ${job.target} ${DEST}\nwhere ${allOf(job.refresh.predicates)}`),
      insert(job, source),
    ],
    'replace-period': (job, source) => [
      deletePeriod(
        `delete from ${job.target} ${DEST}`,
        inPeriod(job, time, (name) => `${DEST}.${name}`),
      ),
      insert(job, source),
    ],
  },
  filterParent: filterWith(time, { alias: 'dbt_et_filter_subq_' }),
  snapshot: {
    hash: (values) => `STANDARD_HASH(${piped(values, 'varchar(4000)')}, 'SHA256')`,
    ownQuery: true,
    apply: (job, source, { id, validTo, inserted }) => [
      merge(job, source, {
        head: head(job.target, source),
        on: `(${SOURCE}.${id} = ${DEST}.${id})`,
        matched: [
          `then update set ${validTo} = ${SOURCE}.${validTo}\n  where ${isOpen(job, `${DEST}.${validTo}`)} and ${SOURCE}.dbt_change_type in ('update', 'delete')`,
        ],
        notMatched: [`then ${insertValues(inserted, SOURCE)}\n  where ${SOURCE}.dbt_change_type = 'insert'`],
      }),
    ],
  },
};
