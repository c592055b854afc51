import type { Vertex } from '../../analysis/lineage/vertex';
import { isTable } from '../../analysis/lineage/table-graph';
import { materializationOf } from '../../compile/config';
import { parsed } from '../../compile/parsed';
import { nameOf } from '../../ide/node-facts';
import { shownPath } from '../output';
import type { Drawing, DrawnNode } from './drawing';
import type { Graph } from './graph';

const HIDDEN_PARENTS = 'An error or an unknown value may hide more parents.';

function drawn(vertex: Vertex): DrawnNode {
  const { id } = vertex;
  const name = nameOf(vertex);
  if (isTable(vertex))
    return { id, name, kind: 'table', writers: [...vertex.writers].map(({ path }) => shownPath(path)) };
  return {
    id,
    name,
    kind: vertex.kind,
    file: shownPath(vertex.path),
    materialized: vertex.kind === 'model' ? materializationOf(vertex) : undefined,
    gaps: parsed(vertex).complete ? undefined : [HIDDEN_PARENTS],
  };
}

/** Two projects may install one package, whose nodes are then drawn once. */
export function tableDrawing(graph: Graph, vertices: readonly Vertex[], focus: readonly Vertex[]): Drawing {
  const byId = new Map(vertices.map((vertex) => [vertex.id, vertex]));
  return {
    nodes: [...byId.values()].map(drawn),
    edges: [...byId].flatMap(([to, vertex]) =>
      graph.parentsOf(vertex).flatMap(({ id }) => (byId.has(id) ? [{ from: id, to }] : [])),
    ),
    focus: focus.map(({ id }) => id),
  };
}
