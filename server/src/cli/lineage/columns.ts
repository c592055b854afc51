import {
  columnsOfVertex,
  idOf,
  ownedColumnOf,
  stopsFrom,
  type OwnedColumn,
  type ColumnStep,
} from '../../analysis/lineage/column-steps';
import type { Vertex } from '../../analysis/lineage/vertex';
import { isTable } from '../../analysis/lineage/table-graph';
import { nameOfPlace } from '../../ide/node-facts';
import { suggestion } from '../../project/spelling';
import { columnNamed } from '../../semantic/declared-columns';
import { schemaOf } from '../../semantic/schema';
import { UsageError } from '../usage-error';
import type { Drawing, DrawnEdge, DrawnNode } from './drawing';

export function startsIn(selected: readonly Vertex[], name: string): OwnedColumn[] {
  const isOpen = (vertex: Vertex): boolean =>
    isTable(vertex) ? vertex.parents.size === 0 : schemaOf(vertex).gap !== undefined;
  const owners = selected.filter(
    (vertex) => columnNamed(columnsOfVertex(vertex), name) ?? (selected.length === 1 && isOpen(vertex)),
  );
  if (owners.length > 0) return owners.map((owner) => ownedColumnOf(owner, name));
  const names = selected.flatMap(columnsOfVertex).map((column) => column.name);
  throw new UsageError(`Nothing selected is known to have a column ${name}.${suggestion(name, names)}`);
}

/** The column's trail back to the sources, and the columns that are made of it. */
export function columnDrawing(selected: readonly Vertex[], name: string): Drawing {
  const nodes = new Map<string, DrawnNode>();
  const edges = new Map<string, DrawnEdge>();
  const link = (from: OwnedColumn, to: OwnedColumn, { how, certain }: ColumnStep): void => {
    edges.set(`${idOf(from)}\n${idOf(to)}`, { from: idOf(from), to: idOf(to), how, certain });
  };
  const starts = startsIn(selected, name);

  for (const side of ['parents', 'children'] as const) {
    for (const { place, steps, gaps } of stopsFrom(starts, side)) {
      const id = idOf(place);
      if (!nodes.has(id))
        nodes.set(id, { id, name: nameOfPlace(place), kind: 'column', gaps: side === 'parents' ? gaps : undefined });
      for (const step of steps) {
        if (side === 'parents') link(step, place, step);
        else link(place, step, step);
      }
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], focus: starts.map(idOf) };
}
