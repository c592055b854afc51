// Says to the user what a run does to a relation that exists already, with names in backticks.
import { query } from '../base/query';
import { capitalised, wordList } from '../base/word-list';
import type { Node } from '../project/handles';
import { configOf, type Config } from '../compile/config';
import { textOf, textsOf } from './config-values';
import { faultOf } from './fault';
import { refreshOf, type Refresh } from './refresh';
import { plannedChangesOf, type RowChanges } from './row-changes';
import { sideEffectsOf, type SideEffect } from './side-effects';

const named = (names: readonly string[]): string => wordList(names.map((name) => `\`${name}\``));

const where = (conditions: readonly string[]): string => (conditions.length > 0 ? ` where ${named(conditions)}` : '');

const keyOf = ({ keys }: Refresh): string => (keys?.length ? named(keys) : 'key');

/** As in "the rows whose `id` is". */
const rowsWhoseKeyIs = (refresh: Refresh): string =>
  `the rows whose ${keyOf(refresh)} ${(refresh.keys?.length ?? 0) > 1 ? 'are' : 'is'}`;

function whyUnknown({ materialization, custom, strategy }: Refresh): string {
  if (custom) return `Runs the macro \`${custom.name}\` of ${custom.package.name}, whose effect we cannot tell.`;
  if (materialization === undefined) return 'The materialization depends on a value that the files do not give.';
  if (materialization !== 'incremental')
    return `Runs the materialization \`${materialization}\`, which we cannot follow.`;
  if (strategy) return 'The strategy depends on a value that the files do not give.';
  return "Loads incrementally, but the strategies of this project's adapter are unknown to us.";
}

function snapshotSentence(key: string, config: Config): string {
  const ending = `Closes the current version of each ${key} and adds a new one, when`;
  const strategy = textOf(config.get('strategy'));
  if (strategy === 'timestamp') return `${ending} its ${named(textsOf(config.get('updated_at')))} has advanced.`;
  if (strategy !== 'check') return `${ending} the snapshot's strategy finds a change.`;
  const checked = config.get('check_cols');
  return `${ending} ${checked === 'all' ? 'any column' : `any of ${named(textsOf(checked))}`} has changed.`;
}

function mergeSentence(refresh: Refresh, { deletions, updates, insertion }: RowChanges): string {
  const matched = `${rowsWhoseKeyIs(refresh)} in the new batch`;
  const unmatched = refresh.keys?.length ? 'the stored rows that match none of the batch' : 'the stored rows';
  const onMatched: string[] = [];
  const onUnmatched: string[] = [];
  for (const deletion of deletions) {
    if (deletion.rows === 'matched') onMatched.push(`deletes ${matched}${where(deletion.conditions)}`);
    if (deletion.rows === 'unmatched') onUnmatched.push(`deletes ${unmatched}${where(deletion.conditions)}`);
  }
  for (const { rows, conditions } of updates) {
    if (rows === 'matched') onMatched.push(`updates ${matched}${where(conditions)}`);
    else onUnmatched.push(`updates ${unmatched}${where(conditions)}`);
  }
  const newRows = onMatched.length > 0 ? 'the rest of the batch' : `${rowsWhoseKeyIs(refresh)} not stored yet`;
  const inserting = insertion
    ? `inserts ${insertion.rows === 'all' ? 'the new batch' : newRows}${where(insertion.conditions)}`
    : 'inserts none';
  const sparing = deletions.length + updates.length === 0 ? ['updates none'] : [];
  const clauses = [...onMatched, inserting, ...onUnmatched, ...sparing];
  const last = clauses.pop() ?? '';
  return capitalised(clauses.length > 0 ? `${clauses.join(', ')}, and ${last}.` : `${last}.`);
}

const onlyAppends = ({ deletions, updates, insertion }: RowChanges): boolean =>
  deletions.length + updates.length === 0 && insertion?.rows === 'all' && insertion.conditions.length === 0;

function appendSentence(refresh: Refresh, sideEffects: readonly SideEffect[]): string {
  const keepsStoredRows = sideEffects.every(({ action }) => action === 'insert');
  const ignoredKey = refresh.keys?.length ? `: the key ${keyOf(refresh)} is ignored` : '';
  return `Adds the new batch to the table${keepsStoredRows ? ', and changes no stored row' : ''}${ignoredKey}.`;
}

function effectSentence(node: Node, sideEffects: readonly SideEffect[]): string {
  const refresh = refreshOf(node);
  const config = configOf(node);
  const changes = plannedChangesOf(node);
  switch (refresh.method) {
    case 'append':
    case 'merge':
      if (!changes) return 'Merges the new batch into the table, by clauses in the config that we cannot follow.';
      return onlyAppends(changes) ? appendSentence(refresh, sideEffects) : mergeSentence(refresh, changes);
    case 'merge-whole-rows':
      return 'Inserts the rows of the new batch that differ in any column from every stored row.';
    case 'delete+insert':
      return `Deletes ${rowsWhoseKeyIs(refresh)} in the new batch, then inserts the batch.`;
    case 'copy-and-swap':
      return `Copies ${rowsWhoseKeyIs(refresh)} not in the new batch to a new table, adds the batch, and swaps that table in.`;
    case 'replace-partitions': {
      const by = named(refresh.partitioning?.expressions ?? []);
      const isListed = changes?.deletions.some(({ rows }) => rows === 'listed-partitions');
      return `Replaces each partition by ${by} that ${isListed ? '`partitions` lists' : 'has rows in the new batch'}.`;
    }
    case 'replace-table': {
      const flag = refresh.strategy?.disabledByFlag;
      return `Replaces every row of the table with the new batch${flag ? `, since \`${flag}\` is false` : ''}.`;
    }
    case 'replace-where':
      return `Replaces the rows${where(refresh.predicates)} with the new batch.`;
    case 'replace-period':
      return `Deletes the rows whose ${named(textsOf(config.get('event_time')))} is in the batch's period, then inserts the batch.`;
    case 'rebuild':
      return 'Builds the whole table anew.';
    case 'view':
      return 'Replaces the view, and stores no rows.';
    case 'snapshot':
      return snapshotSentence(keyOf(refresh), config);
    case 'seed':
      return 'Reloads the table from its CSV file.';
    case 'none':
      return refresh.materialization === 'ephemeral'
        ? 'Builds nothing: each model that reads it gets its SQL as a CTE.'
        : 'dbt builds nothing for it.';
    case 'fails':
    case 'unknown':
      return whyUnknown(refresh);
  }
}

const ORIGINS = { template: 'A query of the template', 'pre-hook': 'A pre-hook', 'post-hook': 'A post-hook' };

const ACTIONS = {
  delete: 'deletes rows of the table',
  update: 'updates rows of the table',
  merge: 'merges rows into the table',
  insert: 'inserts rows into the table',
  unknown: 'runs SQL whose effect we cannot tell',
};

/** What narrows the load, or cuts it into batches. */
function qualifications(node: Node): string[] {
  const { strategy, method } = refreshOf(node);
  const { batchFilter = [], storedFilter = [] } = plannedChangesOf(node) ?? {};
  const batchSize = textOf(configOf(node).get('batch_size')) ?? 'period';
  return [
    batchFilter.length > 0 && `It loads only the new rows${where(batchFilter)}, and drops the others.`,
    storedFilter.length > 0 &&
      method !== 'replace-where' &&
      `It looks only among the stored rows${where(storedFilter)}.`,
    strategy?.name === 'microbatch' && method !== 'unknown' && `Each ${batchSize} is one batch.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export const sentenceOf = query((node: Node): string => {
  const fault = faultOf(node);
  if (fault) return `The run fails. ${fault.message}`;
  const sideEffects = refreshOf(node).strategy ? sideEffectsOf(node) : [];
  return [
    effectSentence(node, sideEffects),
    ...qualifications(node),
    ...sideEffects.map(({ origin, action }) => `${ORIGINS[origin]} ${ACTIONS[action]}.`),
  ].join(' ');
});
