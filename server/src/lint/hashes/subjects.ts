import { columnsWrittenBy, hashesMadeFor, type NamedRecipe } from '../../analysis/hashes/made-hashes';
import type { HashInput } from '../../analysis/hashes/recipe';
import { checkedSnapshotOf, type CheckedSnapshot } from '../../analysis/hashes/snapshot';
import { loweredWithStandIns, mayCallHashIn } from '../../analysis/hashes/stand-in-sql';
import { beside, isStored, originalsOf, trace, type Traced } from '../../analysis/hashes/traced';
import { satelliteOf, vaultTablesOfScript, type VaultTable } from '../../analysis/hashes/vault-table';
import { compiledScript } from '../../compile/script';
import { scriptAt } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { isColumn, upstreamOf } from '../../semantic/follow';
import { mayCallHash } from '../../semantic/functions/catalogue';
import { selectItemOf } from '../../semantic/select-items';
import { modelsIn } from '../refreshes/subjects';
import type { Place } from '../rule';

export function satellitesIn(workspace: Workspace, path: string, script = scriptAt(workspace, path)): VaultTable[] {
  if (script) return vaultTablesOfScript(script).filter(({ kind }) => kind === 'satellite');
  return modelsIn(workspace, path).flatMap((node) => satelliteOf(node) ?? []);
}

export const checkedSnapshotsIn = (workspace: Workspace, path: string): CheckedSnapshot[] =>
  modelsIn(workspace, path).flatMap((node) => checkedSnapshotOf(node) ?? []);

/** An input that reads no column is the same for every row, and parts its neighbours as a delimiter does. */
function withoutSalts(inputs: readonly HashInput[]): HashInput[] {
  const isSalt = (input: HashInput | undefined): boolean =>
    input !== undefined && ![...upstreamOf([input.value])].some(isColumn);
  return inputs.flatMap((input, index) =>
    isSalt(input) ? [] : [{ ...input, isDelimited: input.isDelimited || isSalt(inputs[index - 1]) }],
  );
}

/** Bytes are joined to compute a hash that some protocol defines, and not to tell rows apart. */
const isBytes = ({ value }: HashInput): boolean =>
  value.kind === 'call' && /^(?:from_(?:hex|base\d+)|unhex|varbinary_|bytearray_|to_big_endian)/.test(value.name);

/** Those that join several inputs. */
export function joinedHashesIn(workspace: Workspace, path: string, script = scriptAt(workspace, path)): NamedRecipe[] {
  const ofScript = script && mayCallHash(compiledScript(script).sql) ? columnsWrittenBy(script) : [];
  const ofModels = modelsIn(workspace, path)
    .filter(mayCallHashIn)
    .map((node) => loweredWithStandIns(node, 'first'))
    .flatMap((lowered) => beside({ lowered }, lowered.query?.columns.list ?? []));
  return hashesMadeFor([...ofScript, ...ofModels])
    .map(({ column, recipe }) => ({ column, recipe: { ...recipe, inputs: withoutSalts(recipe.inputs) } }))
    .filter(({ recipe }) => recipe.inputs.length > 1 && recipe.nulls !== undefined && !recipe.inputs.some(isBytes));
}

/** In the model's own text, with the macro as the cause if one wrote it. A star is followed to a written name. */
export function placeOf(traced: Traced): Place {
  const { lowered } = traced;
  const { map } = lowered.sql;
  const [span] = trace([traced], (step) => (isStored(step) ? [] : originalsOf(step))).flatMap(({ value }) => {
    if (value.kind === 'computed') return selectItemOf(lowered, value) ?? value.expr;
    return isColumn(value) ? [] : value;
  });
  if (!span) return { location: { ...map.source, end: map.source.start } };
  const { site, location } = map.originOf(span);
  return { location: site, cause: location.file === site.file ? undefined : location };
}
