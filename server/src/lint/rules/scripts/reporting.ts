// How findings on a step name it and point at it.
import { withoutDefaultSchema } from '../../../analysis/scripts/relation-names';
import type { TableStep } from '../../../semantic/scripts/step';
import type { Sql } from '../../../semantic/sql';
import { tableNamed } from '../../../semantic/table';
import { grouped } from '../../../base/grouped';
import type { Span } from '../../../base/source-file';
import { dottedName } from '../../../sql/names';
import type { Link, Place } from '../../rule';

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

export const linkTo = (step: TableStep, message: string): Link => ({ location: placeOf(step).location, message });

/** The node's name, or the table's as the user wrote it. */
export const nameOf = ({ sql, target }: TableStep): string =>
  tableNamed(sql, target.name).node?.name ?? dottedName(target.name.parts);

/** One group for each table, since a rule speaks once of each. */
export const byTable = (steps: readonly TableStep[]): (readonly [TableStep, ...TableStep[]])[] =>
  [...grouped(steps, ({ target }) => withoutDefaultSchema(target.key)).values()].flatMap(([first, ...rest]) =>
    first ? [[first, ...rest] as const] : [],
  );

export const COST_OF_A_WRITE = {
  columns: 'a columnar table pays for each statement as for a whole batch',
  files: 'each statement writes a file of its own',
};
