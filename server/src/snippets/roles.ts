// Which column to propose for each part in a snippet. Names are all that this goes by, so the user confirms the choice.
import { Conventions, type Role } from '../analysis/conventions';
import { wordSet } from '../base/word-set';
import type { Snippet } from './catalog';
import type { KnownSource } from './sources';
import { blank, field } from './tab-stops';

/** The names that one snippet or another gives a column of its own. */
export const OWN_COLUMNS = wordSet(`
  valid_from valid_to is_current is_deleted loaded_at detected_at operation change_id snapshot_date recency`);

/** Only such a name can be part of another, as in `previous_status`. */
const isPlain = (name: string): boolean => /^\w+$/.test(name);

/** The first name that fits the first role that any fits. */
function firstFor(roles: readonly Role[], names: readonly string[], conventions: Conventions): string | undefined {
  return roles.flatMap((role) => names.filter((name) => isPlain(name) && conventions.suggestsRole(role, name)))[0];
}

const named = (wanted: string, names: readonly string[]): string | undefined =>
  names.find((name) => name.toLowerCase() === wanted);

const DAY_ROLES: readonly Role[] = ['day', 'dayOfEvent'];

/** By the column that a snippet's example is loaded by, what may stand for it, best first. */
const ROLES_OF_EXAMPLE = new Map<string, readonly Role[]>([
  ['updated_at', ['changeTime', 'loadTime', 'instant']],
  ['loaded_at', ['loadTime', 'instant']],
  ['event_date', DAY_ROLES],
  ['change_id', ['sequence']],
]);

const movesOnChange = (name: string, conventions: Conventions): boolean =>
  conventions.suggestsRole('timestamp', name) &&
  firstFor(['changeTime', 'loadTime'], [name], conventions) !== undefined;

const VAULT_ROLES: readonly Role[] = ['hashKey', 'hashdiff', 'loadDate', 'recordSource'];

/** In a payload or a hashdiff, it would make a new version of a row that has not changed. */
const isVaultMetadata = (name: string, conventions: Conventions): boolean =>
  movesOnChange(name, conventions) || VAULT_ROLES.some((role) => conventions.suggestsRole(role, name));

/** A column named after another table, as `customer_id` is in `orders`, is no key: loading by it would lose rows. */
function keyOf({ table, keys, isKeyTyped, conventions }: KnownSource, names: readonly string[]): readonly string[] {
  if (isKeyTyped) return keys[0] ?? [];
  const usable = keys.filter((key) => key.length > 0 && key.every((name) => names.includes(name)));
  const [shortest] = usable.toSorted((a, b) => a.length - b.length);
  // Beside a key of several columns, even `id` may repeat.
  if (shortest || keys.some((key) => key.length > 1)) return shortest ?? [];
  const guess = named('id', names) ?? names.find((name) => isPlain(name) && conventions.suggestsOwnKey(name, table));
  return guess === undefined ? [] : [guess];
}

/** Each column of the key is a tab stop of its own. */
const keyFields = (names: readonly string[]): string[] =>
  names.map((name, index) => field(name, `key column ${index + 1}`));

function timeOf(snippet: Snippet, names: readonly string[], conventions: Conventions): string | undefined {
  const example = snippet.time ?? 'updated_at';
  const ownColumn = example === 'change_id' ? named(example, names) : undefined;
  const likeExample = ownColumn ?? firstFor(ROLES_OF_EXAMPLE.get(example) ?? [], names, conventions);
  if (likeExample !== undefined || !snippet.takesTimestamp) return likeExample;
  // When a row came about is a better guess than when it changed, which would move it to another day.
  const timestamps = names.filter((name) => isPlain(name) && conventions.suggestsRole('timestamp', name));
  return timestamps.find((name) => !movesOnChange(name, conventions)) ?? timestamps[0];
}

/** Each is text with its fields marked, or a list of such. */
export interface Columns {
  readonly keys: readonly string[];
  /** The same, with commas between them. */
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

const typeOfTime = (name: string, conventions = new Conventions()): string =>
  firstFor(DAY_ROLES, [name], conventions) ? 'date' : 'timestamp';

export function exampleColumns(
  { time: example = 'updated_at', columns: examples = ['status', 'name'] }: Snippet,
  typedKey?: readonly string[],
): Columns {
  const keys = typedKey ? keyFields(typedKey) : [field('id')];
  const time = field(example);
  const times = typedKey?.includes(example) ? [] : [time];
  const columns = examples.filter((name) => !typedKey?.includes(name)).map((name) => field(name));
  return {
    keys,
    key: keys.join(', '),
    time,
    timeType: typeOfTime(example),
    columns,
    keyAndColumns: [...keys, ...columns],
    columnsAndTime: [...columns, ...times],
    all: [...keys, ...columns, ...times],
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

function vaultColumns({ columns: names, conventions }: KnownSource) {
  const hashKeys = names.filter((name) => isPlain(name) && conventions.suggestsRole('hashKey', name));
  const link = firstFor(['linkKey'], hashKeys, conventions);
  const [own, parent] = hashKeys.filter((name) => name !== link);
  return {
    hashKey: proposed(own, 'hash key'),
    linkHashKey: proposed(link, 'hash key of the link'),
    parentHashKey: proposed(parent, 'other hash key'),
    hashdiff: proposed(firstFor(['hashdiff'], names, conventions), 'hashdiff'),
    loadDate: proposed(firstFor(['loadDate'], names, conventions), 'load date'),
    recordSource: proposed(firstFor(['recordSource'], names, conventions), 'record source'),
  };
}

/** Names no column that the table lacks. `copied` are those of its columns that the snippet may copy. */
export function knownColumns(snippet: Snippet, known: KnownSource, copied: readonly string[]): Columns {
  const { conventions } = known;
  const timeName = timeOf(snippet, copied, conventions);
  const isVault = snippet.pattern.family === 'vault';
  const others = copied.filter((name) => name !== timeName && !(isVault && isVaultMetadata(name, conventions)));
  const keyNames = keyOf(known, others);
  const rest = others.filter((name) => !keyNames.includes(name));
  const time = proposed(timeName, 'time column');

  // A blank is filled with a column that these lists have already, so they leave it out.
  const keys = keyFields(keyNames);
  const keysOrBlank = keys.length > 0 ? keys : [blank('key column')];
  const times = timeName === undefined || keyNames.includes(timeName) ? [] : [time];
  // A snippet that brings its own examples is about columns that only the user can pick.
  const attributes = snippet.columns ? [] : rest;
  const columns = attributes.length > 0 ? attributes : [blank('attribute')];
  const columnsAndTime = [...attributes, ...times];
  return {
    // A stage makes its hashes, and the other vault snippets read them.
    ...(snippet.pattern.id === 'stage' ? exampleColumns(snippet) : vaultColumns(known)),
    keys: keysOrBlank,
    key: keysOrBlank.join(', '),
    time,
    timeType: typeOfTime(timeName ?? snippet.time ?? '', conventions),
    columns,
    keyAndColumns: [...keys, ...columns],
    columnsAndTime: columnsAndTime.length > 0 ? columnsAndTime : columns,
    all: [...keys, ...columnsAndTime],
    tracked: proposed(attributes.find(isPlain), 'tracked column'),
    foreignKey: proposed(firstFor(['reference'], rest, conventions), 'other key column'),
    operation: proposed(named('operation', known.columns), 'operation column'),
  };
}
