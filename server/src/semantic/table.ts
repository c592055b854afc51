import { once } from '../base/query';
import type { Node, Script } from '../project/handles';
import { dottedName } from '../sql/names';
import type { TableName } from '../sql/tree';
import { ordinalsOf } from './scripts/work-tables';
import type { Sql } from './sql';

/** What a table's name in SQL stands for. */
export interface Table {
  /** Dotted, in lower case and without quotes. */
  readonly name: string;
  /** The node that `ref`, `source` or `this` gave. Absent in a script, and for a name that is written out. */
  readonly node: Node | undefined;
  /** The model's own table. */
  readonly isThis: boolean;
  /** The script that names it, since a temporary table means something only there. */
  readonly script?: Script | undefined;
  /** Tells a script's later temporary table from an earlier one of the same name. */
  readonly ordinal?: string | undefined;
}

const withoutDatabase = (name: string): string => name.split('.').slice(-2).join('.');

const plain = (text: string): string => text.replace(/["`[\]]/g, '').toLowerCase();

const nodesByName = once((sql: Sql) => new Map(sql.relations.map(({ node, text }) => [plain(text), node])));

/** By schema and table. A project may override `ref` or `source` to print a relation in another database, or in none. */
const usesInAnyDatabase = once(
  (sql: Sql) => new Map(sql.relations.map((use) => [withoutDatabase(plain(use.text)), use])),
);

function nodeNamed(sql: Sql, name: string): Node | undefined {
  const exact = nodesByName(sql).get(name);
  const use = exact ? undefined : usesInAnyDatabase(sql).get(withoutDatabase(name));
  // Where the relation is also printed in full, a namesake in another database is another table.
  return use && (name === withoutDatabase(name) || !sql.sql.includes(use.text)) ? use.node : exact;
}

/** The name must not be a CTE's: `scopesOf` tells the two apart. */
export function tableNamed(sql: Sql, written: TableName): Table {
  const name = dottedName(written.parts).toLowerCase();
  const node = nodeNamed(sql, name);
  const ordinal = sql.script && ordinalsOf(sql).get(written);
  return { name, node, isThis: node !== undefined && node === sql.node, script: sql.script, ordinal };
}

/** Equal for the same table in the working copy and in the baseline. */
export const tableId = (table: Table): string => table.node?.id ?? `table.${table.name}${table.ordinal ?? ''}`;

/** Two nodes are told apart by what they are. Otherwise `orders` may be `sales.orders`, but `archive.orders` is not. */
export function mayBeSameTable(a: Table, b: Table): boolean {
  if (a.node && b.node) return a.node === b.node;
  return a.name === b.name || a.name.endsWith(`.${b.name}`) || b.name.endsWith(`.${a.name}`);
}
