// Data Vault tables. A name is shown as a fact, so this asks for more evidence than the rules about hashes do.
import { escapes } from '../vault/coverage';
import { namesMetadata } from '../vault/naming';
import { pathToHashes, recipesOf } from '../vault/recipe';
import type { VaultTable } from '../vault/table';
import { isHashFunction } from '../vault/hash-functions';
import type { Value } from '../vault/values';
import type { Load } from './load';
import type { PatternId } from './pattern';
import type { Write } from './writes';

/** Supporting evidence. Without it, any table with a hashed surrogate key would pass for a hub or a stage. */
export const RECORD_SOURCE = /record_?source|rec_?src|rsrc/i;

export const isStage = (load: Load, { cells, rows }: Write): boolean =>
  cells.some(({ key }) => RECORD_SOURCE.test(key)) &&
  rows.nodes.some((node) => node.kind === 'call' && isHashFunction(node.name)) &&
  !rows.tables.has(load.id);

/** A hub or a link stores its keys, a record source and other metadata, and no attribute. */
function holdsOnlyKeys({ columns, keys, references }: VaultTable): boolean {
  const isAttribute = escapes([...keys, ...references]);
  return (
    columns.some(({ of }) => RECORD_SOURCE.test(of.name)) &&
    !columns.some((column) => !namesMetadata(column.of.name) && isAttribute(column))
  );
}

/** For a table whose stored rows are never changed. */
export function vaultPattern(table: VaultTable | undefined): PatternId | undefined {
  if (!table || table.kind === 'keyed') return undefined;
  const { kind, call, keys, hashdiff } = table;
  const isHash = (column: Value): boolean => recipesOf(column).length > 0;
  const isShown = hashdiff ? isHash(hashdiff) && keys.some(isHash) : holdsOnlyKeys(table);
  if (!call && !isShown) return undefined;
  const hasUnion = keys.flatMap((key) => pathToHashes(key, 'here')).some(({ of }) => of.kind === 'merged');
  return kind === 'hub' && hasUnion ? 'multi-source-hub' : kind;
}
