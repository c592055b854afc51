import { wordList } from '../../base/word-list';
import type { Config } from '../config';
import { textOf, textsOf } from './config-values';
import type { Refresh } from './refresh';

type Facts = Omit<Refresh, 'sentence'>;

const named = (names: readonly string[]): string => wordList(names.map((name) => `\`${name}\``));

function whyUnknown({ materialization, custom, strategy }: Facts): string {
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

function effectSentence(facts: Facts, config: Config): string {
  const key = facts.keys?.length ? named(facts.keys) : 'key';
  const keyIs = `${key} ${(facts.keys?.length ?? 0) > 1 ? 'are' : 'is'}`;
  switch (facts.effect) {
    case 'append':
      return `Adds the new batch to the table, and changes no stored row${facts.keys?.length ? `: the key ${key} is ignored` : ''}.`;
    case 'merge':
      return `Updates the rows whose ${keyIs} in the new batch, and inserts the rest of the batch.`;
    case 'merge-whole-rows':
      return 'Inserts the rows of the new batch that differ in any column from every stored row.';
    case 'delete+insert':
      return `Deletes the rows whose ${keyIs} in the new batch, then inserts the batch.`;
    case 'copy-and-swap':
      return `Copies the rows whose ${keyIs} not in the new batch to a new table, adds the batch, and swaps that table in.`;
    case 'replace-partitions': {
      const by = named(facts.partitioning?.expressions ?? []);
      const listed = textsOf(config.get('partitions')).length > 0;
      return `Replaces each partition by ${by} that ${listed ? '`partitions` lists' : 'has rows in the new batch'}.`;
    }
    case 'replace-table':
      return 'Replaces every row of the table with the new batch.';
    case 'replace-where':
      return `Replaces the rows where ${named(facts.predicates)} with the new batch.`;
    case 'replace-period':
      return `Deletes the rows whose ${named(textsOf(config.get('event_time')))} is in the batch's period, then inserts the batch.`;
    case 'rebuild':
      return 'Builds the whole table anew.';
    case 'view':
      return 'Replaces the view, and stores no rows.';
    case 'snapshot':
      return snapshotSentence(key, config);
    case 'seed':
      return 'Reloads the table from its CSV file.';
    case 'none':
      return facts.materialization === 'ephemeral'
        ? 'Builds nothing: each model that reads it gets its SQL as a CTE.'
        : 'dbt builds nothing for it.';
    case 'fails':
      return `The run fails. ${facts.strategy?.fault?.message ?? ''}`;
    case 'unknown':
      return whyUnknown(facts);
  }
}

export function sentenceFor(facts: Facts, config: Config): string {
  const sentence = effectSentence(facts, config);
  const isBatched = facts.strategy?.name === 'microbatch' && facts.effect !== 'fails' && facts.effect !== 'unknown';
  return isBatched ? `${sentence} Each ${textOf(config.get('batch_size')) ?? 'period'} is one batch.` : sentence;
}
