// What reads a column downstream.
import { query } from '../../base/query';
import type { Node } from '../../project/handles';
import type { Column, ColumnName, Stored } from '../../semantic/column';
import { loweredOf } from '../../semantic/lowered';
import { runsOf } from '../../semantic/runs';
import { schemaOf } from '../../semantic/schema';
import { hasSql } from '../../semantic/sql';
import { linkId, type Derivation } from './links';
import { lineageOf } from './trail';

/** The columns of tables that these stand for under the same name, directly or through stars and unions. */
function storedBehind(columns: readonly Column[]): Stored[] {
  const reached = new Set(columns);
  for (const column of reached) {
    if (column.kind === 'passed' && column.key === column.column.key) reached.add(column.column);
    if (column.kind === 'merged') for (const each of column.columns) reached.add(each);
  }
  return [...reached].filter((column) => column.kind === 'stored');
}

/** The `linkId` of each column that either run names, in any clause. One that only a star lets through is not named. */
const columnsNamedBy = query((node: Node): ReadonlySet<string> => {
  const references = runsOf(node).flatMap((run) => loweredOf(node, run).references);
  return new Set(storedBehind(references.map(({ column }) => column)).map(linkId));
});

interface Reader {
  readonly node: Node;
  /** Its columns that are made of the one asked about. Empty where it only filters, joins or groups by it. */
  readonly columns: readonly (ColumnName & { readonly how: Derivation })[];
}

/** Those of `children` that use the column, by name or through a star. Generic tests are left out. */
export function readersOfColumn(node: Node, key: string, children: readonly Node[]): Reader[] {
  const id = linkId({ table: { name: node.name, node }, key });
  return children.filter(hasSql).flatMap((child) => {
    const { columns: listed, gap } = schemaOf(child);
    const unlisted = gap && !listed.some((column) => column.key === key) ? [{ name: key, key }] : [];
    const columns = [...listed, ...unlisted].flatMap((column) => {
      const link = lineageOf(child, column.key).links.find((each) => each.table.node === node && each.key === key);
      return link?.certain ? [{ name: column.name, key: column.key, how: link.how }] : [];
    });
    return columns.length > 0 || columnsNamedBy(child).has(id) ? [{ node: child, columns }] : [];
  });
}
