import { query } from '../../base/query';
import { isEnabled } from '../../compile/config';
import type { Node, Script } from '../../project/handles';
import { nodeById, nodesInFile } from '../../project/nodes';
import { projectsOf } from '../../project/projects';
import { scriptAt } from '../../project/scripts';

/** The same node in the baseline, through a move or a rename. Undefined if it is new, or was disabled. */
export const twinOf = query((node: Node): Node | undefined => {
  const baseline = node.workspace.baseline.get();
  if (baseline.kind === 'none') return undefined;
  const inFile = nodesInFile(baseline.workspace, baseline.renames.get(node.path) ?? node.path);
  const projects = projectsOf(baseline.workspace);
  const project =
    projects.find(({ root }) => root === node.project.root) ?? projects.find(({ name }) => name === node.project.name);
  const isWholeFile = node.kind === 'model' || node.kind === 'seed';
  const twin =
    inFile.find(({ id }) => id === node.id) ??
    (project && nodeById(project, node.id)) ??
    (isWholeFile ? inFile.find(({ kind }) => kind === node.kind) : undefined);
  return twin && isEnabled(twin) ? twin : undefined;
});

export function twinOfScript({ workspace, path }: Script): Script | undefined {
  const baseline = workspace.baseline.get();
  return baseline.kind === 'none' ? undefined : scriptAt(baseline.workspace, baseline.renames.get(path) ?? path);
}
