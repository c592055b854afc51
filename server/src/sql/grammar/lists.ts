import type { SlipKind } from '../../dialects/strictness';
import type { Placeholder } from '../tree';
import type { Cursor } from './cursor';
import { atClause, atReserved } from './keywords';
import { noteTrailingComma } from './slips';

export function placeholder(cursor: Cursor): Placeholder {
  const { start, end } = cursor.advance();
  return { kind: 'placeholder', start, end };
}

/** A placeholder, or a `${parameter}` that could expand to a whole clause. */
export const atSubstitution = (cursor: Cursor): boolean =>
  cursor.atKind('placeholder') || (cursor.atKind('parameter') && /[${]/.test(cursor.text.charAt(cursor.start)));

/** A comma may trail. */
export function endsAfterComma(cursor: Cursor, slip: SlipKind = 'comma after list'): boolean {
  const ends = cursor.atBoundary() || atReserved(cursor);
  if (!ends) return false;
  noteTrailingComma(cursor, slip);
  cursor.takeGap();
  return true;
}

export function commaList<Item>(cursor: Cursor, item: (cursor: Cursor) => Item): Item[] {
  const items = [item(cursor)];
  while (cursor.take(',') && !endsAfterComma(cursor)) items.push(item(cursor));
  return trimmed(items);
}

/** An array that has grown keeps room for sixteen more items, which would double the size of a tree. */
export const trimmed = <Item>(items: Item[]): Item[] => items.slice();

/** A placeholder may hold the comma on either side of it. */
export function besidePlaceholder(cursor: Cursor): boolean {
  if (cursor.atKind('placeholder')) return true;
  return cursor.peek(-1).kind === 'placeholder' && !cursor.atBoundary() && !atClause(cursor) && !atReserved(cursor);
}

/** Reads from an opening bracket to its closer. */
export function bracketedList<Item>(cursor: Cursor, item: (cursor: Cursor) => Item): Item[] {
  cursor.advance();
  const items: Item[] = [];
  while (!cursor.atBoundary()) {
    const { index } = cursor;
    items.push(item(cursor));
    if (cursor.take(',')) noteTrailingComma(cursor, 'comma before bracket');
    else if (cursor.index === index || !besidePlaceholder(cursor)) break;
  }
  cursor.close();
  return trimmed(items);
}
