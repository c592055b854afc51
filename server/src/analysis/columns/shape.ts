// The names of a relation's columns. A model's readers depend on this, and not on its SQL.
import { query } from '../../base/query';
import { configOf } from '../../compile/config';
import { isMapping } from '../../compile/data';
import { isOnCycle } from '../../compile/graph';
import { catalogColumnsOf } from '../../project/catalog';
import { declarationOf, type DeclaredColumn } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { seedColumnsOf } from '../../project/seeds';
import { field, scalarOf } from '../../project/yaml/tree';
import { nameKey } from '../../sql/names';
import { ancestorsFirst } from '../../semantic/ancestors-first';
import { dialectOfProject, hasSql, sqlOf } from '../../semantic/sql';
import { assumesOutput } from './assumptions';
import type { ColumnName, Gap } from './column';
import { Names } from './names';
import { outputOf } from './results';

export interface Shape {
  /** In order. Where there is a gap, those that are known. */
  readonly columns: readonly ColumnName[];
  /** Absent when the columns are complete. */
  readonly gap: Pick<Gap, 'reason' | 'after'> | undefined;
}

const sameShape = (a: Shape, b: Shape): boolean =>
  a.gap?.reason === b.gap?.reason &&
  a.gap?.after === b.gap?.after &&
  a.columns.length === b.columns.length &&
  a.columns.every(({ name, key }, index) => name === b.columns[index]?.name && key === b.columns[index].key);

/** The table that a first run builds. Stays the same object while the names do. */
export const shapeOf: (node: Node) => Shape = query((node: Node) => {
  if (!hasSql(node)) return listedShape(node);
  if (isOnCycle(node)) return { columns: [], gap: { reason: `${node.name} depends on itself.`, after: 0 } };
  return ancestorsFirst(node, shapeOf, () => selectedShape(node));
}, sameShape);

/** By a name as a user writes it outside SQL, such as in `unique_key`: in any case, and perhaps in quotes. */
export function columnNamed<Named extends { readonly name: string }>(
  columns: readonly Named[],
  written: string,
): Named | undefined {
  const bare = written.trim().replace(/^["`[](.*)["`\]]$/s, '$1');
  const lower = bare.toLowerCase();
  return columns.find(({ name }) => name === bare) ?? columns.find(({ name }) => name.toLowerCase() === lower);
}

/** By a name written outside SQL. Where the columns are not all known, any plain name is taken on trust. */
export function columnOfNode(node: Node, written: string): ColumnName | undefined {
  const { columns, gap } = shapeOf(node);
  return (
    columnNamed(columns, written) ??
    (gap && /^[\p{L}\p{N}_$]+$/u.test(written) ? named(node, written, false) : undefined)
  );
}

/** What the node's properties say of a column. */
export const declaredColumn = (node: Node, name: string): DeclaredColumn | undefined =>
  columnNamed(declarationOf(node).columns, name);

const named = (node: Node, name: string, quoted: boolean): ColumnName => ({
  name,
  key: nameKey({ name, quoted }, dialectOfProject(node.project)),
});

function selectedShape(node: Node): Shape {
  const sql = sqlOf(node, 'first');
  const names = new Names(sql, false);
  const { list, gap } = outputOf(names);
  const columns = [...list.map(({ name, key }) => ({ name, key })), ...snapshotColumns(node)];
  if (gap) return { columns, gap: { reason: gap.reason, after: gap.after } };
  if (sql.errors.length > 0) return { columns, gap: { reason: `${node.name} does not compile.`, after: 0 } };
  if (!assumesOutput(names)) return { columns, gap: undefined };
  return { columns, gap: { reason: `The SQL of ${node.name} depends on something that is unknown.`, after: 0 } };
}

const SNAPSHOT_COLUMNS = ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to'];

/** Those that dbt adds to a snapshot's query. */
export function snapshotColumns(node: Node): ColumnName[] {
  if (node.kind !== 'snapshot') return [];
  const config = configOf(node);
  const renames = config.get('snapshot_meta_column_names');
  return [...SNAPSHOT_COLUMNS, ...(config.get('hard_deletes') === 'new_record' ? ['dbt_is_deleted'] : [])].map(
    (name) => {
      const rename = isMapping(renames) ? renames.get(name) : undefined;
      return named(node, typeof rename === 'string' ? rename : name, false);
    },
  );
}

function listedShape(node: Node): Shape {
  const header = node.kind === 'seed' ? seedColumnsOf(node) : undefined;
  if (header) {
    // dbt quotes a seed's names unless told not to. Snowflake's adapter has the opposite default.
    const quoted = configOf(node).get('quote_columns') ?? dialectOfProject(node.project).syntax.nameCase !== 'upper';
    return { columns: header.map(({ name }) => named(node, name, quoted === true)), gap: undefined };
  }
  const catalog = catalogColumnsOf(node);
  if (catalog) return { columns: catalog.map(({ name }) => named(node, name, true)), gap: undefined };
  // Properties document some columns, and never promise that there are no others. `a.b` is a field of a struct.
  const columns = declarationOf(node)
    .columns.filter(({ name }) => !name.includes('.'))
    .map(({ name, properties }) => named(node, name, scalarOf(field(properties, 'quote')) === true));
  return { columns, gap: { reason: `Only the warehouse knows all the columns of ${node.name}.`, after: 0 } };
}
