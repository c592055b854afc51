import { MENTIONS_HASH } from '../../../analysis/vault/hash-functions';
import { hashesMadeIn, type NamedRecipe } from '../../../analysis/vault/made-hashes';
import { hasQuery, readingOf, readingOfScript } from '../../../analysis/vault/reading';
import { checkedSnapshotOf, type CheckedSnapshot } from '../../../analysis/vault/snapshot';
import { satelliteOf, vaultTablesOfScript, type VaultTable } from '../../../analysis/vault/table';
import { isExpression, type Value } from '../../../analysis/vault/values';
import { compiledAlone, compiledScript } from '../../../compile/compiled';
import { scriptAt } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import type { Report } from '../../rule';
import { enabledNodesIn } from '../../subjects';

export function satellitesIn(workspace: Workspace, path: string): VaultTable[] {
  const script = scriptAt(workspace, path);
  if (script) return vaultTablesOfScript(script).filter(({ kind }) => kind === 'satellite');
  return enabledNodesIn(workspace, path).flatMap((node) => satelliteOf(node) ?? []);
}

export const checkedSnapshotsIn = (workspace: Workspace, path: string): CheckedSnapshot[] =>
  enabledNodesIn(workspace, path).flatMap((node) => checkedSnapshotOf(node) ?? []);

/** Those that join several inputs. */
export function joinedHashesIn(workspace: Workspace, path: string): NamedRecipe[] {
  const script = scriptAt(workspace, path);
  const models = enabledNodesIn(workspace, path).filter((node) => node.kind === 'model' || node.kind === 'snapshot');
  const readings = [
    ...(script && MENTIONS_HASH.test(compiledScript(script).sql) ? [readingOfScript(script)] : []),
    ...models
      .filter((node) => MENTIONS_HASH.test(compiledAlone(node, 'first').sql) && hasQuery(node))
      .map((node) => readingOf(node, 'first')),
  ];
  return readings.flatMap(hashesMadeIn).filter(({ recipe }) => recipe.inputs.length > 1 && recipe.nulls !== undefined);
}

/** In the model's own text, with the macro as the cause if one wrote it. */
export function placeOf(value: Value): Pick<Report, 'location' | 'cause'> {
  const { reading, of } = value;
  const { map } = reading.names.sql;
  const span = isExpression(value) ? value.of : of.kind === 'selected' ? (of.item ?? of.expression) : undefined;
  if (!span) return { location: { ...map.source, end: map.source.start } };
  const { site, location } = map.originOf(span);
  return { location: site, cause: location.file === site.file ? undefined : location };
}
