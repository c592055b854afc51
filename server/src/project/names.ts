// What the arguments of `ref` and `source` can mean. Each name is its own query, so a new file disturbs no other name.
import { grouped } from '../base/grouped';
import { query, queryBy, sameItems } from '../base/query';
import { snapshotBlocksAt, wholeFileNodesOf } from './file-nodes';
import type { Node, Package, Project } from './handles';
import { resourcePathsOf } from './layout';
import { packagesOf } from './packages';
import { yamlNodesAt } from './yaml-nodes';

const NO_NODES: readonly Node[] = [];

export const yamlNodesOf = query(
  (pkg: Package): readonly Node[] => resourcePathsOf(pkg, 'properties').flatMap((path) => yamlNodesAt(pkg, path)),
  { same: sameItems },
);

/** Models, seeds and snapshots, the project's own first. */
export const referableNodesOf = query(
  (project: Project): readonly Node[] =>
    packagesOf(project).flatMap((pkg) => [
      ...wholeFileNodesOf(pkg, 'model'),
      ...wholeFileNodesOf(pkg, 'seed'),
      ...resourcePathsOf(pkg, 'snapshot').flatMap((path) => snapshotBlocksAt(pkg, path)),
      ...yamlNodesOf(pkg).filter(({ kind }) => kind === 'snapshot'),
    ]),
  { same: sameItems },
);

export const sourcesOf = query(
  (project: Project): readonly Node[] =>
    packagesOf(project).flatMap((pkg) => yamlNodesOf(pkg).filter(({ kind }) => kind === 'source')),
  { same: sameItems },
);

const referableByNameOf = query((project: Project) => grouped(referableNodesOf(project), ({ name }) => name));

/** What `ref` could mean: the models (each version), seeds and snapshots of that name, the project's own first. */
export const nodesNamed = queryBy(
  (project: Project, name: string) => referableByNameOf(project).get(name) ?? NO_NODES,
  { same: sameItems },
);

const sourceKey = (sourceName: string | undefined, tableName: string): string => `${sourceName ?? ''}\0${tableName}`;

const sourcesByKeyOf = query((project: Project) =>
  grouped(sourcesOf(project), (node) => sourceKey(node.sourceName, node.name)),
);

const sourcesKeyed = queryBy((project: Project, key: string) => sourcesByKeyOf(project).get(key) ?? NO_NODES, {
  same: sameItems,
});

/** What `source` could mean, the project's own first. */
export const sourcesNamed = (project: Project, sourceName: string, tableName: string): readonly Node[] =>
  sourcesKeyed(project, sourceKey(sourceName, tableName));
