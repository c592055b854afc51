import { parse } from 'csv-parse/sync';
import { once } from '../../base/query';
import { isRealDay } from '../../base/real-day';
import type { SourceFile } from '../../base/source-file';
import type { Node } from '../../project/handles';
import { seedColumnsOf } from '../../project/seeds';
import { fileAt } from '../../project/workspace';
import { columnNamed } from '../../semantic/declared-columns';
import { BOOLEAN, DATE, FLOAT, INTEGER, TEXT, TIMESTAMP, type SqlType } from '../../semantic/types/type';

const SAMPLED_ROWS = 1000;

const rowsOf = once(({ text }: SourceFile): string[][] => {
  try {
    return parse(text, { from: 2, to: SAMPLED_ROWS, relax_quotes: true, skip_empty_lines: true });
  } catch {
    return [];
  }
});

/** The cells of a seed's column that are not empty, from its first rows. */
export function cellsOfSeedColumn(seed: Node, name: string): string[] {
  const columns = seedColumnsOf(seed) ?? [];
  const column = columnNamed(columns, name);
  const index = column ? columns.indexOf(column) : -1;
  return rowsOf(fileAt(seed.workspace, seed.path))
    .map((row) => row[index] ?? '')
    .filter((cell) => cell !== '');
}

const NUMBER = /^[-+]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

const DAY_AND_TIME = /^\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| UTC| ?[-+]\d\d(?::?\d\d)?)?)?$/;

export const plainNumber = (text: string): string => text.trim().replaceAll(',', '');

/** From the narrowest. dbt reads `007`, `1,000` and `1e3` as numbers. */
const SEED_TYPES: readonly (readonly [SqlType, (cell: string) => boolean])[] = [
  [INTEGER, (cell) => NUMBER.test(cell) && Number.isInteger(Number(plainNumber(cell)))],
  [FLOAT, (cell) => NUMBER.test(cell)],
  [DATE, (cell) => /^\d{4}-\d\d-\d\d$/.test(cell) && isRealDay(cell)],
  [TIMESTAMP, (cell) => DAY_AND_TIME.test(cell) && isRealDay(cell)],
  [BOOLEAN, (cell) => /^(?:true|false)$/i.test(cell)],
];

/** What dbt would infer, where `column_types` does not say. */
export const typeOfSeedColumn = (seed: Node, name: string): SqlType | undefined =>
  typeFitting(cellsOfSeedColumn(seed, name));

/** The narrowest of dbt's types for cells that are not empty. */
export function typeFitting(cells: readonly string[]): SqlType | undefined {
  if (cells.length === 0) return undefined;
  return SEED_TYPES.find(([, fits]) => cells.every((cell) => fits(cell.trim())))?.[0] ?? TEXT;
}
