// What the values that a write writes are.
import type { Expression } from '../../sql/tree';
import { formOf, type Form } from '../columns/form';
import { lineageIn } from '../columns/lineage';
import type { Names } from '../columns/names';
import { idIn } from './table-ids';
import type { Cell, Write } from './writes';

export const formOfCell = ({ rows }: Write, { value }: Cell): Form => formOf(rows.names, value);

export const isConstant = ({ kind, args }: Form): boolean =>
  kind === 'literal' || kind === 'string' || (kind === 'cast' && args.every(isConstant));

/** A constant or the clock. */
export const readsNoColumn = ({ rows }: Write, { value }: Cell): boolean => {
  const { links, gaps } = lineageIn(rows.names, value);
  return links.length + gaps.length === 0;
};

/** The key of the table's column that a form is, unchanged. */
export const storedKey = ({ sql }: Names, form: Form, table: string): string | undefined =>
  form.table && idIn(sql, form.table) === table ? form.name : undefined;

/** Each value that a CASE can give, or else the expression itself. */
export function outcomesOf(names: Names, expression: Expression): Form[] {
  if (expression.kind !== 'case') return [formOf(names, expression)];
  const results = [...expression.branches.map(({ result }) => result), expression.otherwise];
  return results.flatMap((result) => (result ? outcomesOf(names, result) : []));
}

/** It gives the last row of each key as it is stored, and so is no step of a transformation that also de-duplicates. */
export const showsLatestRows = (write: Write): boolean =>
  write.rows.keepsLatest &&
  write.cells
    .map((cell) => formOfCell(write, cell))
    .every(({ kind, name }) => kind === 'column' || name === 'row_number');
