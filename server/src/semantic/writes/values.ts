// Inserts that bring their own values, and no table's rows.
import { fills } from '../effect';
import type { Row } from '../relation';
import type { Operation } from '../write';

/** The rows that an insert spells out in `VALUES`. Undefined for anything else, and where a placeholder may hold more. */
export function rowsSpelledOutBy({ statement, rows }: Operation): readonly Row[] | undefined {
  if (statement?.kind !== 'insert' || rows?.kind !== 'values') return undefined;
  // A row with no brackets of its own is a parameter or a placeholder that stands for any number of rows.
  return rows.rows.every(({ start, cells }) => cells[0]?.start !== start) ? rows.rows : undefined;
}

/** By `VALUES`, or by a `SELECT` with no table. */
export function insertsValues(operation: Operation): boolean {
  const { statement, rows } = operation;
  if (statement?.kind !== 'insert') return false;
  if (rows?.kind !== 'project') return rowsSpelledOutBy(operation) !== undefined;
  return (rows.input.kind === 'filter' ? rows.input.input : rows.input).kind === 'one row';
}

/** It fills a table from a query, from files or with many rows at once. */
export const isBulkLoad = (operation: Operation): boolean =>
  fills(operation) && rowsSpelledOutBy(operation)?.length !== 1;
