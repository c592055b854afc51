// How a node is named and described wherever the editor shows it.
import { vertexOf, type OwnedColumn } from '../analysis/lineage/column-steps';
import type { Vertex } from '../analysis/lineage/vertex';
import { patternOfNode } from '../analysis/patterns/of-node';
import { isTable } from '../analysis/lineage/table-graph';
import { locate, type Location } from '../base/source-file';
import { materializationOf } from '../compile/config';
import { refreshOf } from '../plan/refresh';
import { qualifiedNameOf, type Node } from '../project/handles';
import { declarationOf } from '../project/declaration';
import { definitionOf, snapshotBlockOf } from '../project/nodes';
import { field } from '../project/yaml/tree';

/** As the user would write it in `ref` or `source`. */
export const displayNameOf = (node: Node): string =>
  node.version === undefined ? qualifiedNameOf(node) : `${node.name}.v${node.version}`;

export const nameOf = (vertex: Vertex): string => (isTable(vertex) ? vertex.name : displayNameOf(vertex));

/** As `orders.amount`. */
export function nameOfPlace(place: OwnedColumn): string {
  const vertex = vertexOf(place);
  return `${vertex ? nameOf(vertex) : place.owner.name}.${place.name}`;
}

export const kindLabelOf = (vertex: Vertex): string =>
  isTable(vertex) ? 'loaded table' : (materializationOf(vertex) ?? vertex.kind);

/** Such as `view`, `source` or `incremental: Merge`. */
export function refreshLabelOf(node: Node): string {
  if (node.kind !== 'model' && node.kind !== 'snapshot') return node.kind;
  const materialization = materializationOf(node) ?? 'unknown materialization';
  const pattern = patternOfNode(node);
  const how = pattern && pattern.family !== 'dbt' ? pattern.title : refreshOf(node).strategy?.name;
  return how === undefined ? materialization : `${materialization}: ${how}`;
}

/** Where Go to Definition lands: the node's name in its block or YAML entry, or else the top of its file. */
export function nameLocationOf(node: Node): Location {
  const { file, start } = definitionOf(node);
  const name = node.language === 'yaml' ? field(declarationOf(node).properties, 'name') : undefined;
  return name ?? snapshotBlockOf(node)?.location ?? locate(file, { start, end: start });
}

export const isData = ({ kind }: Node): boolean => kind !== 'test';
