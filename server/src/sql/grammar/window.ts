import { wordSet } from '../../base/word-set';
import type { Frame, FrameBound, Identifier, Opaque, Ordering, Window } from '../tree';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression, operand } from './expression';
import { identifier, isName } from './identifiers';
import { atClause } from './keywords';
import { commaList } from './lists';
import { modifierUntil } from './modifiers';

const FRAME_UNITS = ['rows', 'range', 'groups'] as const;
const FRAMES = wordSet(FRAME_UNITS.join(' '));
const CURRENT_ROW: FrameBound = { side: 'current row', offset: undefined };

export function ordering(cursor: Cursor): Ordering {
  const value = expression(cursor);
  const descending = cursor.take('desc');
  cursor.take('asc');
  const nulls = cursor.takeAll('nulls', 'first') ? 'first' : cursor.takeAll('nulls', 'last') ? 'last' : undefined;
  return { kind: 'ordering', expression: value, descending, nulls, start: value.start, end: cursor.end };
}

export function window(cursor: Cursor, name?: Identifier): Window {
  const start = name?.start ?? cursor.start;
  const node: Draft<Window> = {
    kind: 'window',
    name,
    base: undefined,
    partitionBy: NONE,
    orderBy: NONE,
    frame: undefined,
    start,
    end: start,
  };
  if (cursor.take('(')) {
    if (isName(cursor.token) && cursor.peek().word !== 'by' && !cursor.atAny(FRAMES)) node.base = identifier(cursor);
    if (cursor.takeAll('partition', 'by') || cursor.takeAll('distribute', 'by'))
      node.partitionBy = commaList(cursor, expression);
    if (cursor.takeAll('order', 'by') || cursor.takeAll('sort', 'by')) node.orderBy = commaList(cursor, ordering);
    node.frame = frame(cursor);
    cursor.close();
  } else node.base = identifier(cursor);
  node.end = cursor.endFrom(start);
  return node;
}

function frame(cursor: Cursor): Frame | Opaque | undefined {
  const { start } = cursor;
  const unit = FRAME_UNITS.find((word) => cursor.take(word));
  if (!unit && !cursor.atKind('placeholder')) return undefined;
  const hasEnd = cursor.take('between');
  const from = unit && frameBound(cursor);
  const to = hasEnd ? from && cursor.take('and') && frameBound(cursor) : CURRENT_ROW;
  if (unit && from && to) {
    const modifiers = cursor.at('exclude') ? [modifierUntil(cursor, atClause)] : NONE;
    return { kind: 'frame', unit, from, to, modifiers };
  }
  cursor.skipUntil(atClause);
  return cursor.opaqueFrom(start);
}

function frameBound(cursor: Cursor): FrameBound | undefined {
  if (cursor.takeAll('current', 'row')) return CURRENT_ROW;
  const offset = cursor.take('unbounded') ? undefined : operand(cursor);
  if (cursor.take('preceding')) return { side: 'preceding', offset };
  return cursor.take('following') ? { side: 'following', offset } : undefined;
}
