// Statements with their names resolved. Procedural code keeps its nesting.
import type { Span } from '../base/source-file';
import type * as Syntax from '../sql/statement-tree';
import type { WrittenName } from './column';
import type { Columns } from './columns';
import type { Expr } from './expr';
import type { Query, Relation, Scan, Source } from './relation';
import type { Schema } from './schema';
import type { Table } from './table';
import type { SqlType } from './types/type';

export type Statement =
  | Select
  | Insert
  | Update
  | Delete
  | Merge
  | Copy
  | Create
  | Alter
  | Drop
  | Truncate
  | Rename
  | Transaction
  | Block
  | Loop
  | Branch
  | Routine
  | Assignment
  | Command
  | OpaqueStatement;

/** A table where a statement names it. */
export interface TableRef extends Span {
  readonly table: Table;
}

/** ClickHouse's `SETTINGS name = value`, anywhere in a statement. */
export interface Setting {
  readonly name: string;
  readonly value: Expr;
}

interface Reading extends Span {
  /** The inserts, updates and deletes in its CTEs, which run with it. */
  readonly changes: readonly Statement[];
  readonly settings: readonly Setting[];
}

export interface Select extends Reading {
  readonly kind: 'select';
  readonly rows: Query;
  /** A new table, or variables. */
  readonly into: readonly TableRef[];
}

interface Change extends Reading {
  /** Under the names of the target's columns. One that a merge both updates and inserts is here twice. */
  readonly written: Columns;
  /** `RETURNING` or `OUTPUT`. */
  readonly returning: readonly Expr[];
  /** Where T-SQL's `OUTPUT … INTO` stores those rows. */
  readonly output: TableRef | undefined;
  /** A placeholder or unread SQL stands where a clause could. */
  readonly hasUnread: boolean;
  /** It starts with `WITH`. */
  readonly hasCtes: boolean;
}

/** `column = value` in a SET, or one column of a merge's insert. */
export interface ColumnValue extends WrittenName {
  readonly value: Expr;
}

export interface Insert extends Change {
  readonly kind: 'insert';
  readonly mode: Syntax.Insert['mode'];
  readonly target: Scan;
  /** Empty where it goes by position. */
  readonly columns: readonly WrittenName[];
  /** `PARTITION (day = '…', hour)`, or the condition of `REPLACE WHERE`. */
  readonly partition: readonly Expr[];
  /** Absent for `DEFAULT VALUES`, and for data in another format. */
  readonly rows: Query | undefined;
  readonly conflict: Conflict | undefined;
}

/** `ON CONFLICT` or `ON DUPLICATE KEY`. With no assignments, it does nothing. */
export interface Conflict {
  readonly keys: readonly Expr[];
  /** The row that could not be inserted. */
  readonly excluded: Scan;
  readonly assignments: readonly ColumnValue[];
  readonly condition: Expr | undefined;
}

interface RowChange extends Change {
  readonly target: Source;
  /** The target, joined with the statement's other sources and filtered by its WHERE. */
  readonly rows: Relation;
  /** Written as ClickHouse's `ALTER TABLE … UPDATE` or `DELETE`. */
  readonly isMutation: boolean;
}

export interface Update extends RowChange {
  readonly kind: 'update';
  readonly assignments: readonly ColumnValue[];
}

export interface Delete extends RowChange {
  readonly kind: 'delete';
}

export interface Merge extends Change {
  readonly kind: 'merge';
  readonly target: Source;
  readonly rows: Relation;
  readonly condition: Expr | undefined;
  readonly clauses: readonly MergeClause[];
}

export interface MergeClause extends Span, Pick<Syntax.MergeClause, 'when' | 'action'> {
  readonly condition: Expr | undefined;
  /** An insert by position has nameless ones. `UPDATE SET *`, `INSERT *` and `INSERT ROW` have none. */
  readonly assignments: readonly ColumnValue[];
}

/** Between a table and files. */
export interface Copy extends Span {
  readonly kind: 'copy';
  readonly into: TableRef | undefined;
  readonly from: Scan | Query | undefined;
  readonly overwrites: boolean;
}

export interface Create
  extends Reading, Pick<Syntax.Create, 'object' | 'orReplace' | 'ifNotExists' | 'temporary' | 'modifiers'> {
  readonly kind: 'create';
  /** For an index, the table that it is on. */
  readonly target: TableRef;
  readonly columns: readonly ColumnDefinition[];
  readonly options: readonly TableOption[];
  readonly like: TableRef | undefined;
  readonly clone: TableRef | undefined;
  /** The table that a ClickHouse materialized view writes to. */
  readonly to: TableRef | undefined;
  readonly rows: Query | undefined;
  /** The query's columns, under the names that the table gives them. */
  readonly written: Columns;
  /** The columns that it declares, selects or copies. Absent for an index. */
  readonly schema: Schema | undefined;
}

export interface ColumnDefinition
  extends WrittenName, Pick<Syntax.ColumnDefinition, 'notNull' | 'unique' | 'identity'> {
  readonly type: SqlType | undefined;
  /** Its default, or what computes it. */
  readonly value: Expr | undefined;
}

/** A constraint or a storage clause, such as `primary key` or `partition by`. */
export interface TableOption extends Span {
  readonly name: string;
  readonly values: readonly Expr[];
}

export interface Alter extends Span {
  readonly kind: 'alter';
  readonly target: TableRef;
  readonly actions: readonly AlterAction[];
}

export interface AlterAction extends Span, Pick<Syntax.AlterAction, 'action'> {
  readonly columns: readonly ColumnDefinition[];
  readonly options: readonly TableOption[];
  readonly other: TableRef | undefined;
}

export interface Drop extends Omit<Syntax.Drop, 'tables'> {
  readonly tables: readonly TableRef[];
}

export interface Truncate extends Omit<Syntax.Truncate, 'tables'> {
  readonly tables: readonly TableRef[];
}

export interface Rename extends Omit<Syntax.Rename, 'pairs'> {
  readonly pairs: readonly { readonly from: TableRef; readonly to: TableRef }[];
}

export type Transaction = Syntax.Transaction;

export interface Block extends Span {
  readonly kind: 'block';
  readonly body: readonly Statement[];
  /** What runs after an error. */
  readonly handlers: readonly Statement[];
}

export interface Loop extends Span {
  readonly kind: 'loop';
  readonly variable: WrittenName | undefined;
  /** Its condition, or the query, cursor or range that it runs over. */
  readonly over: Expr | undefined;
  readonly body: readonly Statement[];
}

/** `IF` or `CASE`. An arm with no condition is the `ELSE`. */
export interface Branch extends Span {
  readonly kind: 'branch';
  readonly arms: readonly { readonly condition: Expr | undefined; readonly body: readonly Statement[] }[];
}

export interface Routine extends Span, Pick<Syntax.Routine, 'object'> {
  readonly kind: 'routine';
  /** Dotted, in lower case. */
  readonly name: string;
  readonly parameters: readonly WrittenName[];
  /** The table that a trigger is on. */
  readonly on: TableRef | undefined;
  readonly body: readonly Statement[];
}

/** Of a variable or a setting. A declaration is one too, and so is a cursor with its query. */
export interface Assignment extends Span {
  readonly kind: 'assignment';
  /** In lower case, as written. */
  readonly name: string;
  readonly value: Expr | undefined;
}

export interface Command extends Span, Pick<Syntax.Command, 'verb'> {
  readonly kind: 'command';
  readonly tables: readonly TableRef[];
  readonly operands: readonly Expr[];
}

export interface OpaqueStatement extends Span {
  readonly kind: 'opaque';
  readonly isPlaceholder: boolean;
}
