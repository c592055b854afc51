// The nodes that SQL, Python and CSV files define.
import { isDeepStrictEqual } from 'node:util';
import { query, queryBy, sameItems } from '../base/query';
import { blocksIn } from './blocks';
import { nodeHandle, type Node, type Package } from './handles';
import { fqnPrefixOf, resourcePathsOf } from './layout';
import { nodeNameOf, stemOf } from './paths';
import { outlineAt, type ModelVersion } from './properties-file';
import { fileAt } from './workspace';

type WholeFileKind = 'model' | 'seed' | 'analysis' | 'test';

const versionsByPathOf = query(
  (pkg: Package): ReadonlyMap<string, ModelVersion> => {
    const byPath = new Map<string, ModelVersion>();
    const versions = resourcePathsOf(pkg, 'properties').flatMap((path) => outlineAt(pkg, path).versions);
    if (versions.length === 0) return byPath;
    const pathsByName = new Map(resourcePathsOf(pkg, 'model').map((path) => [nodeNameOf(path), path]));
    for (const version of versions) {
      const path = version.fileNames.map((name) => pathsByName.get(name)).find(Boolean);
      if (path !== undefined) byPath.set(path, version);
    }
    return byPath;
  },
  { same: isDeepStrictEqual },
);

export function wholeFileNode(pkg: Package, kind: WholeFileKind, path: string): Node {
  const versioned = kind === 'model' ? versionsByPathOf(pkg).get(path) : undefined;
  const name = versioned?.model ?? nodeNameOf(path);
  const tail = versioned ? [name, `v${versioned.version}`] : [name];
  return nodeHandle(pkg, {
    kind,
    id: `${kind}.${pkg.name}.${tail.join('.')}`,
    name,
    fqn: [...fqnPrefixOf(pkg, kind, path), ...tail],
    path,
    language: kind === 'seed' ? 'csv' : path.endsWith('.py') ? 'python' : 'sql',
    version: versioned?.version,
    latestVersion: versioned?.latestVersion,
  });
}

export const wholeFileNodesOf = queryBy(
  (pkg: Package, kind: WholeFileKind): readonly Node[] =>
    resourcePathsOf(pkg, kind).map((path) => wholeFileNode(pkg, kind, path)),
  { same: sameItems },
);

export const snapshotBlocksAt = queryBy(
  (pkg: Package, path: string): readonly Node[] =>
    blocksIn(fileAt(pkg.workspace, path)).snapshots.map(({ name }) =>
      nodeHandle(pkg, {
        kind: 'snapshot',
        id: `snapshot.${pkg.name}.${name}`,
        name,
        fqn: [...fqnPrefixOf(pkg, 'snapshot', path), stemOf(path), name],
        path,
        language: 'sql',
      }),
    ),
  { same: sameItems },
);
