// The order in which files are checked. It changes no finding, but decides how often a tree is dropped and made again.
import { grouped } from '../base/grouped';
import { query, queryBy, sameItems } from '../base/query';
import { parentsOf, postOrder } from '../compile/graph';
import type { Node, Project } from '../project/handles';
import { sqlNodesIn } from '../project/nodes';
import { isProjectFile } from '../project/package-root';
import { isYaml } from '../project/paths';
import { projectAt } from '../project/projects';
import type { Workspace } from '../project/workspace';
import { isUsersFile } from './findings';

/** A bug of ours is met again by the check of its file, which reports it. */
export function orNone(find: () => readonly Node[]): readonly Node[] {
  try {
    return find();
  } catch {
    return [];
  }
}

/**
 * Each model comes soon after its parents, whose trees its check reads. Rules about a whole project come last, when
 * they find each model's part done.
 */
export function inCheckOrder(workspace: Workspace, paths: readonly string[]): readonly string[] {
  if (paths.length < 2) return paths;
  const wanted = new Set(paths.filter((path) => !isYaml(path) && isUsersFile(workspace, path)));
  const nodes = [...wanted].flatMap((path) => orNone(() => sqlNodesIn(workspace, path)));
  const wantedParentsOf = (node: Node): Node[] => orNone(() => parentsOf(node)).filter(({ path }) => wanted.has(path));
  const ofNodes = postOrder(nodes, wantedParentsOf).map(({ path }) => path);
  return [...new Set([...ofNodes, ...paths.filter((path) => !isProjectFile(path)), ...paths.filter(isProjectFile)])];
}

const pathsByProjectOf = query((workspace: Workspace) =>
  grouped(workspace.files.paths(), (path) => projectAt(workspace, path)),
);

/** The files that belong to a project, or to none. */
export const pathsOfProject = queryBy(
  (workspace: Workspace, project: Project | undefined): readonly string[] =>
    pathsByProjectOf(workspace).get(project) ?? [],
  { same: sameItems },
);

export const checkOrderOf = query((project: Project) =>
  inCheckOrder(project.workspace, pathsOfProject(project.workspace, project)),
);
