// Which entry of which properties file describes a node.
import { grouped } from '../base/grouped';
import { query } from '../base/query';
import type { Node, NodeKind, Package, Project } from './handles';
import { resourcePathsOf } from './layout';
import { nodesNamed } from './names';
import { packagesOf } from './packages';
import { entryKey, namedItems, outlineAt, propertiesFileAt } from './properties-file';
import { yamlEntriesAt, type Properties } from './yaml-nodes';
import { field, itemsOf, overlay, textOf, type YamlMap } from './yaml/tree';

const placesByKeyOf = query((project: Project) =>
  grouped(
    packagesOf(project).flatMap((pkg) =>
      resourcePathsOf(pkg, 'properties').flatMap((path) =>
        outlineAt(pkg, path).keys.map((key) => ({ key, pkg, path })),
      ),
    ),
    ({ key }) => key,
  ),
);

/** The package's properties files that have an entry of this kind and name. */
export const pathsDescribing = (pkg: Package, kind: NodeKind, name: string): string[] =>
  (placesByKeyOf(pkg.project).get(entryKey(kind, name)) ?? []).flatMap((place) =>
    place.pkg === pkg ? place.path : [],
  );

/** The nodes that an entry in a package's properties file is about: its own of that name, or else another package's. */
export function nodesDescribedBy(pkg: Package, kind: NodeKind, name: string): Node[] {
  const named = nodesNamed(pkg.project, name).filter((node) => node.kind === kind);
  const owner = named.some((node) => node.package === pkg) ? pkg : named[0]?.package;
  return named.filter((node) => node.package === owner);
}

export const propertiesOf = query(
  (node: Node): Properties | undefined => {
    if (node.language === 'yaml') {
      const properties = yamlEntriesAt(node.package, node.path).get(node);
      return properties && node.kind === 'source' && node.package !== node.project
        ? overridden(node, properties)
        : properties;
    }
    const key = entryKey(node.kind, node.name);
    const places = placesByKeyOf(node.project).get(key);
    const place =
      places?.find(({ pkg }) => pkg === node.package) ??
      places?.find(({ pkg }) => nodesDescribedBy(pkg, node.kind, node.name).includes(node));
    const entry = place && propertiesFileAt(place.pkg, place.path).byKey.get(key);
    return entry && propertiesIn(entry, node);
  },
  { same: (a, b) => a?.entry === b?.entry && a?.outer === b?.outer },
);

/** Of a model's entry, the part for one version. */
export function propertiesIn(entry: YamlMap, { version }: Node): Properties {
  const own =
    version === undefined
      ? undefined
      : itemsOf(field(entry, 'versions')).find((item) => textOf(field(item, 'v')) === version);
  return own?.kind === 'map' ? { entry: own, outer: entry } : { entry };
}

/** A project may change a package's source with an entry that says `overrides: the_package`. */
function overridden(table: Node, properties: Properties): Properties {
  const override = (placesByKeyOf(table.project).get(entryKey('source', table.sourceName ?? '')) ?? [])
    .flatMap(({ pkg, path }) => propertiesFileAt(pkg, path).entries.source)
    .find(
      ({ name, yaml }) => name === table.sourceName && textOf(field(yaml, 'overrides')) === table.package.name,
    )?.yaml;
  if (!override) return properties;
  const tableOverride = namedItems(field(override, 'tables')).find(({ name }) => name === table.name)?.yaml;
  return {
    entry: tableOverride ? overlay(properties.entry, tableOverride) : properties.entry,
    outer: overlay(properties.outer, override),
  };
}
