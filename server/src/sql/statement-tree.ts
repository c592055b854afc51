// The syntax tree of statements. A statement's span leaves out its semicolon.
import type { Span } from '../base/source-file';
import type {
  Cte,
  DataType,
  Expression,
  Identifier,
  Named,
  Opaque,
  Placeholder,
  Query,
  SelectItem,
  Source,
  TableName,
} from './tree';

export type Statement =
  | Query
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
  | Placeholder
  | Opaque;

/** What the four statements that change rows share. */
interface Change extends Span {
  readonly recursive: boolean;
  readonly ctes: readonly Cte[];
  /** `RETURNING` or `OUTPUT`. */
  readonly returning: readonly SelectItem[];
  /** Where T-SQL's `OUTPUT … INTO` stores those rows. */
  readonly outputTable: TableName | undefined;
  /** Placeholders and opaque pieces that stand where a clause could. */
  readonly unread: readonly (Placeholder | Opaque)[];
}

export interface Insert extends Change {
  readonly kind: 'insert';
  /** `replace` is `REPLACE INTO`, `UPSERT INTO` or `INSERT OR REPLACE`. */
  readonly mode: 'append' | 'overwrite' | 'replace' | 'ignore';
  readonly table: TableName;
  readonly columns: readonly Identifier[];
  /** `PARTITION (day = '…', hour)`, or the condition of `REPLACE WHERE`. */
  readonly partition: readonly Expression[];
  /** `VALUES` is a query's body too. Absent for `DEFAULT VALUES`, and for data in another format. */
  readonly query: Query | undefined;
  /** `ON CONFLICT` or `ON DUPLICATE KEY`. With no assignments, it does nothing. */
  readonly conflict: Conflict | undefined;
  readonly settings: readonly Named[];
}

export interface Conflict {
  readonly keys: readonly Expression[];
  readonly assignments: readonly Assignment[];
  readonly where: Expression | undefined;
}

/** Of a column in `SET`, or of a variable or setting. A declaration is one too, and so is a cursor with its query. */
export interface Assignment extends Span {
  readonly kind: 'assignment';
  readonly target: Expression;
  readonly value: Expression | undefined;
}

interface RowChange extends Change {
  /** Where the statement names an alias from its FROM clause, this is that source, and `from` holds the others. */
  readonly target: Source;
  /** `FROM` or `USING`. */
  readonly from: readonly Source[];
  readonly where: Expression | undefined;
  /** Written as ClickHouse's `ALTER TABLE … UPDATE` or `DELETE`. */
  readonly mutation: boolean;
}

export interface Update extends RowChange {
  readonly kind: 'update';
  readonly assignments: readonly Assignment[];
}

export interface Delete extends RowChange {
  readonly kind: 'delete';
}

export interface Merge extends Change {
  readonly kind: 'merge';
  readonly target: Source;
  readonly from: readonly Source[];
  readonly on: Expression | undefined;
  readonly clauses: readonly MergeClause[];
}

export interface MergeClause extends Span {
  readonly kind: 'merge-clause';
  readonly when: 'matched' | 'not matched' | 'not matched by source';
  readonly condition: Expression | undefined;
  readonly action: 'update' | 'insert' | 'delete' | 'nothing';
  readonly assignments: readonly Assignment[];
  /** Of an insert. `INSERT *` and `INSERT ROW` have neither columns nor values. */
  readonly columns: readonly Identifier[];
  readonly values: readonly Expression[];
}

/** Between a table and files: `COPY`, `LOAD DATA`, `BULK INSERT`, `UNLOAD`, `EXPORT DATA`. */
export interface Copy extends Span {
  readonly kind: 'copy';
  readonly into: TableName | undefined;
  readonly from: TableName | Query | undefined;
  readonly overwrite: boolean;
}

export interface Create extends Span {
  readonly kind: 'create';
  readonly object: 'table' | 'view' | 'materialized view' | 'index';
  /** For an index, the table that it is on. */
  readonly table: TableName;
  readonly orReplace: boolean;
  readonly ifNotExists: boolean;
  /** Also `#name`, and a table variable. */
  readonly temporary: boolean;
  /** The other words before the object's kind, in lower case: `external`, `hybrid`, `unique`, `clustered`, `columnstore`. */
  readonly modifiers: readonly string[];
  readonly columns: readonly ColumnDefinition[];
  readonly options: readonly TableOption[];
  /** `LIKE other`, or ClickHouse's `AS other`. */
  readonly like: TableName | undefined;
  /** `CLONE other` or `COPY other`, which bring the rows too. */
  readonly clone: TableName | undefined;
  /** The table that a ClickHouse materialized view writes `TO`. */
  readonly to: TableName | undefined;
  readonly query: Query | undefined;
}

export interface ColumnDefinition extends Span {
  readonly kind: 'column-definition';
  readonly name: Identifier;
  readonly type: DataType | undefined;
  readonly notNull: boolean;
  /** `PRIMARY KEY` or `UNIQUE`, on this column alone. */
  readonly unique: boolean;
  /** An identity or auto-increment column. */
  readonly identity: boolean;
  /** Its default, or what computes it. */
  readonly value: Expression | undefined;
}

/** A constraint or a storage clause. */
export interface TableOption extends Span {
  readonly kind: 'option';
  /**
   * In lower case: `primary key`, `unique`, `engine`, `using`, `stored as`, `partition by`, `order by`, `cluster by`,
   * `clustered columnstore`, `settings`, … A list in brackets is spread into `values`.
   */
  readonly name: string;
  readonly values: readonly Expression[];
}

export interface Alter extends Span {
  readonly kind: 'alter';
  readonly table: TableName;
  readonly actions: readonly AlterAction[];
}

export interface AlterAction extends Span {
  readonly kind: 'alter-action';
  /** `definition` is any other change, which moves no rows. */
  readonly action:
    | 'add column'
    | 'drop column'
    | 'rename column'
    | 'add constraint'
    | 'add partition'
    | 'drop partition'
    | 'truncate partition'
    | 'detach partition'
    | 'attach partition'
    | 'replace partition'
    | 'exchange partition'
    | 'move partition'
    | 'append'
    | 'definition';
  /** The column that is added or dropped, or the old name and then the new. */
  readonly columns: readonly ColumnDefinition[];
  readonly options: readonly TableOption[];
  /** The table that the rows come from or, for `move partition` (also `SWITCH`) and `detach partition`, go to. */
  readonly other: TableName | undefined;
}

export interface Drop extends Span {
  readonly kind: 'drop';
  readonly object: 'table' | 'view' | 'materialized view';
  readonly tables: readonly TableName[];
  readonly ifExists: boolean;
  /** Written as `DROP TEMPORARY TABLE`. */
  readonly temporary: boolean;
}

export interface Truncate extends Span {
  readonly kind: 'truncate';
  readonly tables: readonly TableName[];
  /** Only some partitions are emptied. */
  readonly partial: boolean;
}

/** `RENAME TABLE`, `ALTER TABLE … RENAME TO`, `sp_rename`; and, as an exchange, `EXCHANGE TABLES` and `SWAP WITH`. */
export interface Rename extends Span {
  readonly kind: 'rename';
  readonly exchange: boolean;
  readonly pairs: readonly { readonly from: TableName; readonly to: TableName }[];
}

export interface Transaction extends Span {
  readonly kind: 'transaction';
  readonly action: 'begin' | 'commit' | 'rollback';
}

/** `BEGIN … END` with its declarations, `DO`, or several statements written as one. */
export interface Block extends Span {
  readonly kind: 'block';
  readonly body: readonly Statement[];
  /** What runs after an error: `EXCEPTION`, `CATCH`. */
  readonly handlers: readonly Statement[];
}

export interface Loop extends Span {
  readonly kind: 'loop';
  readonly variable: Identifier | undefined;
  /** Its condition, or the query, cursor or range that it runs over. */
  readonly over: Expression | undefined;
  readonly body: readonly Statement[];
}

/** `IF` or `CASE`. An arm with no condition is the `ELSE`. */
export interface Branch extends Span {
  readonly kind: 'branch';
  readonly arms: readonly { readonly condition: Expression | undefined; readonly body: readonly Statement[] }[];
}

export interface Routine extends Span {
  readonly kind: 'routine';
  readonly object: 'procedure' | 'function' | 'trigger' | 'package' | 'task';
  readonly name: readonly Identifier[];
  readonly parameters: readonly Identifier[];
  /** The table that a trigger is on. */
  readonly on: TableName | undefined;
  /** Empty where it is in another language. */
  readonly body: readonly Statement[];
}

/** A statement that we know to move no rows by itself, or a call of code that is elsewhere. */
export interface Command extends Span {
  readonly kind: 'command';
  /**
   * In lower case: `grant`, `use`, `create schema`, `return`, `optimize`, `refresh`, … Every engine's way to gather
   * statistics is `analyze`, to call a procedure is `call`, and to run SQL from a string is `execute`.
   */
  readonly verb: string;
  /** What it acts on, where that is a table or, for `use`, a schema. */
  readonly tables: readonly TableName[];
  readonly operands: readonly Expression[];
}
