// dbt's nodes and the tables of scripts, as one graph.
import { childrenOf, parentsOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { isTable, tableGraphOf, type ScriptTable } from './table-graph';

export type Vertex = Node | ScriptTable;

export type Side = 'parents' | 'children';

/** Tests are left out of a node's children, which need the whole project parsed. */
export function neighboursOf(vertex: Vertex, side: Side): Vertex[] {
  if (isTable(vertex)) return [...vertex[side]];
  const { tablesBefore, tablesAfter } = tableGraphOf(vertex.workspace);
  return side === 'parents'
    ? [...parentsOf(vertex), ...(tablesBefore.get(vertex) ?? [])]
    : [...childrenOf(vertex).filter(({ kind }) => kind !== 'test'), ...(tablesAfter.get(vertex) ?? [])];
}
