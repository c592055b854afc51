// Prints the statements that change rows. Their targets are tables whose columns are named by position.
import { valueTraitsOf } from '../../dialects/value-traits';
import type { ColumnName } from '../../semantic/column';
import type { Expr } from '../../semantic/expr';
import type { Project, Query, Relation, Scan, Source } from '../../semantic/relation';
import type { ColumnValue, Delete, Merge, MergeClause, Update } from '../../semantic/statement';
import { BOOLEAN, type SqlType } from '../../semantic/types/type';
import { NotRun, unsupported } from '../not-run';
import { printAs, printColumn, printCondition } from './expression';
import { printFrom, printSource } from './from';
import { columnAt, Printer, type PrintedRows, type Surroundings } from './printer';
import { printQuery } from './query';
import { converted } from './values';

/** One DuckDB statement. */
export interface PrintedStatement {
  readonly sql: string;
  /** Set on a query that finds the rows for which the engine would stop with this error. */
  readonly error?: string;
}

export const SECOND_MATCH = 'the merge matches a stored row with two new ones';

export function printRows(surroundings: Surroundings, query: Query): PrintedRows {
  const printer = new Printer(surroundings);
  const { sql, types } = printQuery(printer, query);
  return { sql: printer.finish(query.kind === 'project' ? sql : `select * from (${sql})`), types };
}

interface Target extends PrintedRows {
  readonly scan: Scan;
  /** `table as alias`. */
  readonly entry: string;
  readonly alias: string;
}

function enterTarget(printer: Printer, source: Source): Target {
  if (source.kind !== 'scan') throw unsupported('A change through a subquery');
  const entry = printSource(printer, source);
  return {
    ...printer.surroundings.tableOf(source, printer),
    scan: source,
    entry,
    alias: printer.sources.get(source)?.alias ?? '',
  };
}

function positionIn({ scan, types }: Target, { name, key }: ColumnName): { position: number; type: SqlType } {
  const position = scan.columns.list.findIndex((column) => column.key === key);
  const type = types[position];
  if (!type) throw new NotRun('invalid-sql', `${scan.table.name} has no column ${name}.`, 'Correct the name.');
  return { position, type };
}

/** The FROM and WHERE that find the stored rows which a change applies to. */
function printFound(printer: Printer, rows: Relation): string {
  return rows.kind === 'filter'
    ? `from ${printFrom(printer, rows.input)} where ${printCondition(printer, rows.condition)}`
    : `from ${printFrom(printer, rows)}`;
}

function targetAmong(printer: Printer, source: Source): Target {
  const alias = printer.sources.get(source)?.alias;
  if (source.kind !== 'scan' || alias === undefined) throw unsupported('A change through a subquery');
  const table = printer.surroundings.tableOf(source, printer);
  const sql = table.wholeTable ?? table.sql;
  return { sql, types: table.types, scan: source, entry: sql, alias };
}

/** For the RETURNING of an update or a delete, which gives a stored row once however many others it is joined to. */
export function printOncePerRow(surroundings: Surroundings, { input, columns }: Project, target: Source): PrintedRows {
  const printer = new Printer(surroundings);
  const found = printFound(printer, input);
  const { alias } = targetAmong(printer, target);
  const cells = columns.list.map((column) => printColumn(printer, column));
  const items = cells.map(({ sql }, index) => `${sql} as ${columnAt(index)}`).join(', ');
  return {
    sql: printer.finish(`select distinct on (${alias}.rowid) ${items} ${found}`),
    types: cells.map(({ type }) => type),
  };
}

export function printDelete(surroundings: Surroundings, { target, rows }: Delete): PrintedStatement[] {
  const printer = new Printer(surroundings);
  const found = printFound(printer, rows);
  const { sql, alias } = targetAmong(printer, target);
  return [{ sql: `delete from ${sql} where rowid in (${printer.finish(`select ${alias}.rowid ${found}`)})` }];
}

export function printUpdate(surroundings: Surroundings, update: Update): PrintedStatement[] {
  const printer = new Printer(surroundings);
  const found = printFound(printer, update.rows);
  const target = targetAmong(printer, update.target);
  const cells = update.assignments.map((assignment) => printAssigned(printer, target, assignment));
  const values = printer.finish(
    `select ${target.alias}.rowid as id, ${cells.map(({ column, sql }) => `${sql} as ${column}`).join(', ')} ${found}`,
  );
  const columns = cells.map(({ column }) => column);
  return [updateByRowid(target.sql, columns, values)];
}

/** `newValues` is a query for the `rowid` of each row to change, as `id`, and for its columns under their own names. */
export function updateByRowid(table: string, columns: readonly string[], newValues: string): PrintedStatement {
  const settings = columns.map((column) => `${column} = changed.${column}`).join(', ');
  return { sql: `update ${table} set ${settings} from (${newValues}) as changed where ${table}.rowid = changed.id` };
}

function printAssigned(
  printer: Printer,
  target: Target,
  assignment: ColumnValue,
  index = -1,
): { column: string; sql: string } {
  const byPosition = assignment.name === '' ? target.scan.columns.list[index] : undefined;
  const { position, type } = positionIn(target, byPosition ?? assignment);
  const isDefault = assignment.value.kind === 'word' && assignment.value.word === 'default';
  return { column: columnAt(position), sql: isDefault ? 'null' : printAs(printer, assignment.value, type) };
}

export function printMerge(surroundings: Surroundings, merge: Merge): PrintedStatement[] {
  const printer = new Printer(surroundings);
  const target = enterTarget(printer, merge.target);
  const source = printFrom(printer, merge.rows);
  const on = merge.condition ? printCondition(printer, merge.condition) : 'true';
  const clauses = merge.clauses.map((clause) => printClause(printer, target, merge.rows, clause));
  const change = { sql: printer.finish(`merge into ${target.entry} using ${source} on ${on} ${clauses.join(' ')}`) };

  const matched = merge.clauses.filter(({ when, action }) => when === 'matched' && action !== 'nothing');
  if (matched.length === 0 || valueTraitsOf(surroundings.dialect).mergesEitherMatch) return [change];
  const acts = matched.map(({ condition }) => `(${printIfAny(printer, condition)})`).join(' or ');
  const twice = `select 1 from ${target.entry} join ${source} on ${on} where ${acts} group by ${target.alias}.rowid having count(*) > 1`;
  return [{ sql: printer.finish(twice), error: SECOND_MATCH }, change];
}

const printIfAny = (printer: Printer, condition: Expr | undefined): string =>
  condition ? printAs(printer, condition, BOOLEAN) : 'true';

function printClause(
  printer: Printer,
  target: Target,
  rows: Relation,
  { when, action, condition, assignments }: MergeClause,
): string {
  const opening = `when ${when} and ${printIfAny(printer, condition)} then`;
  if (action === 'delete') return `${opening} delete`;
  if (action === 'nothing') return `${opening} do nothing`;
  const cells =
    assignments.length > 0
      ? assignments.map((assignment, index) => printAssigned(printer, target, assignment, index))
      : cellsByName(printer, target, rows);
  if (action === 'update')
    return `${opening} update set ${cells.map(({ column, sql }) => `${column} = ${sql}`).join(', ')}`;
  return `${opening} insert (${cells.map(({ column }) => column).join(', ')}) values (${cells.map(({ sql }) => sql).join(', ')})`;
}

/** `UPDATE SET *` and `INSERT *`. */
function cellsByName(printer: Printer, target: Target, rows: Relation): { column: string; sql: string }[] {
  if (rows.kind !== 'scan' && rows.kind !== 'derived') throw unsupported('This form of MERGE');
  return target.scan.columns.list.flatMap((stored) => {
    const column = rows.columns.listed(stored.key);
    const { position, type } = positionIn(target, stored);
    return column ? { column: columnAt(position), sql: converted(printColumn(printer, column, rows), type) } : [];
  });
}
