// Values as a story shows them.
import { clockText } from '../../analysis/time/calendar';
import { clipped } from '../../base/clipped';
import type { SqlType } from '../../semantic/types/type';
import { isNumeric } from '../../semantic/types/type';
import type { Cell } from '../engine';
import type { StoryCell } from '../result';

const LONGEST_TEXT = 40;

/** As SQL writes it, but for a time, which needs neither quotes nor seconds that are zero. */
export function cellText(cell: Cell, type: SqlType | undefined): string {
  if (cell === null) return 'NULL';
  if (isNumeric(type) || type?.family === 'boolean') return cell;
  if (type?.family === 'date') return cell;
  if (type?.family === 'timestamp') return cell.replace(/(\d\d:\d\d):00$/, '$1');
  return `'${clipped(cell, LONGEST_TEXT)}'`;
}

/** As in `order_id 1, genre 'a'`. */
export const cellsText = (cells: readonly StoryCell[]): string =>
  cells.map(({ name, text }) => `${name} ${text}`).join(', ');

/** Follows the clock of a run. */
export const dueText = (due: string | undefined): string => (due === undefined ? '' : `, as of ${clockText(due)}`);
