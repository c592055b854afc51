import type { ColumnName } from '../../analysis/columns/column';
import type { Lineage } from '../../analysis/columns/lineage';
import { readersOf } from '../../analysis/columns/readers';
import { columnNamed, shapeOf } from '../../analysis/columns/shape';
import { lineageOf, trailOf } from '../../analysis/columns/trail';
import { dialectOfProject } from '../../analysis/sql-of';
import { tableId, type Table } from '../../analysis/tables';
import { childrenOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { suggestion } from '../../project/spelling';
import { nameKey } from '../../sql/names';
import { shownPath } from '../output';
import { UsageError } from '../usage-error';
import type { Drawing, DrawnEdge, DrawnNode } from './drawing';
import { nameOf } from './tables';

interface NodeColumn extends ColumnName {
  readonly node: Node;
}

/** Of several nodes, those that have the column. A lone node whose columns are not all known may have it too. */
function columnsNamed(nodes: readonly Node[], written: string): NodeColumn[] {
  const found = nodes.flatMap((node) => {
    const { columns, gap } = shapeOf(node);
    const unlisted = { name: written, key: nameKey({ name: written, quoted: false }, dialectOfProject(node.project)) };
    const column = columnNamed(columns, written) ?? (gap && nodes.length === 1 ? unlisted : undefined);
    return column ? [{ ...column, node }] : [];
  });
  if (found.length > 0) return found;
  const names = nodes.flatMap((node) => shapeOf(node).columns.map(({ name }) => name));
  throw new UsageError(`Nothing selected has a column ${written}.${suggestion(written, names)}`);
}

/** The column's trail back to the sources, and the columns that are made of it. */
export function columnDrawing(selected: readonly Node[], written: string): Drawing {
  const nodes = new Map<string, DrawnNode>();
  const edges = new Map<string, DrawnEdge>();
  const addEdge = (edge: DrawnEdge): unknown => edges.set(`${edge.from}\n${edge.to}`, edge);

  function add(table: Table, { name, key }: ColumnName, gaps: readonly string[] = []): string {
    const { node } = table;
    const id = `${tableId(table)}.${key}`;
    if (!nodes.has(id) || gaps.length > 0) {
      const file = node && shownPath(node.path);
      nodes.set(id, { id, name: `${node ? nameOf(node) : table.name}.${name}`, kind: 'column', file, gaps });
    }
    return id;
  }

  function addStep(table: Table, column: ColumnName, { links, gaps }: Lineage): string {
    const to = add(table, column, gaps);
    for (const link of links) addEdge({ from: add(link.table, link), to, how: link.how, certain: link.certain });
    return to;
  }

  const starts = columnsNamed(selected, written);
  const focus = starts.map((start) => {
    const id = addStep(tableOf(start.node), start, lineageOf(start.node, start.key));
    for (const step of trailOf(start.node, start.key).steps) addStep(step.of.table, step.of, step);
    return id;
  });

  // A Map's iterator also visits what is added meanwhile.
  const downstream = new Map(starts.map((start) => [add(tableOf(start.node), start), start]));
  for (const [from, { node, key }] of downstream) {
    for (const reader of readersOf(node, key, childrenOf(node))) {
      for (const column of reader.columns) {
        const to = add(tableOf(reader.node), column);
        addEdge({ from, to, how: column.how, certain: true });
        if (!downstream.has(to)) downstream.set(to, { ...column, node: reader.node });
      }
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()], focus };
}

const tableOf = (node: Node): Table => ({ name: node.name, node, isThis: false });
