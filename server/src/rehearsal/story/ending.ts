// How the table ends up wrong, in the fewest columns that show it.
import type { Cell } from '../engine';
import type { Difference, RowDifference } from '../oracles/outcome';
import type { Ending, StoryCell } from '../result';
import type { Outline } from '../subject';
import { cellsText, cellText } from './cells';

type Row = readonly Cell[];

const MOST_ROWS = 4;
const MOST_MARKED = 3;
const MOST_IDENTIFYING = 3;

function referenceOf({ history, batches, write }: Outline): string {
  if (history) return 'its source';
  if (batches) return 'one batch over the whole period';
  return write.model ? 'a full refresh' : 'one run over all the rows';
}

const keyOf = ({ history, key }: Outline): readonly string[] => history?.key ?? key;

/** The stored row and the expected row that are most likely one and the same. */
function closestPair({ columns, stored, expected }: RowDifference, key: readonly string[]): [Row, Row] | undefined {
  const keyPositions = columns.flatMap((column, position) => (key.includes(column.key) ? position : []));
  let closest: { pair: [Row, Row]; likeness: number } | undefined;
  for (const has of stored) {
    for (const wants of expected) {
      const likeness = has.filter((cell, position) => cell === wants[position]).length;
      const sharesKey = keyPositions.every((position) => has[position] === wants[position]);
      if (sharesKey && likeness > (closest?.likeness ?? 0)) closest = { pair: [has, wants], likeness };
    }
  }
  return closest?.pair;
}

/** The positions of the columns that are wrong, and of those that tell which row is meant. */
export function bearingColumns(difference: RowDifference, outline: Outline): { marked: number[]; shown: number[] } {
  const { columns, fault } = difference;
  const key = keyOf(outline);
  const positions = columns.map((_, position) => position);
  const pair = closestPair(difference, key);
  const marked = pair
    ? positions.filter((position) => pair[0][position] !== pair[1][position]).slice(0, MOST_MARKED)
    : [];
  const isAmong = (keys: readonly (string | undefined)[], position: number): boolean =>
    keys.includes(columns[position]?.key);
  const ofKey = positions.filter((position) => isAmong(key, position));
  const unmarked = positions.filter((position) => !marked.includes(position));
  const identifying = (ofKey.length > 0 ? ofKey : unmarked).slice(0, ofKey.length > 0 || !pair ? MOST_IDENTIFYING : 1);
  const { validFrom, validTo } = outline.history ?? {};
  const ofPeriod = fault ? positions.filter((position) => isAmong([validFrom, validTo], position)) : [];
  return { marked, shown: [...new Set([...identifying, ...marked, ...ofPeriod])] };
}

export function endingOf(difference: Difference, outline: Outline): Ending {
  if (difference.kind === 'error') return difference;
  const { columns, types, stored, expected } = difference;
  const { marked, shown } = bearingColumns(difference, outline);
  const pair = closestPair(difference, keyOf(outline));
  const cellsOf = (row: Row): StoryCell[] =>
    shown.map((position) => ({
      name: columns[position]?.name ?? '',
      text: cellText(row[position] ?? null, types[position]),
      isMarked: marked.includes(position),
    }));
  const shownRows = (rows: readonly Row[], first: Row | undefined): StoryCell[][] =>
    [...(first ? [first] : []), ...rows.filter((row) => row !== first)].slice(0, MOST_ROWS).map(cellsOf);
  return {
    kind: 'rows',
    reference: referenceOf(outline),
    stored: shownRows(stored, pair?.[0]),
    expected: shownRows(expected, pair?.[1]),
    whole: { columns: columns.map(({ name }) => name), stored, expected },
  };
}

export function summaryOf(table: string, difference: Difference, ending: Ending): string {
  if (ending.kind === 'error') return `Run ${ending.run + 1} is an error, because ${ending.because}.`;
  const {
    reference,
    stored: [has],
    expected: [wants],
  } = ending;
  const { fault, isRepeat } = difference.kind === 'rows' ? difference : { fault: undefined, isRepeat: false };
  const row = has ?? wants ?? [];
  const versionKey = cellsText(row.slice(0, 1));
  if (fault === 'needless-version')
    return `${table} has more rows for ${versionKey} than ${reference} had versions of it.`;
  if (fault === 'closed-version-changed') return `${table} changes a closed version of ${versionKey}.`;
  if (fault === 'periods-overlap') return `${table} has versions of ${versionKey} whose periods overlap.`;
  if (fault === 'periods-gap') return `${table} has a gap between two versions of ${versionKey}.`;

  const wrong = row.filter(({ isMarked }) => isMarked);
  if (wants && wrong.length > 0) {
    const others = row.filter(({ isMarked }) => !isMarked);
    const right = wants.filter(({ isMarked }) => isMarked).map(({ text }) => text);
    const which = others.length > 0 ? ` for ${cellsText(others)}` : '';
    return `${table} has ${cellsText(wrong)}${which}; ${reference} gives ${right.join(', ')}.`;
  }
  const kind = fault ? 'current row' : 'row';
  if (!has) return `${table} lacks a ${kind} that ${reference} gives: ${cellsText(row)}.`;
  if (isRepeat) return `${table} has a ${kind} more often than ${reference} gives it: ${cellsText(row)}.`;
  return `${table} has a ${kind} that ${reference} does not give: ${cellsText(row)}.`;
}
