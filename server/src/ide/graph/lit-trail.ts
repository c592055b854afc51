import { stopsFrom, vertexOf, type OwnedColumn, type ColumnStep } from '../../analysis/lineage/column-steps';
import type { Side, Vertex } from '../../analysis/lineage/vertex';
import { nameOfPlace } from '../node-facts';

/** The vertices and edges that one column passes through. */
export class LitTrail {
  /** For each vertex, whether each of its columns on the trail is certain to be on it. */
  private readonly columns = new Map<Vertex, Map<string, boolean>>();
  private readonly next = { parents: new Map<Vertex, Set<Vertex>>(), children: new Map<Vertex, Set<Vertex>>() };
  /** Why the trail may have more origins. */
  readonly gaps = new Set<string>();
  /** The columns that it starts from. One of a table that the SQL names in full has no card. */
  readonly sources = new Set<string>();

  /** A `?` marks one of several candidates. */
  columnsOf(vertex: Vertex): string[] {
    return [...(this.columns.get(vertex) ?? [])].map(([name, certain]) => (certain ? name : `${name}?`));
  }

  /** The one that the trail reaches first. */
  mainColumnOf(vertex: Vertex): string | undefined {
    return this.columns.get(vertex)?.keys().next().value;
  }

  /** Where the trail goes from a vertex, on its way from the start towards one side. */
  nextOf(vertex: Vertex, side: Side): Vertex[] {
    return [...(this.next[side].get(vertex) ?? [])];
  }

  joins(parent: Vertex, child: Vertex): boolean {
    return this.nextOf(child, 'parents').includes(parent) || this.nextOf(parent, 'children').includes(child);
  }

  /** Back to its sources, and forward by so many steps. Each step forward compiles every child. */
  follow(start: OwnedColumn, stepsForward: number): void {
    this.light(start, true);
    this.walk(start, 'parents', Infinity);
    this.walk(start, 'children', stepsForward);
  }

  private walk(start: OwnedColumn, side: Side, mostSteps: number): void {
    for (const { place, distance, steps, gaps } of stopsFrom([start], side, mostSteps)) {
      for (const gap of gaps) this.gaps.add(gap);
      if (side === 'parents' && distance > 0 && steps.length + gaps.length === 0) this.sources.add(nameOfPlace(place));
      for (const step of steps) this.link(place, step, side);
    }
  }

  private link(place: OwnedColumn, step: ColumnStep, side: Side): void {
    const from = vertexOf(place);
    const to = vertexOf(step);
    if (from && to) this.next[side].set(from, (this.next[side].get(from) ?? new Set<Vertex>()).add(to));
    this.light(step, step.certain);
  }

  private light(place: OwnedColumn, certain: boolean): void {
    const vertex = vertexOf(place);
    if (!vertex) return;
    const columns = this.columns.get(vertex) ?? new Map<string, boolean>();
    columns.set(place.name, certain || columns.get(place.name) === true);
    this.columns.set(vertex, columns);
  }
}
