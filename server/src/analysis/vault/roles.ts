// What each column of a hub, a link or a satellite is for.
import type { PackageCall } from '../../compile/context/context';
import { textOf } from '../../project/yaml/tree';
import type { Column } from '../columns/column';
import { escapes } from './coverage';
import { columnOf, type Load } from './load';
import type { Lookups } from './lookups';
import { kindNamedBy, namesHashdiff, namesKey } from './naming';
import { namesFor, type TableKind } from './packages/tables';
import { recipesOf } from './recipe';
import type { Value } from './values';

export interface Roles {
  /** A `keyed` table is any other whose `unique_key` is a hash. */
  readonly kind: TableKind | 'keyed';
  /** What a row is looked up by. Not each is a hash. */
  readonly keys: readonly Value<Column>[];
  /** A link's keys of hubs. */
  readonly references: readonly Value<Column>[];
  /** An effectivity satellite has none. */
  readonly hashdiff: Value<Column> | undefined;
  /** The attributes, and for a load that is written by hand its metadata too. */
  readonly payload: readonly Value<Column>[];
  /** The column's name, where a package's macro is told it. */
  readonly loadDate?: string | undefined;
}

export function rolesByCall(load: Load, call: PackageCall, kind: TableKind): Roles {
  const [keys = [], references = [], hashdiffs = [], others = []] = (
    ['keys', 'references', 'hashdiff', 'others'] as const
  ).map((part) => namesFor(call, part).flatMap((name) => columnOf(load, name) ?? []));
  const taken = new Set([...keys, ...references, ...hashdiffs, ...others].map(({ of }) => of.key));
  return {
    kind,
    keys,
    references,
    hashdiff: hashdiffs[0],
    loadDate: textOf(call.named.get('src_ldts')),
    payload: load.columns.filter(({ of }) => !taken.has(of.key)),
  };
}

const isHash = (column: Value): boolean => recipesOf(column).length > 0;

const isAmong = (columns: readonly Value<Column>[], { of }: Value<Column>): boolean =>
  columns.some((each) => each.of.key === of.key);

/** A hashdiff is looked up beside a key, and is made of other columns that the table stores. */
function hashdiffAmong(load: Load, compared: readonly Value<Column>[], lookups: Lookups): Value<Column> | undefined {
  const named = compared.find(({ of }) => namesHashdiff(of.name));
  if (named || compared.length < 2) return named;
  const hashes = compared.filter((column) => lookups.has(column.of.key) && isHash(column));
  if (hashes.length === 0) return undefined;
  const attributes = load.columns.filter((column) => !isAmong(compared, column) && escapes([])(column));
  const coversAttributes = (hash: Value<Column>): boolean => !attributes.every(escapes([hash]));
  return (
    hashes.find(({ of }) => lookups.get(of.key) === 'differs') ??
    hashes.findLast((hash) => hash !== compared[0] && !namesKey(hash.of.name) && coversAttributes(hash))
  );
}

export function rolesByShape(load: Load, lookups: Lookups, uniqueKey: readonly string[]): Roles | undefined {
  const named = kindNamedBy(load.name);
  const looked = [...new Set([...lookups.keys(), ...uniqueKey])].flatMap((name) => columnOf(load, name) ?? []);
  // A load that goes by a watermark alone compares no hash, and only its name tells what it is.
  const byName = named && !looked.some(isHash) ? load.columns.filter(isHash) : [];
  const compared = [...looked, ...byName.filter(({ of }, index) => index === 0 || namesHashdiff(of.name))];
  const hashdiff = hashdiffAmong(load, compared, lookups);
  const keys = compared.filter(({ of }) => of.key !== hashdiff?.of.key);
  const others = load.columns.filter((column) => !isAmong(compared, column));

  if (
    hashdiff &&
    (lookups.has(hashdiff.of.key) || named === 'satellite' || keys.some(isHash)) &&
    (keys.length > 0 || named)
  ) {
    const unlooked = keys.length > 0 ? [] : others.filter(isHash);
    const payload = others.filter((column) => !isHash(column));
    return { kind: 'satellite', keys: [...keys, ...unlooked], references: [], hashdiff, payload };
  }
  const hashKeys = compared.filter(isHash);
  if (hashKeys.length === 0) return undefined;
  const references = others.filter((column) => isHash(column) && !namesHashdiff(column.of.name));
  const isLookedUp = hashKeys.some(({ of }) => lookups.has(of.key));
  const shape = hashKeys.length > 1 || references.length > 1 ? 'link' : 'hub';
  const kind = named ?? (isLookedUp ? shape : 'keyed');
  return { kind, keys: hashKeys, references: kind === 'link' ? references : [], hashdiff: undefined, payload: [] };
}
