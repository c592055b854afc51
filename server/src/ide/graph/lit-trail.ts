import { idOf, origins, uses, vertexOf, type Place } from '../../analysis/graph/column-steps';
import type { Vertex } from '../../analysis/graph/vertex';

/** The vertices and edges that one column passes through. */
export class LitTrail {
  private readonly columns = new Map<Vertex | undefined, Set<string>>();
  private readonly edges = new Map<Vertex | undefined, Set<Vertex | undefined>>();
  readonly gaps: string[] = [];

  columnsOf(vertex: Vertex): string[] {
    return [...(this.columns.get(vertex) ?? [])];
  }

  joins(parent: Vertex, child: Vertex): boolean {
    return this.edges.get(parent)?.has(child) ?? false;
  }

  /** As far as `depth` in both directions. */
  follow(start: Place, depth: number): void {
    addTo(this.columns, vertexOf(start), start.name);
    for (const side of ['parents', 'children']) {
      // A Map's iterator also visits what is added meanwhile.
      const reached = new Map([[idOf(start), { place: start, distance: 0 }]]);
      for (const { place, distance } of reached.values()) {
        if (distance === depth) break;
        const { steps, gaps } = side === 'parents' ? origins(place) : { steps: uses(place), gaps: [] };
        this.gaps.push(...gaps);
        for (const step of steps) {
          const [parent, child] = side === 'parents' ? [step, place] : [place, step];
          addTo(this.edges, vertexOf(parent), vertexOf(child));
          addTo(this.columns, vertexOf(step), step.certain ? step.name : `${step.name}?`);
          if (!reached.has(idOf(step))) reached.set(idOf(step), { place: step, distance: distance + 1 });
        }
      }
    }
  }
}

function addTo<Key, Value>(sets: Map<Key, Set<Value>>, key: Key, value: Value): void {
  sets.set(key, (sets.get(key) ?? new Set<Value>()).add(value));
}
