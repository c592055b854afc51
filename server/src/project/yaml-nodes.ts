// The nodes that properties files define by themselves: source tables, exposures and snapshots of a relation.
import { queryBy, sameItems } from '../base/query';
import { nodeHandle, type Node, type NodeKind, type Package } from './handles';
import { fqnPrefixOf } from './layout';
import { namedItems, propertiesFileAt } from './properties-file';
import { field, type YamlMap } from './yaml/tree';

/** Where a node is described. */
export interface Properties {
  readonly entry: YamlMap;
  /** The source around a table, or the model around a version. */
  readonly outer?: YamlMap;
}

export const yamlEntriesAt = queryBy((pkg: Package, path: string): ReadonlyMap<Node, Properties> => {
  const { entries } = propertiesFileAt(pkg, path);
  const found = new Map<Node, Properties>();
  const add = (kind: NodeKind, name: string, properties: Properties, sourceName?: string): void => {
    const tail = sourceName === undefined ? [name] : [sourceName, name];
    const fqn = [...fqnPrefixOf(pkg, 'properties', path), ...tail];
    const id = [kind, pkg.name, ...tail].join('.');
    found.set(nodeHandle(pkg, { kind, id, name, fqn, path, language: 'yaml', sourceName }), properties);
  };
  for (const source of entries.source) {
    if (field(source.yaml, 'overrides')) continue;
    for (const { name, yaml } of namedItems(field(source.yaml, 'tables'))) {
      add('source', name, { entry: yaml, outer: source.yaml }, source.name);
    }
  }
  for (const { name, yaml } of entries.snapshot) if (field(yaml, 'relation')) add('snapshot', name, { entry: yaml });
  for (const { name, yaml } of entries.exposure) add('exposure', name, { entry: yaml });
  return found;
});

export const yamlNodesAt = queryBy(
  (pkg: Package, path: string): readonly Node[] => [...yamlEntriesAt(pkg, path).keys()],
  { same: sameItems },
);
