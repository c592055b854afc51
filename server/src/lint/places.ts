// Where findings on SQL point.
import type { Span } from '../base/source-file';
import type { Sql } from '../semantic/sql';
import type { Operation } from '../semantic/write';
import type { Link, Place } from './rule';

/** In the user's own file, with the macro that wrote the text as its cause. */
export function placeOfSpan({ map }: Sql, span: Span): Place {
  const { site, location, calls } = map.originOf(span);
  return { location: site, cause: calls.length > 0 ? location : undefined };
}

/** From the statement's first word to its table's name, so that a long statement is not underlined whole. */
export function placeOfStatement(operation: Operation): Place {
  const { lowered, statement, start, targetSpan } = operation;
  if (!targetSpan) return placeOfSpan(lowered.sql, operation);
  const startsWithQuery = statement?.kind === 'select' || (statement && 'hasCtes' in statement && statement.hasCtes);
  return placeOfSpan(lowered.sql, { start: startsWithQuery ? targetSpan.start : start, end: targetSpan.end });
}

export const linkTo = (operation: Operation, message: string): Link => ({
  location: placeOfStatement(operation).location,
  message,
});
