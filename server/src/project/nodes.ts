import { query, queryBy, sameItems } from '../base/query';
import { locate, type Location } from '../base/source-file';
import { blocksIn, type Block } from './blocks';
import { snapshotBlocksAt, wholeFileNode, wholeFileNodesOf } from './file-nodes';
import type { Node, Project } from './handles';
import { resourceKindOf, resourcePathsOf } from './layout';
import { referableNodesOf, sourcesOf, yamlNodesOf } from './names';
import { packagesOf } from './packages';
import { packageOfPath } from './projects';
import { genericTestOf, testNodesAt } from './test-nodes';
import { fileAt, type Workspace } from './workspace';
import { yamlEntriesAt, yamlNodesAt } from './yaml-nodes';

/** For callers that need no tests, since naming every test is costly. */
export const nodesBesideTestsOf = query(
  (project: Project): readonly Node[] => [
    ...referableNodesOf(project),
    ...sourcesOf(project),
    ...packagesOf(project).flatMap((pkg) => [
      ...wholeFileNodesOf(pkg, 'analysis'),
      ...yamlNodesOf(pkg).filter(({ kind }) => kind === 'exposure'),
    ]),
  ],
  { same: sameItems },
);

/** With those of installed packages, and with disabled nodes, since only compile/ knows the final config. */
export const nodesOf = query(
  (project: Project): readonly Node[] => [
    ...nodesBesideTestsOf(project),
    ...packagesOf(project).flatMap((pkg) => [
      ...wholeFileNodesOf(pkg, 'test'),
      ...resourcePathsOf(pkg, 'properties').flatMap((path) => testNodesAt(pkg, path)),
    ]),
  ],
  { same: sameItems },
);

const byId = (nodes: readonly Node[]): Map<string, Node> => new Map(nodes.toReversed().map((node) => [node.id, node]));

const othersByIdOf = query((project: Project) => byId(nodesBesideTestsOf(project)));

const nodesByIdOf = query((project: Project) => byId(nodesOf(project)));

export const nodeById = queryBy((project: Project, id: string): Node | undefined =>
  (id.startsWith('test.') ? nodesByIdOf(project) : othersByIdOf(project)).get(id),
);

/** A model's file has one node. A properties file has its sources, tests, exposures and YAML snapshots. */
export const nodesInFile = queryBy(
  (workspace: Workspace, path: string): readonly Node[] => {
    const pkg = workspace.files.get(path) && packageOfPath(workspace, path);
    const kind = pkg && resourceKindOf(pkg, path);
    if (!pkg) return [];
    switch (kind) {
      case 'model':
      case 'seed':
      case 'analysis':
      case 'test':
        return [wholeFileNode(pkg, kind, path)];
      case 'snapshot':
        return snapshotBlocksAt(pkg, path);
      case 'properties':
        return [...yamlNodesAt(pkg, path), ...testNodesAt(pkg, path)];
      default:
        return [];
    }
  },
  { same: sameItems },
);

/** The node's text: a whole file, the inside of a snapshot block, or a YAML entry. Changes with each keystroke there. */
export function definitionOf(node: Node): Location {
  const file = fileAt(node.workspace, node.path);
  const whole = { file, start: 0, end: file.text.length };
  if (node.language === 'yaml') {
    return locate(
      file,
      genericTestOf(node)?.test.extent ?? yamlEntriesAt(node.package, node.path).get(node)?.entry ?? whole,
    );
  }
  if (node.kind !== 'snapshot') return whole;
  return locate(file, snapshotBlockOf(node)?.syntax.bodySpan ?? { start: 0, end: 0 });
}

/** Undefined for any node but a snapshot that is written in SQL. */
export const snapshotBlockOf = (node: Node): Block | undefined =>
  node.kind === 'snapshot' && node.language === 'sql'
    ? blocksIn(fileAt(node.workspace, node.path)).snapshots.find(({ name }) => name === node.name)
    : undefined;

/** The nodes whose SQL is in a file. */
export const sqlNodesIn = (workspace: Workspace, path: string): Node[] =>
  nodesInFile(workspace, path).filter(({ language }) => language === 'sql');
