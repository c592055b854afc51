// What a rename does in the warehouse.
import { twinOf } from '../../analysis/edits/twins';
import { configOf, isEnabled, isEphemeral, materializationOf } from '../../compile/config';
import { relationOf } from '../../compile/relation';
import type { Node } from '../../project/handles';
import { nodesNamed, referableNodesOf, sourcesOf } from '../../project/names';
import { nodesInFile } from '../../project/nodes';
import { displayNameOf } from '../node-facts';
import type { Refusal } from './target';

/** The node as it was when its table was loaded. Undefined for one that is new since the baseline. */
function asLoaded(node: Node): Node | undefined {
  const baseline = node.workspace.baseline.get();
  if (baseline.kind === 'none') return node;
  // A snapshot is renamed within its file, and a node that is off for this target may be loaded for another.
  const isFormerSelf = ({ kind, name }: Node): boolean =>
    kind === node.kind && (name === node.name || nodesNamed(node.project, name).length === 0);
  return (
    twinOf(node) ?? nodesInFile(baseline.workspace, baseline.renames.get(node.path) ?? node.path).find(isFormerSelf)
  );
}

const keepsRows = (node: Node): boolean => node.kind === 'snapshot' || materializationOf(node) === 'incremental';

/** Without quotes or letter case, which many engines ignore. */
function tableKeyOf(node: Node): string {
  const { database, schema, identifier } = relationOf(node);
  return [database, schema, identifier]
    .map((part) => (typeof part === 'object' ? part.label : part))
    .join('.')
    .toLowerCase();
}

/** A run would replace the other's table. */
export function refusalOfTable(node: Node, renamed: Node): Refusal | undefined {
  const key = tableKeyOf(renamed);
  if (isEphemeral(renamed) || key === tableKeyOf(node)) return undefined;
  const owner = [...referableNodesOf(node.project), ...sourcesOf(node.project)].find(
    (other) => isEnabled(other) && !isEphemeral(other) && tableKeyOf(other) === key,
  );
  return owner && { refusal: `${relationOf(owner).text} is the table of the ${owner.kind} ${displayNameOf(owner)}.` };
}

export function tableWarning(node: Node, renamed: Node): string | undefined {
  const loaded = asLoaded(node);
  if (!loaded || isEphemeral(loaded) || isEphemeral(renamed)) return undefined;
  const before = relationOf(loaded);
  const after = relationOf(renamed);
  if (before.text === after.text) return undefined;
  const alias = configOf(loaded).get('alias');
  const advice =
    before.schema === after.schema && before.identifier !== after.identifier
      ? ` To keep that table, set alias: ${typeof alias === 'string' ? alias : loaded.name} in its config before that run.`
      : '';
  if (tableKeyOf(loaded) === tableKeyOf(renamed))
    return `Where names are quoted, dbt will find ${before.text} in place of ${after.text}, and refuse to run.${advice}`;
  if (!keepsRows(loaded) || !keepsRows(renamed)) return undefined;
  return `The next run will start a new table and leave ${before.text} behind, with every row loaded so far.${advice}`;
}
