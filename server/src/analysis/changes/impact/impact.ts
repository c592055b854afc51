// What the edits since the baseline ask of each table. A change spreads from the edited nodes and scripts by the columns
// that their readers read, and nothing below the last changed table is compiled.
import { query } from '../../../base/query';
import { postOrder } from '../../../compile/graph';
import type { Workspace } from '../../../project/workspace';
import { isTable } from '../../lineage/table-graph';
import { neighboursOf, type Vertex } from '../../lineage/vertex';
import type { ContentChange } from '../content/difference';
import { editsAndRemovalsOf } from '../edit';
import { nodeSpreadOf } from './node-spread';
import { sameSourceChanges, ScriptSpread } from './script-spread';
import type { ImpactVerdict } from './verdict';

export interface Affected extends ImpactVerdict {
  /** A model, a seed, a snapshot, or a table that scripts load. */
  readonly vertex: Vertex;
  readonly change: ContentChange;
}

/** The same edit does not go round more often between scripts and dbt sources than this. */
const MOST_ROUNDS = 8;

/** Each round takes what the scripts changed in the one before. */
function spread(workspace: Workspace): readonly Affected[] {
  if (editsAndRemovalsOf(workspace).length === 0) return [];
  let scripts = new ScriptSpread(workspace, () => undefined);
  for (let round = 0; ; round++) {
    const sourceChanges = scripts.changedSources();
    const nodes = nodeSpreadOf(workspace, round);
    scripts = new ScriptSpread(workspace, nodes.changeOf);
    const isSettled = sameSourceChanges(scripts.changedSources(), sourceChanges);
    if (isSettled || round + 1 === MOST_ROUNDS) return parentsFirst([...nodes.affected, ...scripts.affected()]);
  }
}

/** Parents come before their children. Empty where there is no baseline. It holds no location: see `causesOf`. */
export const impactOf = query(spread, { retain: true });

/** dbt's nodes are in run order already, so only the tables of scripts need placing among them. */
function parentsFirst(affected: readonly Affected[]): readonly Affected[] {
  if (!affected.some(({ vertex }) => isTable(vertex))) return affected;
  const byVertex = new Map(affected.map((each) => [each.vertex, each]));
  const order = postOrder([...byVertex.keys()], (vertex) => neighboursOf(vertex, 'parents'));
  return order.flatMap((vertex) => byVertex.get(vertex) ?? []);
}
