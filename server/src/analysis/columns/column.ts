// What a name can be bound to. Columns point at each other, and at expressions, within one piece of SQL.
import type { Expression, Identifier, SelectItem, SetOperation } from '../../sql/tree';
import type { Table } from '../../semantic/table';
import type { Input, Scope } from './scopes';

export type Column = Selected | Passed | Merged | Stored | Generated | Unresolved;

export interface ColumnName {
  /** As written. Empty where the engine makes one up. */
  readonly name: string;
  /** From `nameKey`. */
  readonly key: string;
}

interface Written extends ColumnName {
  /** Where this SQL gives the column its name. */
  readonly identifier?: Identifier | undefined;
}

/** An item of a select list, a cell of VALUES, or the value in a SET. */
export interface Selected extends Written {
  readonly kind: 'selected';
  readonly expression: Expression;
  readonly item?: SelectItem;
  readonly scope?: Scope;
}

/** Another column unchanged: let through by a star, or renamed by a list of names. */
export interface Passed extends Written {
  readonly kind: 'passed';
  readonly column: Column;
  /** Where a star took it from, and the scope of that star. */
  readonly input?: Input | undefined;
  readonly scope?: Scope | undefined;
}

/** Takes its value from any one of several: the arms of a union, the rows of VALUES, both sides of a full join. */
interface Merged extends Written {
  readonly kind: 'merged';
  readonly by: 'union' | 'values' | 'full join' | 'unpivot';
  readonly columns: readonly Column[];
  readonly operation?: SetOperation;
}

/** A column of a relation. Where the relation's columns are not all known, the SQL is trusted to name a real one. */
export interface Stored extends Written {
  readonly kind: 'stored';
  readonly table: Table;
  /** What a script's DDL says of it. */
  readonly dataType?: string | undefined;
  readonly notNull?: boolean;
}

/** Made from expressions by something other than a select list. */
interface Generated extends Written {
  readonly kind: 'generated';
  /** `element` is what an unnest or a table function gives, `variable` is a script's, and `row` is a whole row. */
  readonly by: 'element' | 'position' | 'pivot' | 'lambda' | 'variable' | 'row';
  readonly from: readonly Expression[];
  readonly columns?: readonly Column[];
}

interface Unresolved extends Written {
  readonly kind: 'unresolved';
  /** `missing` is certain: everything in view has known columns, and none has this name. */
  readonly cause: 'missing' | 'ambiguous' | 'unread';
  /** A sentence for the user. */
  readonly reason: string;
  /** What it may be. */
  readonly candidates: readonly Column[];
}

/** The columns of a query or of a table. */
export interface Columns {
  /** Those that are known, in order. */
  readonly list: readonly Column[];
  /** Present when there may be more. */
  readonly gap: Gap | undefined;
}

export interface Gap {
  /** A sentence for the user. */
  readonly reason: string;
  /** How many columns of the list are certain of their position. */
  readonly after: number;
  /** Every column is listed, and only their names are not known. */
  readonly namesOnly?: boolean;
  /** What a name that is not in the list is, supposing that it is a column here. */
  readonly suppose: (name: ColumnName) => Column | undefined;
}

/** What a column reference means. */
export interface Binding {
  readonly column: Column;
  /** The entry of FROM that has it. Absent for an alias, a lambda's parameter and what is unresolved. */
  readonly input?: Input | undefined;
  /** The part of the reference that names the column. Those before it name the table, and those after it are fields. */
  readonly part: number;
  /** For a name that a subquery's table is only supposed to have: the columns of outer queries that it may be. */
  readonly rivals?: readonly Column[];
}

export const NAMELESS: ColumnName = { name: '', key: '' };

export const unresolved = (
  { name, key }: ColumnName,
  cause: Unresolved['cause'],
  reason: string,
  candidates: readonly Column[] = [],
): Unresolved => ({ kind: 'unresolved', name, key, cause, reason, candidates });

export const unknownColumns = (reason: string): Columns => ({
  list: [],
  gap: { reason, after: 0, suppose: (name) => unresolved(name, 'unread', reason) },
});

/** The column at a position, where that is certain. */
export const columnAt = ({ list, gap }: Columns, index: number): Column | undefined =>
  gap && index >= gap.after ? undefined : list[index];

/** For columns that engines put in different orders. */
export const inUnknownOrder = ({ list, gap }: Columns, reason: string): Columns => ({
  list,
  gap: { ...(gap ?? { reason, suppose: () => undefined }), after: 0 },
});
