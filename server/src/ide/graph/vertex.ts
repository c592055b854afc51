// What the graph draws.
import type { Location } from '../../base/source-file';
import { childrenOf, parentsOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { definitionOf, nodesInFile } from '../../project/nodes';
import type { Workspace } from '../../project/workspace';
import { displayNameOf, isData, refreshLabelOf } from '../node-facts';

export type Vertex = Node;

export type Side = 'parents' | 'children';

export const vertexIn = (workspace: Workspace, path: string): Vertex | undefined =>
  nodesInFile(workspace, path).find((node) => node.language !== 'yaml' || isData(node));

export const neighboursOf = (vertex: Vertex, side: Side): readonly Vertex[] =>
  (side === 'parents' ? parentsOf(vertex) : childrenOf(vertex)).filter(isData);

export const idOf = (vertex: Vertex): string => vertex.id;

export const nameOf = (vertex: Vertex): string => displayNameOf(vertex);

export const labelOf = (vertex: Vertex): string => refreshLabelOf(vertex);

/** The text that is its own. */
export const extentOf = (vertex: Vertex): Location => definitionOf(vertex);
