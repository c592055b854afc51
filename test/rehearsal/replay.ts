// What any engine needs to replay a story: its inputs at each run, and a comparison of its ending with real tables.
import { expect } from 'vitest';
import { load } from 'js-yaml';
import type { Ending, Story } from '../../server/src/rehearsal/result';

export interface RealTable {
  columns: string[];
  rows: unknown[][];
}

/** The columns of each source table, as `models/sources.yml` declares them. */
export function sourceColumnsIn(files): Map<string, { name: string; data_type: string }[]> {
  const { sources } = load(files['models/sources.yml']);
  return new Map(sources.flatMap(({ tables }) => tables.map(({ name, columns }) => [name, columns])));
}

export const tableOfInput = (id: string) => id.split('.').at(-1)!;

/** An INSERT for each row that the inputs hold when that run starts. */
export function insertsAt({ runs }: Story, run: number, schema: string): string[] {
  const rows = new Map<number, string>();
  for (const { kind, row, input, columns } of runs.slice(0, run + 1).flatMap(({ changes }) => changes)) {
    const names = columns.map(({ name }) => name);
    const values = columns.map(({ value }) => (value === null ? 'null' : `'${value.replaceAll("'", "''")}'`));
    if (kind === 'delete') rows.delete(row);
    else rows.set(row, `insert into ${schema}.${tableOfInput(input)} (${names}) values (${values})`);
  }
  return [...rows.values()];
}

/** Engines and their clients spell one time, or one number, in several ways. */
function plain(value: unknown) {
  if (value === null) return null;
  const text = String(value);
  if (/^-?\d+\.\d+$/.test(text)) return String(Number(text));
  return text.replace(/\+00(:00)?$/, '').replace(/ 00:00:00$/, '');
}

const MD5 = /^[\da-f]{32}$/;

const sorted = (rows: unknown[][]) => rows.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

function projected({ columns, rows }: RealTable, names: readonly string[]) {
  expect(columns).toEqual(expect.arrayContaining([...names]));
  return rows.map((row) => names.map((name) => plain(row[columns.indexOf(name)])));
}

function without(rows: unknown[][], others: unknown[][]) {
  const left = others.map((row) => JSON.stringify(row));
  return rows.filter((row) => {
    const place = left.indexOf(JSON.stringify(row));
    if (place >= 0) left.splice(place, 1);
    return place < 0;
  });
}

/** A rehearsal has a stand-in for a hash, so all that can agree is which rows share one. */
function withHashesNumbered(lists: unknown[][][], isHash: boolean[]) {
  const numbers = new Map<string, number>();
  const numbered = (cell: unknown, position: number) => {
    const key = `${position} ${cell}`;
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return `hash ${numbers.get(key)}`;
  };
  const otherCells = (row: unknown[]) => JSON.stringify(row.filter((_, position) => !isHash[position]));
  return lists.map((rows) =>
    rows
      .toSorted((a, b) => otherCells(a).localeCompare(otherCells(b)))
      .map((row) => row.map((cell, position) => (isHash[position] && cell !== null ? numbered(cell, position) : cell))),
  );
}

/** `table` is what the story's runs left, and `rebuilt` is a build from nothing at the last of them. */
export function expectSameEnding(ending: Extract<Ending, { kind: 'rows' }>, table: RealTable, rebuilt: RealTable) {
  const { columns } = ending.whole;
  const stored = projected(table, columns);
  const expected = projected(rebuilt, columns);
  const isHash = columns.map((_, position) => [...stored, ...expected].some((row) => MD5.test(row[position] ?? '')));
  const told = [ending.whole.stored, ending.whole.expected].map((rows) => rows.map((row) => row.map(plain)));
  expect(told.flat()).not.toEqual([]);
  if (ending.reference !== 'its source') {
    const real = [without(stored, expected), without(expected, stored)];
    expect(withHashesNumbered(told, isHash)).toEqual(withHashesNumbered(real, isHash));
    return;
  }

  // A story of history tells of one key, which is in the first column that it shows.
  const [keyCell] = ending.stored[0] ?? ending.expected[0];
  const keyPosition = columns.indexOf(keyCell.name);
  const unhashed = (rows: unknown[][]) => rows.map((row) => row.filter((_, position) => !isHash[position]));
  const [toldRow] = told.flat();
  const realRow = [...stored, ...expected].find((row) => without(unhashed([row]), unhashed([toldRow])).length === 0);
  const ofKey = (rows: unknown[][]) => rows.filter((row) => row[keyPosition] === realRow?.[keyPosition]);

  const endPosition = table.columns.indexOf('dbt_valid_to');
  const showsCurrentRows = endPosition >= 0 && !columns.includes('dbt_valid_to');
  const shown = ofKey(stored.filter((_, index) => !showsCurrentRows || table.rows[index][endPosition] === null));
  expect(sorted(unhashed(told[0]))).toEqual(sorted(unhashed(shown)));
  if (showsCurrentRows || told[1].length > 0) {
    expect(sorted(unhashed(told[1]))).toEqual(sorted(unhashed(ofKey(expected))));
    expect(sorted(shown)).not.toEqual(sorted(ofKey(expected)));
  } else expect(shown.length).toBeGreaterThan(1);
}
