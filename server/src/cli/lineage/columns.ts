import type { ColumnName } from '../../analysis/columns/column';
import type { Derivation } from '../../analysis/columns/lineage';
import { readersOf } from '../../analysis/columns/readers';
import { columnNamed, shapeOf } from '../../analysis/columns/shape';
import { lineageOf } from '../../analysis/columns/trail';
import { isTable } from '../../analysis/scripts/table-graph';
import { dialectOfProject } from '../../analysis/sql-of';
import { tableId } from '../../analysis/tables';
import { suggestion } from '../../project/spelling';
import { nameKey } from '../../sql/names';
import { UsageError } from '../usage-error';
import type { Drawing, DrawnEdge, DrawnNode } from './drawing';
import { nameOf, type Graph, type Vertex } from './graph';
import { writtenColumnsOf } from './written-columns';

/** A relation that the SQL names in full may be no vertex of the graph. */
interface Place extends ColumnName {
  readonly owner: Vertex | { readonly id: string; readonly name: string };
}

interface Step extends Place {
  readonly how: Derivation;
  readonly certain: boolean;
}

const vertexOf = ({ owner }: Place): Vertex | undefined => ('kind' in owner || 'writers' in owner ? owner : undefined);

/** Scripts and models may fold a name's case differently, so the id ignores it. */
const idOf = ({ owner, name }: Place): string => `${owner.id}.${name.toLowerCase()}`;

const columnsOf = (vertex: Vertex): readonly ColumnName[] =>
  isTable(vertex) ? writtenColumnsOf(vertex) : shapeOf(vertex).columns;

/** Where not all of its columns are known, it may have this one too. */
function placeIn(owner: Vertex, name: string): Place {
  const key = isTable(owner) ? name : nameKey({ name, quoted: false }, dialectOfProject(owner.project));
  return { name, key, ...columnNamed(columnsOf(owner), name), owner };
}

function origins(graph: Graph, place: Place): { steps: Step[]; gaps: readonly string[] } {
  const vertex = vertexOf(place);
  if (!vertex) return { steps: [], gaps: [] };
  if (isTable(vertex)) {
    const written = columnNamed(writtenColumnsOf(vertex), place.name);
    const unseen = vertex.parents.size > 0 ? [`No statement names ${place.name} as a column that it writes.`] : [];
    const steps = (written?.links ?? []).map(({ from, table, name, key, how, certain }) => ({
      ...(from ? placeIn(from, name) : { owner: { id: tableId(table), name: table.name }, name, key }),
      how,
      certain,
    }));
    return { steps, gaps: written?.gaps ?? unseen };
  }
  if (vertex.kind === 'source') {
    return {
      steps: graph.parentsOf(vertex).map((table) => ({ ...placeIn(table, place.name), how: 'copy', certain: true })),
      gaps: [],
    };
  }
  const { links, gaps } = lineageOf(vertex, place.key);
  return {
    steps: links.map(({ table, ...link }) => ({
      ...link,
      owner: table.node ?? { id: tableId(table), name: table.name },
    })),
    gaps,
  };
}

function uses(graph: Graph, place: Place): Step[] {
  const vertex = vertexOf(place);
  return (vertex ? graph.childrenOf(vertex) : []).flatMap((child): Step[] => {
    if (vertex && !isTable(vertex) && !isTable(child)) {
      return readersOf(vertex, place.key, [child]).flatMap(({ columns }) =>
        columns.map((column) => ({ ...column, owner: child, certain: true })),
      );
    }
    const candidates = isTable(child) ? writtenColumnsOf(child).map(({ name }) => name) : [place.name];
    return candidates.flatMap((name) => {
      const column = placeIn(child, name);
      const step = origins(graph, column).steps.find((each) => idOf(each) === idOf(place));
      return step ? [{ ...step, ...column }] : [];
    });
  });
}

function startsIn(selected: readonly Vertex[], name: string): Place[] {
  const isOpen = (vertex: Vertex): boolean =>
    isTable(vertex) ? vertex.parents.size === 0 : shapeOf(vertex).gap !== undefined;
  const owners = selected.filter(
    (vertex) => columnNamed(columnsOf(vertex), name) ?? (selected.length === 1 && isOpen(vertex)),
  );
  if (owners.length > 0) return owners.map((owner) => placeIn(owner, name));
  const names = selected.flatMap(columnsOf).map((column) => column.name);
  throw new UsageError(`Nothing selected is known to have a column ${name}.${suggestion(name, names)}`);
}

/** The column's trail back to the sources, and the columns that are made of it. */
export function columnDrawing(graph: Graph, selected: readonly Vertex[], name: string): Drawing {
  const nodes = new Map<string, DrawnNode>();
  const edges = new Map<string, DrawnEdge>();
  const link = (from: Place, to: Place, { how, certain }: Step): void => {
    edges.set(`${idOf(from)}\n${idOf(to)}`, { from: idOf(from), to: idOf(to), how, certain });
  };
  const starts = startsIn(selected, name);

  for (const direction of ['up', 'down']) {
    // A Map's iterator also visits what is added meanwhile.
    const reached = new Map(starts.map((start) => [idOf(start), start]));
    for (const [id, place] of reached) {
      const { steps, gaps } =
        direction === 'up' ? origins(graph, place) : { steps: uses(graph, place), gaps: undefined };
      const vertex = vertexOf(place);
      if (!nodes.has(id))
        nodes.set(id, {
          id,
          name: `${vertex ? nameOf(vertex) : place.owner.name}.${place.name}`,
          kind: 'column',
          gaps,
        });
      for (const step of steps) {
        if (direction === 'up') link(step, place, step);
        else link(place, step, step);
        if (!reached.has(idOf(step))) reached.set(idOf(step), step);
      }
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], focus: starts.map(idOf) };
}
