// Hubs, links and satellites, known by a package's macro or by the shape of their load.
import { query } from '../../base/query';
import { compiledAlone } from '../../compile/compiled';
import { childrenOf, parentsOf, postOrder } from '../../compile/graph';
import { refreshOf } from '../../compile/plan/refresh';
import type { Node, Script } from '../../project/handles';
import { mayHaveIncrementalBranch, isRebuilt, loadOf, loadsOfScript, type Load } from './load';
import { lookupsIn } from './lookups';
import { kindNamedBy, namesHashdiff } from './naming';
import { tableKindOf } from './packages/tables';
import { hasQuery, mayCallVaultPackage } from './reading';
import { rolesByCall, rolesByShape, type Roles } from './roles';

export interface VaultTable extends Load, Roles {}

/**
 * With no incremental branch, a model that has a satellite's hashes is one if it has a satellite's name, and neither
 * shows a history that is kept before it nor feeds one after it.
 */
const standsForSatellite = (node: Node): boolean =>
  /^sat_/i.test(node.name) &&
  [...postOrder([node], parentsOf), ...childrenOf(node)].every(
    (each) => each.kind !== 'snapshot' && (each.kind !== 'model' || isRebuilt(each)),
  );

/** A model that would be a hub, a link or a satellite if it were incremental is one too. */
export const vaultTableOf = query((node: Node): VaultTable | undefined => {
  if (node.kind !== 'model' || !hasQuery(node)) return undefined;
  if (isRebuilt(node) && !mayCallVaultPackage(node) && !mayHaveIncrementalBranch(node)) return undefined;
  const load = loadOf(node);
  const kind = load.call && tableKindOf(load.call);
  if (load.call && kind) return { ...load, ...rolesByCall(load, load.call, kind) };
  const lookups = lookupsIn(load.reading, load.reading.names.sql.tree.statements);
  if (isRebuilt(node) && lookups.size === 0 && !standsForSatellite(node)) return undefined;
  const roles = rolesByShape(load, lookups, refreshOf(node).keys ?? []);
  return roles && { ...load, ...roles };
});

/** As `vaultTableOf`, but it parses no SQL for a model that cannot be a satellite. */
export const satelliteOf = query((node: Node): VaultTable | undefined => {
  if (node.kind !== 'model') return undefined;
  const isPossible =
    mayCallVaultPackage(node) ||
    (isRebuilt(node)
      ? mayHaveIncrementalBranch(node)
      : kindNamedBy(node.name) === 'satellite' ||
        refreshOf(node).keys?.some(namesHashdiff) === true ||
        compiledAlone(node, 'incremental').relations.some((relation) => relation.node === node));
  const table = isPossible ? vaultTableOf(node) : undefined;
  return table?.kind === 'satellite' ? table : undefined;
});

export const vaultTablesOfScript = query((script: Script): readonly VaultTable[] =>
  loadsOfScript(script).flatMap((load) => {
    const roles = load.lookups.size > 0 ? rolesByShape(load, load.lookups, []) : undefined;
    return roles ? [{ ...load, ...roles }] : [];
  }),
);
