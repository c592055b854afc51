import type { Row } from '../../sql/tree';
import { fills, type Step } from '../../semantic/scripts/step';

/** The rows that an insert spells out in `VALUES`. Undefined for other steps, and where a placeholder may hold more. */
export function rowsSpelledOutBy({ statement }: Step): readonly Row[] | undefined {
  const query = statement.kind === 'insert' ? statement.query : undefined;
  if (query?.body.kind !== 'values' || query.unread.length > 0) return undefined;
  const { rows } = query.body;
  // A row with no brackets of its own is a parameter or a placeholder that stands for any number of rows.
  return rows.every(({ start, items }) => items[0]?.start !== start) ? rows : undefined;
}

/** By `VALUES`, or by a `SELECT` with no table. */
export function insertsValues(step: Step): boolean {
  const body = step.statement.kind === 'insert' ? step.statement.query?.body : undefined;
  return (
    rowsSpelledOutBy(step) !== undefined ||
    (body?.kind === 'select' && body.from.length === 0 && body.unread.length === 0)
  );
}

/** It fills a table from a query, from files or with many rows at once. */
export const isBulkLoad = (step: Step): boolean => fills(step) && rowsSpelledOutBy(step)?.length !== 1;
