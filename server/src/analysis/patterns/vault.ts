// Data Vault tables. A name is shown as a fact, so this asks for more evidence than the rules about hashes do.
import { exprsOf, findIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import { conventionsOf } from '../conventions';
import { escapes } from '../hashes/coverage';
import { holdsHash, pathToHashes } from '../hashes/recipe';
import type { VaultTable } from '../hashes/vault-table';
import { columnsOf } from '../hashes/writes';
import { relationsOf, targetReadsOf } from '../predicates/flow';
import type { PatternId } from './pattern';

/** Supporting evidence. Without it, any table with a hashed surrogate key would pass for a hub or a stage. */
function hasRecordSource({ lowered, written }: Write): boolean {
  const conventions = conventionsOf(lowered.sql);
  return written.list.some(({ name }) => conventions.suggests('record-source', name));
}

export function isStage(write: Write): boolean {
  if (!hasRecordSource(write) || targetReadsOf(write).length > 0) return false;
  const calls = relationsOf(write)
    .flatMap(exprsOf)
    .flatMap((expr) => findIn(expr, 'call'));
  return calls.some(({ definition }) => definition?.hash);
}

/** A hub or a link stores its keys, a record source and other metadata, and no attribute. An effectivity satellite adds when they held. */
function holdsOnlyKeys({ kind, write, keys, references }: VaultTable): boolean {
  const conventions = conventionsOf(write.lowered.sql);
  const isAttribute = escapes([...keys, ...references]);
  const isMetadata = (name: string): boolean =>
    conventions.suggestsMetadata(name) || (kind === 'satellite' && conventions.suggests('version-start', name));
  const hasAttribute = columnsOf(write).some((column) => !isMetadata(column.value.name) && isAttribute(column));
  return hasRecordSource(write) && !hasAttribute;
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
