// Where the grammar notes the mistakes that it reads past.
import { wordSet } from '../../base/word-set';
import type { SlipKind } from '../../dialects/strictness';
import type { Select } from '../tree';
import type { Cursor } from './cursor';

const NEVER_A_VALUE = wordSet('from where having union intersect except ) ;');

/** Nothing that follows could be an item, a condition or a query. */
const atEndOfClause = (cursor: Cursor): boolean =>
  cursor.atKind('end') || cursor.atAny(NEVER_A_VALUE) || cursor.at('group', 'by') || cursor.at('order', 'by');

/** Call it just after a comma. */
export function noteTrailingComma(cursor: Cursor, kind: SlipKind): void {
  if (atEndOfClause(cursor)) cursor.noteSlip(kind, cursor.peek(-1));
}

/** Call it where an item of a list must start. */
export function noteEmptyItem(cursor: Cursor): void {
  if (cursor.at(',')) cursor.noteSlip('empty item', cursor.token);
}

/** Call it just after WHERE, AND or OR. */
export function noteMissingCondition(cursor: Cursor): void {
  // ClickHouse has the functions `and(a, b)` and `or(a, b)`.
  const atOperator = (cursor.at('and') || cursor.at('or')) && cursor.text[cursor.token.end] !== '(';
  if (atOperator || atEndOfClause(cursor)) cursor.noteSlip('missing condition', cursor.peek(-1));
}

/** Call it at the start of each clause of a select. A placeholder before it could hold any other clause. */
export function noteMisplacedFilter(cursor: Cursor, select: Select, hasWhere: boolean): void {
  const { kind } = cursor.peek(-1);
  if (select.unread.length > 0 || select.from.length === 0 || kind === 'placeholder' || kind === 'parameter') return;
  const isPastWhere = select.groupBy.length > 0 || select.groupByAll || select.having || select.qualify;
  if (cursor.at('where') && hasWhere) cursor.noteSlip('second where', cursor.token);
  else if (cursor.at('where') && isPastWhere) cursor.noteSlip('late where', cursor.token);
  else if ((cursor.at('and') || cursor.at('or')) && !select.where && !isPastWhere)
    cursor.noteSlip('missing where', cursor.token);
}
