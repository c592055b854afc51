// A table's identity.
import type { Node, Script } from '../project/handles';
import { isTemporaryName } from '../sql/names';

/** What a table's name in SQL stands for. */
export interface Table {
  /** Dotted, in lower case and without quotes. A bare name has the schema that `USE` or `search_path` chose. */
  readonly name: string;
  /** The node that `ref`, `source` or `this` gave. Absent in a script, and for a name that is written out. */
  readonly node: Node | undefined;
  /** The model's own table. */
  readonly isThis: boolean;
  /** The script that names it, since a temporary table means something only there. */
  readonly script?: Script | undefined;
  /** `#2`, `#3`… tell a script's later temporary tables from its first of the same name. */
  readonly ordinal?: string | undefined;
}

/** Enough to tell which table is meant. A result that outlives its SQL may hold just the name. */
export type TableIdentity = Pick<Table, 'name'> & Partial<Pick<Table, 'node' | 'ordinal'>>;

/** Where engines look for a table that is named without a schema. */
export const DEFAULT_SCHEMAS: ReadonlySet<string> = new Set(['public', 'dbo', 'main', 'default']);

function withoutDefaultSchema(name: string): string {
  const dot = name.indexOf('.');
  return dot > 0 && DEFAULT_SCHEMAS.has(name.slice(0, dot)) ? name.slice(dot + 1) : name;
}

/** Equal where two names are surely one table, as `dbo.orders` and `orders` are, in the working copy or the baseline. */
export const tableId = (table: TableIdentity): string =>
  table.node?.id ?? `table.${withoutDefaultSchema(table.name)}${table.ordinal ?? ''}`;

export const isSameTable = (a: TableIdentity, b: TableIdentity): boolean => tableId(a) === tableId(b);

/** Two nodes are told apart by what they are. Otherwise `orders` may be `sales.orders`, but `archive.orders` is not. */
export function mayBeSameTable(a: TableIdentity, b: TableIdentity): boolean {
  if (a.node && b.node) return a.node === b.node;
  if (a.ordinal !== b.ordinal) return false;
  return a.name === b.name || a.name.endsWith(`.${b.name}`) || b.name.endsWith(`.${a.name}`);
}

/** A name as `Table.name` has it. */
export const plainName = (written: string): string => written.replace(/["`[\]]/g, '').toLowerCase();

/** Tables that may be the same have the same last part, so an index can be keyed by it. */
export const lastPartOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

export const isTemporaryByName = ({ name }: TableIdentity): boolean => isTemporaryName(name);

/** A table variable, T-SQL's `#name`, or a table whose name is a parameter means nothing to another script. */
export const hasFixedName = (name: string): boolean => !/^[#@:&]|[{«]|\$\(/.test(lastPartOf(name));
