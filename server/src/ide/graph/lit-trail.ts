import { readersOf } from '../../analysis/columns/readers';
import type { ColumnName } from '../../analysis/columns/column';
import type { Link } from '../../analysis/columns/lineage';
import { lineageOf, trailOf } from '../../analysis/columns/trail';
import { childrenOf } from '../../compile/graph';
import type { Node } from '../../project/handles';

/** The nodes and edges that one column passes through. */
export class LitTrail {
  private readonly columns = new Map<unknown, Set<string>>();
  private readonly edges = new Map<unknown, Set<unknown>>();
  readonly gaps: string[] = [];

  columnsOf(vertex: unknown): string[] {
    return [...(this.columns.get(vertex) ?? [])];
  }

  joins(parent: unknown, child: unknown): boolean {
    return this.edges.get(parent)?.has(child) ?? false;
  }

  /** Back to its sources, and forwards as far as `depth`. */
  follow(node: Node, column: ColumnName, depth: number): void {
    addTo(this.columns, node, column.name);
    const { steps, gaps } = trailOf(node, column.key);
    this.gaps.push(...gaps);
    this.lightParents(node, lineageOf(node, column.key).links);
    for (const { of, links } of steps) this.lightParents(of.table.node, links);

    let frontier = [{ node, key: column.key }];
    for (let step = 0; step < depth; step++)
      frontier = frontier.flatMap((each) => this.lightReaders(each.node, each.key));
  }

  private lightParents(child: Node | undefined, links: readonly Link[]): void {
    for (const { table, name, certain } of links) {
      addTo(this.columns, table.node, certain ? name : `${name}?`);
      addTo(this.edges, table.node, child);
    }
  }

  /** Gives the columns that were not lit before. */
  private lightReaders(parent: Node, key: string): { node: Node; key: string }[] {
    return readersOf(parent, key, childrenOf(parent)).flatMap(({ node, columns }) => {
      if (columns.length > 0) addTo(this.edges, parent, node);
      return columns.filter(({ name }) => addTo(this.columns, node, name)).map((column) => ({ node, key: column.key }));
    });
  }
}

/** Whether the value is new. */
function addTo<Value>(sets: Map<unknown, Set<Value>>, key: unknown, value: Value): boolean {
  const set = sets.get(key) ?? new Set<Value>();
  const isNew = !set.has(value);
  sets.set(key, set.add(value));
  return isNew;
}
