import { once } from '../base/query';
import type { Node, Script } from '../project/handles';
import { dottedName } from '../sql/names';
import type { TableName } from '../sql/tree';
import type { Sql } from './sql-of';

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
}

const withoutDatabase = (name: string): string => name.split('.').slice(-2).join('.');

/** A project may override `ref` to print a relation without its database, so both forms are listed. */
const nodesByName = once((sql: Sql) => {
  const named = sql.relations.map(({ node, text }) => [text.replace(/["`[\]]/g, '').toLowerCase(), node] as const);
  return new Map([...named.map(([name, node]) => [withoutDatabase(name), node] as const), ...named]);
});

/** The name must not be a CTE's: `scopesOf` tells the two apart. */
export function tableNamed(sql: Sql, { parts }: TableName): Table {
  const name = dottedName(parts).toLowerCase();
  const node = nodesByName(sql).get(name);
  return { name, node, isThis: node !== undefined && node === sql.node, script: sql.script };
}

/** Equal for the same table in the working copy and in the baseline. */
export const tableId = (table: Table): string => table.node?.id ?? `table.${table.name}`;
