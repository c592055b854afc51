// Which column to propose for each part in a snippet. Names are all that this goes by, so the user confirms the choice.
import { wordSet } from '../base/word-set';
import type { Snippet } from './catalog';
import type { KnownSource } from './sources';
import { blank, field } from './tab-stops';

/** The names that one snippet or another gives a column of its own. */
export const OWN_COLUMNS = wordSet(`
  valid_from valid_to is_current is_deleted loaded_at detected_at operation change_id snapshot_date recency`);

/** Only such a name can be part of another, as in `previous_status`. */
const isPlain = (name: string): boolean => /^\w+$/.test(name);

function firstLike(names: readonly string[], likenesses: readonly RegExp[]): string | undefined {
  return likenesses.flatMap((likeness) => names.filter((name) => isPlain(name) && likeness.test(name)))[0];
}

const keyAmong = (names: readonly string[]): string | undefined => firstLike(names, [/^id$/i, /_(id|key)$/i]);

const LIKE_EXAMPLE = new Map([
  ['updated_at', [/(updated|modified|changed)(_?(at|on|ts|time|date))?$/i, /(loaded|synced|ingested)/i, /_(at|ts)$/i]],
  ['loaded_at', [/loaded|synced|ingested/i, /_(at|ts)$/i]],
  ['event_date', [/(^|_)(date|day)$/i, /_on$/i]],
  ['change_id', [/^change_id$/i, /(^|_)(lsn|seq|sequence|offset)$/i]],
]);

/** The column that plays the part that the example does in a snippet. */
const timeAmong = (names: readonly string[], example = 'updated_at'): string | undefined =>
  firstLike(names, LIKE_EXAMPLE.get(example) ?? []);

const HASH_KEY = /(^|_)(hk|hash_?key)(_|$)/i;
const LINK_KEY = /(^|_)(l|lk|lnk|link)(_|$)/i;
const HASHDIFF = /(^|_)(hd|hash_?diff)(_|$)/i;
const RECORD_SOURCE = /record_?source|rec_?src|rsrc/i;
const LOAD_DATE = /ldts|load_?date/i;
const CHANGE_TIME = /(loaded|updated|modified|synced)_at$/i;

/** In a payload or a hashdiff, it would make a new version of a row that has not changed. */
const isVaultMetadata = (name: string): boolean =>
  [HASH_KEY, HASHDIFF, LOAD_DATE, CHANGE_TIME, RECORD_SOURCE].some((like) => like.test(name));

/** A column named after another table, as `customer_id` is in `orders`, is no key: loading by it would lose rows. */
function keyOf({ table, key }: KnownSource, names: readonly string[]): string | undefined {
  const isNamedAfterTable = (name: string): boolean => {
    const entity = /^(\w+?)(?:_id|_key|_pk)$/i.exec(name)?.[1]?.replace(/y$/i, '(?:y|ie)');
    return entity !== undefined && new RegExp(`(?:^|_)${entity}(?:e?s)?$`, 'i').test(table);
  };
  return key ?? firstLike(names, [/^id$/i]) ?? names.find(isNamedAfterTable);
}

function timeOf({ time: example, takesTimestamp }: Snippet, names: readonly string[]): string | undefined {
  // When a row came about is a better guess than when it changed, which would move it to another day.
  const timestamps = takesTimestamp ? names.filter((name) => /_(at|ts|time|timestamp)$/i.test(name)) : [];
  return timeAmong(names, example) ?? timestamps.find((name) => !CHANGE_TIME.test(name)) ?? timestamps[0];
}

/** Each is text with its fields marked, or a list of such. */
export interface Columns {
  readonly key: string;
  readonly time: string;
  /** As far as its name tells: `date` or `timestamp`. */
  readonly timeType: string;
  /** Those but for the key and the time. */
  readonly columns: readonly string[];
  readonly keyAndColumns: readonly string[];
  readonly columnsAndTime: readonly string[];
  readonly all: readonly string[];
  /** The one attribute whose changes are followed. */
  readonly tracked: string;
  /** The key of another table. */
  readonly foreignKey: string;
  /** The column of a change log that tells a delete. */
  readonly operation: string;
  readonly hashKey: string;
  readonly linkHashKey: string;
  readonly parentHashKey: string;
  readonly hashdiff: string;
  readonly loadDate: string;
  readonly recordSource: string;
}

const typeOfTime = (name: string): string => (timeAmong([name], 'event_date') ? 'date' : 'timestamp');

export function exampleColumns({
  time: example = 'updated_at',
  columns: examples = ['status', 'name'],
}: Snippet): Columns {
  const key = field('id');
  const time = field(example);
  const columns = examples.map((name) => field(name));
  return {
    key,
    time,
    timeType: typeOfTime(example),
    columns,
    keyAndColumns: [key, ...columns],
    columnsAndTime: [...columns, time],
    all: [key, ...columns, time],
    tracked: columns[0] ?? '',
    foreignKey: field('parent_id'),
    operation: field('operation'),
    hashKey: field('entity_hk'),
    linkHashKey: field('link_hk'),
    parentHashKey: field('parent_hk'),
    hashdiff: 'hashdiff',
    loadDate: 'load_date',
    recordSource: 'record_source',
  };
}

/** A column that was picked by its name is a tab stop. A part that no column seems to play is a blank. */
const proposed = (name: string | undefined, role: string): string =>
  name === undefined ? blank(role) : field(name, role);

function vaultColumns(names: readonly string[]) {
  const hashKeys = names.filter((name) => isPlain(name) && HASH_KEY.test(name));
  const link = hashKeys.find((name) => LINK_KEY.test(name));
  const [own, parent] = hashKeys.filter((name) => name !== link);
  return {
    hashKey: proposed(own, 'hash key'),
    linkHashKey: proposed(link, 'hash key of the link'),
    parentHashKey: proposed(parent, 'other hash key'),
    hashdiff: proposed(firstLike(names, [HASHDIFF]), 'hashdiff'),
    loadDate: proposed(firstLike(names, [LOAD_DATE]), 'load date'),
    recordSource: proposed(firstLike(names, [RECORD_SOURCE]), 'record source'),
  };
}

/** Names no column that the table lacks. `copied` are those of its columns that the snippet may copy. */
export function knownColumns(snippet: Snippet, known: KnownSource, copied: readonly string[]): Columns {
  const timeName = timeOf(snippet, copied);
  const isVault = snippet.pattern.family === 'vault';
  const others = copied.filter((name) => name !== timeName && !(isVault && isVaultMetadata(name)));
  const keyName = keyOf(known, others);
  const rest = others.filter((name) => name !== keyName);
  const key = proposed(keyName, 'key column');
  const time = proposed(timeName, 'time column');

  // A blank is filled with a column that these lists have already, so they leave it out.
  const keys = keyName === undefined ? [] : [key];
  const times = timeName === undefined ? [] : [time];
  // A snippet that brings its own examples is about columns that only the user can pick.
  const attributes = snippet.columns ? [] : rest;
  const columns = attributes.length > 0 ? attributes : [blank('attribute')];
  const columnsAndTime = [...attributes, ...times];
  return {
    // A stage makes its hashes, and the other vault snippets read them.
    ...(snippet.pattern.id === 'stage' ? exampleColumns(snippet) : vaultColumns(known.columns)),
    key,
    time,
    timeType: typeOfTime(timeName ?? snippet.time ?? ''),
    columns,
    keyAndColumns: [...keys, ...columns],
    columnsAndTime: columnsAndTime.length > 0 ? columnsAndTime : columns,
    all: [...keys, ...columnsAndTime],
    tracked: proposed(attributes.find(isPlain), 'tracked column'),
    foreignKey: proposed(keyAmong(rest), 'other key column'),
    operation: proposed(firstLike(known.columns, [/^operation$/i]), 'operation column'),
  };
}
