// The steps of a column's way through models and scripts, in either direction.
import { bareColumnName, type ColumnName } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import { schemaOf } from '../../semantic/schema';
import type { Derivation } from './links';
import { readersOfColumn } from './readers';
import { vertexOfTable, writtenColumnsOf, writtenInto } from './script-lineage';
import { lineageOf } from './trail';
import { isTable } from './table-graph';
import { dialectOfProject } from '../../semantic/sql';
import { tableId } from '../../semantic/table';
import { neighboursOf, type Side, type Vertex } from './vertex';

/** A relation that the SQL names in full may be no vertex of the graph. */
export interface OwnedColumn extends ColumnName {
  readonly owner: Vertex | { readonly id: string; readonly name: string };
}

export interface ColumnStep extends OwnedColumn {
  readonly how: Derivation;
  readonly certain: boolean;
}

export const vertexOf = ({ owner }: OwnedColumn): Vertex | undefined =>
  'kind' in owner || 'writers' in owner ? owner : undefined;

/** Scripts and models may fold a name's case differently, so the id ignores it. */
export const idOf = ({ owner, name }: OwnedColumn): string => `${owner.id}.${name.toLowerCase()}`;

export const columnsOfVertex = (vertex: Vertex): readonly ColumnName[] =>
  isTable(vertex) ? writtenColumnsOf(vertex) : schemaOf(vertex).columns;

/** Where not all of its columns are known, it may have this one too. */
export function ownedColumnOf(owner: Vertex, name: string): OwnedColumn {
  const listed = columnNamed(columnsOfVertex(owner), name);
  if (listed) return { name: listed.name, key: listed.key, owner };
  return isTable(owner)
    ? { name, key: name, owner }
    : { ...bareColumnName(name, dialectOfProject(owner.project)), owner };
}

function originsOf(place: OwnedColumn): { steps: ColumnStep[]; gaps: readonly string[] } {
  const vertex = vertexOf(place);
  if (!vertex) return { steps: [], gaps: [] };
  if (isTable(vertex)) {
    const { links, gaps } = writtenInto(vertex, place.name);
    const steps = links.map(({ table, name, key, how, certain }) => {
      const from = vertexOfTable(table);
      return {
        ...(from ? ownedColumnOf(from, name) : { owner: { id: tableId(table), name: table.name }, name, key }),
        how,
        certain,
      };
    });
    return { steps, gaps };
  }
  if (vertex.kind === 'source') {
    return {
      steps: neighboursOf(vertex, 'parents').map((table) => ({
        ...ownedColumnOf(table, place.name),
        how: 'copy',
        certain: true,
      })),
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

function usesOf(place: OwnedColumn): ColumnStep[] {
  const vertex = vertexOf(place);
  return (vertex ? neighboursOf(vertex, 'children') : []).flatMap((child): ColumnStep[] => {
    if (vertex && !isTable(vertex) && !isTable(child)) {
      return readersOfColumn(vertex, place.key, [child]).flatMap(({ columns }) =>
        columns.map((column) => ({ ...column, owner: child, certain: true })),
      );
    }
    const candidates = isTable(child) ? writtenColumnsOf(child).map(({ name }) => name) : [place.name];
    return candidates.flatMap((name) => {
      const column = ownedColumnOf(child, name);
      const step = originsOf(column).steps.find((each) => idOf(each) === idOf(place));
      return step ? [{ ...step, ...column }] : [];
    });
  });
}

interface Stop {
  readonly place: OwnedColumn;
  /** In steps from the nearest start. */
  readonly distance: number;
  readonly steps: readonly ColumnStep[];
  /** Why it may have more origins. */
  readonly gaps: readonly string[];
}

/** Each column on one side of the starts that is fewer than `mostSteps` away, once, the nearest first. */
export function stopsFrom(starts: readonly OwnedColumn[], side: Side, mostSteps = Infinity): Stop[] {
  const stops: Stop[] = [];
  // A Map's iterator also visits what is added meanwhile.
  const reached = new Map(starts.map((place) => [idOf(place), { place, distance: 0 }]));
  for (const { place, distance } of reached.values()) {
    if (distance === mostSteps) break;
    const { steps, gaps } = side === 'parents' ? originsOf(place) : { steps: usesOf(place), gaps: [] };
    stops.push({ place, distance, steps, gaps });
    for (const step of steps) {
      if (!reached.has(idOf(step))) reached.set(idOf(step), { place: step, distance: distance + 1 });
    }
  }
  return stops;
}
