// dbt's default way, from which each adapter's recipe departs.
import { UNKNOWN_PERIOD, withZone, type Batch } from '../batch';
import { step, type Job, type Sibling, type PlanStep } from '../job';
import { mergeSnapshot } from '../snapshot-apply';
import { bracketed, deleteByKey, DEST, equals, insert, keyIn, keysEqual, merge, mergeOn, SOURCE } from '../statements';
import type { Loader, Recipe, RelationType, Staging } from './recipe';

export const creating = (sql: string): PlanStep[] => [step('Create the table from the query', sql)];

const staging = (sql: string): PlanStep => step('Set the new rows aside', sql);

export const unstaging = (sql: string): PlanStep => step('Drop the rows that were set aside', sql);

export const temporary = (job: Job, isLocal = false): Sibling => job.sibling(`${job.identifier}__dbt_tmp`, isLocal);

export const stagedIn = (relation: Sibling, sql: string): Staging => ({
  relation,
  source: relation.text,
  steps: [staging(sql)],
});

export const dropIfExists = (relation: string, type: RelationType): string => `drop ${type} if exists ${relation}`;

export const renameInFull = (_job: Job, from: string, to: Sibling, type: RelationType): string =>
  `alter ${type} ${from} rename to ${to.text}`;

export const renameInPlace = (job: Job, from: string, to: Sibling, type: RelationType): string =>
  `alter ${type} ${from} rename to ${job.sibling(to.identifier, true).text}`;

export const replaceView = (job: Job, relation: string): string =>
  `create or replace view ${relation} as\n${job.select}`;

export const onlyInSnapshots = (materialization: string): boolean => materialization === 'snapshot';

export type TimeLiteral = (time: Date) => string;

export const plainTime: TimeLiteral = (time) => `'${withZone(time)}'`;

export const typedTime: TimeLiteral = (time) => `TIMESTAMP ${plainTime(time)}`;

const within = (column: string, { start, end }: Batch, literal: TimeLiteral): string[] => [
  `${column} >= ${literal(start)}`,
  `${column} < ${literal(end)}`,
];

/** The conditions that select the stored rows of the job's batch. */
export const inPeriod = (job: Job, literal: TimeLiteral, column = (name: string) => name): string[] =>
  job.batch ? within(column(job.setting('event_time') ?? ''), job.batch, literal) : [UNKNOWN_PERIOD.placeholder];

export const filterWith =
  (literal: TimeLiteral, { alias = '', column = (name: string) => name } = {}): Recipe['filterParent'] =>
  (relation, name, batch, identifier) =>
    `(select * from ${relation} where ${within(column(name), batch, literal).join(' and ')})${alias && ` ${alias}${identifier}`}`;

export const ALIASED = { alias: '_dbt_et_filter_subq_' };

export const asTexts = (values: readonly string[], type: string): string[] =>
  values.map((value) => `coalesce(cast(${value} as ${type}), '')`);

export const piped = (values: readonly string[], type = 'varchar'): string => asTexts(values, type).join(" || '|' || ");

/** dbt compares a key that is one string with its `equals` macro, which a flag makes match NULLs. */
const keyMatches = (job: Job): string[] =>
  job.keyIsList
    ? keysEqual(job, SOURCE, DEST)
    : job.keys.map((key) => equals(job, `${SOURCE}.${key}`, `${DEST}.${key}`));

export const catalogCaveats = (job: Job): string[] =>
  job.isSet('catalog_name')
    ? ["The catalog that `catalog_name` names may change the table's format. The plan shows the default one."]
    : [];

export const mergeOnKeys = (job: Job, source: string): PlanStep =>
  merge(job, source, { on: mergeOn(job, keyMatches(job)) });

export const deleteThenInsert: Loader = (job, source) => [
  deleteByKey(`delete from ${job.target} as ${DEST}`, [
    keyIn(job, `${source} as ${SOURCE}`, 'select distinct'),
    ...job.refresh.predicates,
  ]),
  insert(job, source),
];

export const STANDARD: Recipe = {
  transaction: false,
  runsOutsideHooks: () => true,
  swap: () => 'rename',
  createTable: (_job, relation, select) => creating(`create table ${relation.text} as ${bracketed(select)}`),
  createView: (job, relation) => `create view ${relation} as ${bracketed(job.select)}`,
  rename: (job, from, to) => renameInPlace(job, from, to, 'table'),
  drop: (relation, type) => `${dropIfExists(relation, type)} cascade`,
  stage(job, select) {
    const relation = temporary(job, true);
    return stagedIn(relation, `create temporary table ${relation.text} as ${bracketed(select)}`);
  },
  loads: {
    append: (job, source) => [insert(job, source)],
    merge: (job, source) => [mergeOnKeys(job, source)],
    'delete+insert': deleteThenInsert,
  },
  filterParent: filterWith(plainTime, ALIASED),
  snapshot: { hash: (values) => `md5(${piped(values)})`, apply: mergeSnapshot },
};
