// Prints a FROM clause.
import type { Column } from '../../semantic/column';
import type { Expr } from '../../semantic/expr';
import type { Derived, Join, JoinStep, Query, Relation, Source } from '../../semantic/relation';
import { isSource } from '../../semantic/relation';
import { unsupported } from '../not-run';
import { printCondition } from './expression';
import { printPivot } from './pivot';
import { columnAt, type PrintedRows, type Printer } from './printer';
import { notRunFor, printQuery, printSetOperation } from './query';
import { printUnnest } from './unnest';

export function printFrom(printer: Printer, relation: Relation): string {
  if (relation.kind === 'join') return printJoin(printer, relation);
  if (isSource(relation)) return printSource(printer, relation);
  throw relation.kind === 'opaque' ? notRunFor(relation) : unsupported('This FROM clause');
}

function printJoin(printer: Printer, { first, steps }: Join): string {
  const entry = (relation: Source | Join): string =>
    relation.kind === 'join' ? `(${printJoin(printer, relation)})` : printSource(printer, relation);
  const start = entry(first);
  // An alias in a condition may use any entry, so all are printed before the conditions.
  const entries = steps.map(({ right }) => entry(right));
  return [start, ...steps.map((step, index) => printStep(printer, step, entries[index] ?? ''))].join(' ');
}

function printStep(printer: Printer, { type, right, condition }: JoinStep, entry: string): string {
  const modifiers = right.kind === 'join' ? [] : right.modifiers;
  if (modifiers.includes('any')) {
    const alias = right.kind === 'join' ? undefined : printer.sources.get(right)?.alias;
    if (type !== 'left' || alias === undefined) throw unsupported('This form of ANY JOIN');
    return `left join lateral (select * from ${entry} where ${printOn(printer, condition)} limit 1) as ${alias} on true`;
  }
  if (!condition && (type === 'cross' || type === 'inner')) return `cross join ${entry}`;
  const asOf = modifiers.includes('asof') ? 'asof ' : '';
  return `${asOf}${type === 'cross' ? 'inner' : type} join ${entry} on ${printOn(printer, condition)}`;
}

const printOn = (printer: Printer, condition: Expr | undefined): string =>
  condition ? printCondition(printer, condition) : 'true';

const UNSUPPORTED_MODIFIERS = ['match_recognize', 'sample', 'time travel'];

export function printSource(printer: Printer, source: Source): string {
  const modifier = source.modifiers.find((each) => UNSUPPORTED_MODIFIERS.includes(each));
  if (modifier) throw unsupported(modifier.toUpperCase());
  switch (source.kind) {
    case 'scan':
      return enter(printer, source, printer.surroundings.tableOf(source, printer));
    case 'derived':
      return (source.isLateral ? 'lateral ' : '') + enter(printer, source, rowsOfDerived(printer, source));
    case 'unnest':
      return printUnnest(printer, source);
    case 'pivot':
      return printPivot(printer, source);
  }
}

/** Gives the source an alias, under which later expressions find its columns. */
export function enter(
  printer: Printer,
  source: Source,
  { sql, types }: PrintedRows,
  positionOfUnlisted = (column: Column) => positionInValues(source, column),
): string {
  const alias = printer.newName('s');
  const positions = new Map(source.columns.list.map((column, index) => [column, index]));
  const columnOf = (column: Column) => {
    const position = positions.get(column) ?? positionOfUnlisted(column);
    const type = types[position];
    return type && { sql: `${alias}.${columnAt(position)}`, type };
  };
  printer.sources.set(source, { alias, columnOf });
  return `${sql} as ${alias}`;
}

/** Engines call the columns of VALUES `column1`, `col1` or `_col0`. */
function positionInValues(source: Source, { name }: Column): number {
  const [, underscore, number] = /^(_?)c(?:ol(?:umn)?)?(\d+)$/i.exec(name) ?? [];
  if (number === undefined || !source.columns.gap?.namesOnly) return -1;
  return Number(number) - (underscore ? 0 : 1);
}

function rowsOfDerived(printer: Printer, { query, cte }: Derived): PrintedRows {
  if (cte) return printer.ctes.get(query) ?? defineCte(printer, query);
  const { sql, types } = printQuery(printer, query);
  return { sql: `(${sql})`, types };
}

export function defineCte(printer: Printer, query: Query): PrintedRows {
  const name = printer.newName('w');
  const [firstArm] = query.kind === 'set operation' && readsItself(query.arms) ? query.arms : [];
  const rows =
    firstArm && query.kind === 'set operation'
      ? printSetOperation(printer, query, ({ types }) => printer.ctes.set(firstArm, { sql: name, types }))
      : printQuery(printer, query);
  // Under WITH RECURSIVE, DuckDB takes any CTE that is a union for a recursive one.
  const defined = printer.define(
    name,
    firstArm || query.kind === 'project' ? rows : { ...rows, sql: `select * from (${rows.sql})` },
  );
  printer.ctes.set(query, defined);
  return defined;
}

const readsItself = ([first, ...later]: readonly Query[]): boolean =>
  later.some(
    (arm) =>
      arm.kind === 'project' &&
      arm.sources.some((source) => source.kind === 'derived' && source.cte?.isRecursive && source.query === first),
  );
