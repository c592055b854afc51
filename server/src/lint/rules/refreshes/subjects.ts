import type { TableRefresh } from '../../../analysis/refresh/description';
import { refreshOfModel } from '../../../analysis/refresh/of-model';
import { refreshesOfLoad } from '../../../analysis/refresh/of-statement';
import { loadOfScript, loadsOfNode } from '../../../analysis/scripts/loads';
import { hasSql } from '../../../semantic/sql';
import { scriptAt } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import { enabledNodesIn } from '../../subjects';

/** Those of a script's statements, or of the file's models and their hooks. */
export function refreshesIn(workspace: Workspace, path: string): readonly TableRefresh[] {
  const script = scriptAt(workspace, path);
  if (script) return refreshesOfLoad(loadOfScript(script));
  return enabledNodesIn(workspace, path)
    .filter((node) => (node.kind === 'model' || node.kind === 'snapshot') && hasSql(node))
    .flatMap((node) => [refreshOfModel(node), ...loadsOfNode(node).flatMap(refreshesOfLoad)]);
}
