// Which column to propose for each part in a snippet. Names are all that this goes by, so the user confirms the choice.
import { RECORD_SOURCE } from '../../analysis/patterns/vault';
import { wordSet } from '../../base/word-set';
import type { Snippet } from './catalog';
import type { KnownSource } from './sources';
import { field } from './tab-stops';

/** The names that one snippet or another gives a column of its own. */
export const OWN_COLUMNS = wordSet(`
  valid_from valid_to is_current is_deleted loaded_at detected_at operation change_id snapshot_date recency`);

/** Only such a name can be part of another, as in `previous_status`. */
const isPlain = (name: string): boolean => /^\w+$/.test(name);

function firstLike(names: readonly string[], likenesses: readonly RegExp[]): string | undefined {
  return likenesses.flatMap((likeness) => names.filter((name) => isPlain(name) && likeness.test(name)))[0];
}

export const keyAmong = (names: readonly string[]): string | undefined => firstLike(names, [/^id$/i, /_(id|key)$/i]);

const LIKE_EXAMPLE = new Map([
  ['updated_at', [/(updated|modified|changed)(_?(at|on|ts|time|date))?$/i, /(loaded|synced|ingested)/i, /_(at|ts)$/i]],
  ['loaded_at', [/loaded|synced|ingested/i, /_(at|ts)$/i]],
  ['event_date', [/(^|_)(date|day)$/i, /_on$/i]],
  ['change_id', [/^change_id$/i, /(^|_)(lsn|seq|sequence|offset)$/i]],
]);

/** The column that plays the part that the example does in a snippet. */
export const timeAmong = (names: readonly string[], example = 'updated_at'): string | undefined =>
  firstLike(names, LIKE_EXAMPLE.get(example) ?? []);

const HASH_KEY = /(^|_)(hk|hash_?key)(_|$)/i;
const LOAD_METADATA = /(^|_)(hd|hash_?diff)(_|$)|ldts|load_?date|(loaded|updated|modified|synced)_at$/i;

/** In a payload or a hashdiff, it would make a new version of a row that has not changed. */
const isVaultMetadata = (name: string): boolean =>
  [HASH_KEY, LOAD_METADATA, RECORD_SOURCE].some((like) => like.test(name));

/** The key and the time are tab stops even when they are filled in. */
export function columnsFor(snippet: Snippet, known: KnownSource | undefined) {
  const names = known?.columns ?? [];
  const example = snippet.time ?? 'updated_at';
  const time = timeAmong(names, example) ?? example;
  const isVault = snippet.pattern.family === 'vault';
  const others = names.filter((name) => name !== time && !(isVault && isVaultMetadata(name)));
  const key = known?.key ?? keyAmong(others) ?? others.find(isPlain) ?? 'id';
  // A snippet that brings its own examples is about columns that only the user can pick.
  const rest = snippet.columns ? [] : others.filter((name) => name !== key);
  const examples = snippet.columns ?? ['status', 'name'];
  const columns = rest.length > 0 ? rest : examples.map(field);
  return {
    key: field(key),
    time: field(time),
    columns,
    all: [field(key), ...columns, field(time)],
    tracked: field(rest.find(isPlain) ?? examples[0] ?? ''),
    hashKey: field(firstLike(names, [HASH_KEY]) ?? 'entity_hk'),
  };
}
