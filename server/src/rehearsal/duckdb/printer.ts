import type { Dialect } from '../../dialects/dialect';
import type { Column } from '../../semantic/column';
import type { Call, Expr } from '../../semantic/expr';
import type { Query, Scan, Source } from '../../semantic/relation';
import type { SqlType } from '../../semantic/types/type';
import type { Printed } from './values';

/** Rows whose columns are named by position: `c0`, `c1` and so on. */
export interface PrintedRows {
  /** A query, or the name of a table. */
  readonly sql: string;
  readonly types: readonly SqlType[];
  /** Where `sql` gives only some rows of a table, each with its `rowid`: the name of that table. */
  readonly wholeTable?: string;
}

export const columnAt = (index: number): string => `c${index}`;

/** What the SQL reads from outside itself. */
export interface Surroundings {
  readonly dialect: Dialect;
  /** The name or the bracketed query that stands for a table, with its columns in the order of the scan's. */
  tableOf(scan: Scan, printer: Printer): PrintedRows;
  /** Anything to print in place of an expression, such as the value of a parameter. */
  replacementOf?(expr: Expr, printer: Printer): Printed | undefined;
  /** Is told of each expression that has no exact translation, by the name of its function. */
  noteStandIn(value: Expr | Column, name: string): void;
  /** ClickHouse's `join_use_nulls` is on. */
  readonly joinsGiveNulls?: boolean;
  /** The SQL of a number that takes the place of a division by zero. Without it, such a quotient is NULL. */
  readonly zeroStandIn?: string | undefined;
  /** Present where the rows are real, so that a value must be the engine's own or none. It needs `EXACT_MACROS`. */
  readonly exact?: Exactness | undefined;
}

/** What an engine leaves open. A result counts only if it is the same either way. */
export interface Exactness {
  /** Rows that an order does not tell apart come last first. */
  readonly reversesTies: boolean;
  /** Each number puts those rows in another order. */
  readonly tieSeed: number;
  /** The query stops where a window has three tied rows, since two orders do not then put each of them first. */
  readonly stopsAtLongTies: boolean;
  /** A value that may not be the engine's does not stop the query. */
  readonly ignoresGuards?: boolean;
  /** A quotient of decimals keeps as few digits as the engine may, and not as many. */
  readonly keepsFewestDigits: boolean;
  /** Texts are put in order as in a dictionary, and not by code point. */
  readonly sortsByLanguage?: boolean;
}

/** A value where it is compared with others for its order. */
export const collated = ({ surroundings }: Printer, sql: string, { family }: SqlType): string =>
  surroundings.exact?.sortsByLanguage && family === 'text' ? `((${sql}) collate en_us)` : sql;

export const tieDirectionOf = ({ surroundings }: Printer): string => (surroundings.exact?.reversesTies ? ' desc' : '');

/** An entry of FROM as it was printed. */
export interface PrintedSource {
  readonly alias: string;
  /** Undefined for a column that it does not have. */
  columnOf(column: Column): Printed | undefined;
}

/**
 * The state of printing one statement. No name from the project's SQL is ever printed, and its strings are quoted, so
 * that SQL can call no function but those of the catalogue, and can name no file.
 */
export class Printer {
  readonly sources = new Map<Source, PrintedSource>();
  /** Lambda parameters, aliases, and the columns of a result that is being sorted. */
  readonly columns = new Map<Column, Printed>();
  /** With real rows, a call may be tried in several ways. Its arguments are printed once. */
  readonly exprs = new Map<Expr, Printed>();
  /** Every CTE is lifted to the top of the statement, after those that it reads. */
  readonly ctes = new Map<Query, PrintedRows>();
  /** The calls of functions that are not in the catalogue, and that must be aggregates. */
  readonly unknownAggregates = new Set<Call>();
  /** The calls that stand in a FROM. */
  readonly tableFunctions = new Set<Expr>();
  /** Orders the rows of the select that is being printed by all their values. Absent where they are grouped. */
  tieBreaker: string | undefined;
  private readonly definitions: string[] = [];
  private names = 0;

  constructor(public surroundings: Surroundings) {}

  newName(prefix: string): string {
    return `${prefix}${++this.names}`;
  }

  define(name: string, { sql, types }: PrintedRows): PrintedRows {
    this.definitions.push(`${name} as (${sql})`);
    return { sql: name, types };
  }

  /** The statement, after the CTEs that it needs. */
  finish(statement: string): string {
    return this.definitions.length === 0 ? statement : `with recursive ${this.definitions.join(',\n')}\n${statement}`;
  }
}
