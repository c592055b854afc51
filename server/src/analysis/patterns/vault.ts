// Data Vault tables. A name is shown as a fact, so this asks for more evidence than the rules about hashes do.
import { functionNamed } from '../../semantic/functions/catalogue';
import { conventionsOf } from '../conventions';
import { escapes } from '../hashes/coverage';
import { holdsHash, pathToHashes } from '../hashes/recipe';
import type { VaultTable } from '../hashes/vault-table';
import { columnsOf } from '../hashes/writes';
import type { Load } from './load';
import type { PatternId } from './pattern';
import type { Write } from './writes';

/** Supporting evidence. Without it, any table with a hashed surrogate key would pass for a hub or a stage. */
export const RECORD_SOURCE = /record_?source|rec_?src|rsrc/i;

export const isStage = (load: Load, { cells, rows }: Write): boolean =>
  cells.some(({ key }) => RECORD_SOURCE.test(key)) &&
  rows.nodes.some((node) => node.kind === 'call' && functionNamed(node.name, rows.names.sql.dialect)?.hash) &&
  !rows.tables.has(load.id);

/** A hub or a link stores its keys, a record source and other metadata, and no attribute. */
function holdsOnlyKeys({ write, keys, references }: VaultTable): boolean {
  const columns = columnsOf(write);
  const conventions = conventionsOf(write.lowered.sql);
  const isAttribute = escapes([...keys, ...references]);
  return (
    columns.some(({ value }) => RECORD_SOURCE.test(value.name)) &&
    !columns.some((column) => !conventions.suggestsMetadata(column.value.name) && isAttribute(column))
  );
}

/** For a table whose stored rows are never changed. */
export function vaultPattern(table: VaultTable | undefined): PatternId | undefined {
  if (!table || table.kind === 'keyed') return undefined;
  const { kind, evidence, keys, hashdiff } = table;
  const isShown = hashdiff ? holdsHash(hashdiff) && keys.some(holdsHash) : holdsOnlyKeys(table);
  if (evidence !== 'declared' && !isShown) return undefined;
  const hasUnion = keys.flatMap((key) => pathToHashes(key, 'here')).some(({ value }) => value.kind === 'merged');
  return kind === 'hub' && hasUnion ? 'multi-source-hub' : kind;
}
