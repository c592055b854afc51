import type { Span } from '../../base/source-file';
import type { Dialect } from '../../dialects/dialect';
import { scopingOf } from '../../dialects/scoping';
import { nameKey } from '../../sql/names';
import type * as Syntax from '../../sql/statement-tree';
import type { ColumnReference, Identifier, TableName } from '../../sql/tree';
import { bareColumnName, type ColumnName } from '../column';
import type { Columns } from '../columns';
import type { ColumnRef } from '../expr';
import type { Cte, Project, SetOperation, Source } from '../relation';
import type { Schema } from '../schema';
import type { Sql } from '../sql';
import type { Setting, Statement } from '../statement';
import type { Table } from '../table';
import type { Scope } from './scope';

/** Tells the columns of a table. Undefined where nothing is known of them. */
export type Catalog = (table: Table) => Schema | undefined;

/** A star of a select list, and what it gives. */
export interface Star extends Span {
  readonly columns: Columns;
}

/** Is told what is in view at each column or table name. */
export type NameObserver = (lowering: Lowering, name: ColumnReference | TableName, scope: Scope | undefined) => void;

/** The working state of one pass over one piece of SQL. Nothing that the pass gives refers to it. */
export class Lowering {
  readonly dialect: Dialect;
  readonly scoping: ReturnType<typeof scopingOf>;

  readonly references: ColumnRef[] = [];
  readonly sources: Source[] = [];
  readonly projects: Project[] = [];
  readonly setOperations: SetOperation[] = [];
  readonly ctes: Cte[] = [];
  readonly stars: Star[] = [];

  /** The keys of what procedural code declares, assigns or loops over, anywhere in the script. */
  readonly variables = new Set<string>();
  /** By name, the tables that the statements so far have made. */
  readonly createdTables = new Map<string, Schema>();
  private readonly catalogued = new Map<Table, Schema | undefined>();
  readonly insertTargets = new Map<Table, { readonly schema: Schema | undefined; readonly columns: Columns }>();
  readonly statements = new Map<Syntax.Statement, Statement>();
  /** What has been met within the current statement. */
  changes: Statement[] = [];
  settings: Setting[] = [];

  constructor(
    readonly sql: Sql,
    readonly catalog: Catalog,
    readonly observe?: NameObserver,
  ) {
    this.dialect = sql.dialect;
    this.scoping = scopingOf(sql.dialect);
  }

  /** As the statements so far have left it. */
  schemaOf(table: Table): Schema | undefined {
    const created = this.createdTables.get(table.name);
    if (created) return created;
    if (!this.catalogued.has(table)) this.catalogued.set(table, this.catalog(table));
    return this.catalogued.get(table);
  }

  keyOf(identifier: Pick<Identifier, 'name' | 'quoted'>): string {
    return nameKey(identifier, this.dialect);
  }

  nameOf(identifier: Identifier): ColumnName & { readonly nameSpan: Span } {
    return { name: identifier.name, key: this.keyOf(identifier), nameSpan: identifier };
  }

  /** For a name that the engine gives, and that is written nowhere. */
  bareName(name: string): ColumnName {
    return bareColumnName(name, this.dialect);
  }

  textOf({ start, end }: Span): string {
    return this.sql.sql.slice(start, end);
  }
}

/** A value while it is being built. */
export type Draft<Value> = { -readonly [Key in keyof Value]: Value[Key] };

export const NONE: readonly never[] = [];

export const UNREAD = 'Part of the SQL is unknown, or could not be read.';
