// How findings on a step name it and point at it.
import type { TableStep } from '../../../semantic/scripts/step';
import type { Sql } from '../../../semantic/sql';
import { tableNamed } from '../../../semantic/table';
import type { Span } from '../../../base/source-file';
import { dottedName } from '../../../sql/names';
import type { Place } from '../../rule';

/** In the user's own file, with the macro that wrote the text as its cause. */
export function placeOfSpan({ map }: Sql, span: Span): Place {
  const { site, location, calls } = map.originOf(span);
  return { location: site, cause: calls.length > 0 ? location : undefined };
}

/** From the statement's first word to its table's name, so that a long statement is not underlined whole. */
export function placeOf({ sql, statement, target }: TableStep): Place {
  const followsCtes = 'ctes' in statement && statement.ctes.length > 0;
  return placeOfSpan(sql, {
    start: followsCtes || statement.kind === 'query' ? target.name.start : statement.start,
    end: target.name.end,
  });
}

/** The node's name, or the table's as the user wrote it. */
export const nameOf = ({ sql, target }: TableStep): string =>
  tableNamed(sql, target.name).node?.name ?? dottedName(target.name.parts);
