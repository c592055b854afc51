// Hubs, links and satellites, known by a package's macro or by the shape of their load.
import { query } from '../../base/query';
import { compiledAlone } from '../../compile/compiled';
import { childrenOf, parentsOf, postOrder } from '../../compile/graph';
import { refreshOf } from '../../plan/refresh';
import type { Node, Script } from '../../project/handles';
import { writesTo } from '../../semantic/load';
import type { Write } from '../../semantic/write';
import { conventionsAt, conventionsOf, type Evidence } from '../conventions';
import { lookupsOf, type Lookups } from '../predicates/lookups';
import { tableKindOf } from './packages/tables';
import { isHashCall } from './recipe';
import { rolesByCall, rolesByShape, type Roles } from './roles';
import { mayCallVaultPackage } from './stand-in-sql';
import { addingWritesOf, hasIncrementalBranch, isRebuilt, nextWriteOf, packageCallOf } from './writes';

export interface VaultTable extends Roles {
  readonly write: Write;
  /** It is guessed where nothing but names shows that the table keeps its hashes. */
  readonly evidence: Evidence;
}

const isNamedSatellite = (node: Node): boolean =>
  conventionsAt(node.workspace, node.path).suggests('satellite', node.name);

/** A rebuilt model with a satellite's name may be one, unless a history is kept before it or after it. */
const mayStandForSatellite = (node: Node): boolean =>
  isNamedSatellite(node) &&
  [...postOrder([node], parentsOf), ...childrenOf(node)].every(
    (each) => each.kind !== 'snapshot' && (each.kind !== 'model' || isRebuilt(each)),
  );

/** In a script, every statement that changes the same table counts. */
export function lookupsForTable(write: Write): Lookups {
  const all: Lookups = new Map();
  for (const each of write.model ? [write] : writesTo(write.load, write.target)) {
    for (const [key, how] of lookupsOf(each, isHashCall)) if (all.get(key) !== 'differs') all.set(key, how);
  }
  return all;
}

function tableByShape(write: Write, lookups: Lookups): VaultTable | undefined {
  const conventions = conventionsOf(write.lowered.sql);
  const roles = rolesByShape(write, lookups, conventions);
  if (!roles) return undefined;
  const isGuessed = conventions.guessedNames.size > 0 && !rolesByShape(write, lookups, conventions.withoutGuesses());
  return { ...roles, write, evidence: isGuessed ? 'guessed' : 'inferred' };
}

const mayBeRebuiltVaultTable = (node: Node): boolean =>
  mayCallVaultPackage(node) || hasIncrementalBranch(node) || mayStandForSatellite(node);

/** A model that would be a hub, a link or a satellite if it were incremental is one too. */
export const vaultTableOf = query((node: Node): VaultTable | undefined => {
  if (node.kind !== 'model' || node.language !== 'sql') return undefined;
  const write = !isRebuilt(node) || mayBeRebuiltVaultTable(node) ? nextWriteOf(node) : undefined;
  if (!write) return undefined;
  const call = packageCallOf(write);
  const kind = call && tableKindOf(call);
  if (call && kind) return { ...rolesByCall(write, call, kind), write, evidence: 'declared' };
  const lookups = lookupsForTable(write);
  if (!isRebuilt(node) || lookups.size > 0) return tableByShape(write, lookups);
  const table = mayStandForSatellite(node) ? tableByShape(write, lookups) : undefined;
  return table?.hashdiff && { ...table, evidence: 'guessed' };
});

/** An incremental model is a satellite only by a macro, by reading its own table, or by names. No SQL is parsed. */
function mayBeIncrementalSatellite(node: Node): boolean {
  const conventions = conventionsAt(node.workspace, node.path);
  return (
    mayCallVaultPackage(node) ||
    isNamedSatellite(node) ||
    (refreshOf(node).keys ?? []).some((key) => conventions.suggests('hashdiff', key)) ||
    compiledAlone(node, 'incremental').relations.some((relation) => relation.node === node)
  );
}

export const satelliteOf = query((node: Node): VaultTable | undefined => {
  const isPossible = node.kind === 'model' && (isRebuilt(node) || mayBeIncrementalSatellite(node));
  const table = isPossible ? vaultTableOf(node) : undefined;
  return table?.kind === 'satellite' ? table : undefined;
});

export const vaultTablesOfScript = query((script: Script): readonly VaultTable[] =>
  addingWritesOf(script).flatMap((write) => {
    const lookups = lookupsForTable(write);
    return (lookups.size > 0 ? tableByShape(write, lookups) : undefined) ?? [];
  }),
);
