import { MENTIONS_HASH } from '../../../analysis/vault/hash-functions';
import { hashesMadeIn, type NamedRecipe } from '../../../analysis/vault/made-hashes';
import { hasQuery, readingOf, readingOfScript } from '../../../analysis/vault/reading';
import type { Input } from '../../../analysis/vault/recipe';
import { checkedSnapshotOf, type CheckedSnapshot } from '../../../analysis/vault/snapshot';
import { satelliteOf, vaultTablesOfScript, type VaultTable } from '../../../analysis/vault/table';
import { behind, closure, isExpression, isStored, partsOf, type Value } from '../../../analysis/vault/values';
import { compiledAlone } from '../../../compile/compiled';
import { compiledScript } from '../../../compile/script';
import { scriptAt } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import type { Place } from '../../rule';
import { enabledNodesIn } from '../../subjects';

export function satellitesIn(workspace: Workspace, path: string): VaultTable[] {
  const script = scriptAt(workspace, path);
  if (script) return vaultTablesOfScript(script).filter(({ kind }) => kind === 'satellite');
  return enabledNodesIn(workspace, path).flatMap((node) => satelliteOf(node) ?? []);
}

export const checkedSnapshotsIn = (workspace: Workspace, path: string): CheckedSnapshot[] =>
  enabledNodesIn(workspace, path).flatMap((node) => checkedSnapshotOf(node) ?? []);

/** An input that reads no column is the same for every row, and parts its neighbours as a delimiter does. */
function withoutSalts(inputs: readonly Input[]): Input[] {
  const isSalt = (input: Input | undefined): boolean => input !== undefined && partsOf(input.value).length === 0;
  return inputs.flatMap((input, index) =>
    isSalt(input) ? [] : [{ ...input, isDelimited: input.isDelimited || isSalt(inputs[index - 1]) }],
  );
}

/** Bytes are joined to compute a hash that some protocol defines, and not to tell rows apart. */
const isBytes = ({ value: { of } }: Input): boolean =>
  of.kind === 'call' && /^(?:from_(?:hex|base\d+)|unhex|varbinary_|bytearray_|to_big_endian)/.test(of.name);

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
  return readings
    .flatMap(hashesMadeIn)
    .map(({ column, recipe }) => ({ column, recipe: { ...recipe, inputs: withoutSalts(recipe.inputs) } }))
    .filter(({ recipe }) => recipe.inputs.length > 1 && recipe.nulls !== undefined && !recipe.inputs.some(isBytes));
}

/** In the model's own text, with the macro as the cause if one wrote it. A star is followed to a written name. */
export function placeOf(value: Value): Place {
  const { map } = value.reading.names.sql;
  const written = closure([value], (each) => (isStored(each) ? [] : behind(each))).find(
    (each) => isExpression(each) || each.of.kind === 'selected',
  );
  const of = written?.of;
  const span =
    of?.kind === 'selected' ? (of.item ?? of.expression) : written && isExpression(written) ? written.of : undefined;
  if (!span) return { location: { ...map.source, end: map.source.start } };
  const { site, location } = map.originOf(span);
  return { location: site, cause: location.file === site.file ? undefined : location };
}
