// What reads a column downstream.
import { once, query } from '../../base/query';
import type { Node } from '../../project/handles';
import type { ColumnReference } from '../../sql/tree';
import { hasSql } from '../../semantic/sql';
import { bindingOf } from './binding';
import type { Column, Stored } from './column';
import type { Derivation } from './lineage';
import { namesOf, type Names } from './names';
import { shapeOf } from './shape';
import { lineageOf, runsOf } from './trail';

/** A reference that names a column of a table, directly or through stars and unions. */
interface Read {
  readonly reference: ColumnReference;
  readonly column: Stored;
  /** False where it is one of several candidates. */
  readonly certain: boolean;
}

/** In any clause, in written order. A column that only a star lets through is not read by name, and is not here. */
const readsIn = once((names: Names): readonly Read[] =>
  [...names.scopes.views.keys()].flatMap((reference) =>
    reference.kind === 'column'
      ? storedBehind(bindingOf(names, reference).column).map((found) => ({ reference, ...found }))
      : [],
  ),
);

function storedBehind(start: Column): Omit<Read, 'reference'>[] {
  const found = [];
  const reached = new Map([[start, true]]);
  for (const [column, certain] of reached) {
    if (column.kind === 'stored') found.push({ column, certain });
    else if (column.kind === 'passed' && column.key === column.column.key) reached.set(column.column, certain);
    else if (column.kind === 'merged') for (const each of column.columns) reached.set(each, certain);
    else if (column.kind === 'unresolved') for (const each of column.candidates) reached.set(each, false);
  }
  return found;
}

/** By parent, the keys of the columns that either run names. */
const keysReadBy = query((node: Node) => {
  const keys = new Map<Node | undefined, Set<string>>();
  for (const { column, certain } of runsOf(node).flatMap((run) => readsIn(namesOf(node, run)))) {
    if (certain) keys.set(column.table.node, (keys.get(column.table.node) ?? new Set<string>()).add(column.key));
  }
  return keys;
});

interface Reader {
  readonly node: Node;
  /** Its columns that are made of the one asked about. Empty where it only filters, joins or groups by it. */
  readonly columns: readonly { readonly name: string; readonly key: string; readonly how: Derivation }[];
}

/** Those of `children` that use the column, by name or through a star. Generic tests are left out. */
export function readersOf(node: Node, key: string, children: readonly Node[]): Reader[] {
  return children.filter(hasSql).flatMap((child) => {
    const { columns: listed, gap } = shapeOf(child);
    const unlisted = gap && !listed.some((column) => column.key === key) ? [{ name: key, key }] : [];
    const columns = [...listed, ...unlisted].flatMap((column) => {
      const link = lineageOf(child, column.key).links.find((each) => each.table.node === node && each.key === key);
      return link?.certain ? [{ ...column, how: link.how }] : [];
    });
    return columns.length > 0 || keysReadBy(child).get(node)?.has(key) ? [{ node: child, columns }] : [];
  });
}
