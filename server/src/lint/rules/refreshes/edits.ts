// Finds the keywords and operators that a fix edits, which have no node of their own.
import type { Filter } from '../../../analysis/refresh/flow';
import { conjunctsOf } from '../../../semantic/scripts/conditions';
import type { Sql } from '../../../semantic/sql';
import type { Span } from '../../../base/source-file';
import type { Expression } from '../../../sql/tree';

/** The span of a match that ends where `span` starts. */
function matchBefore({ sql }: Sql, { start }: Span, pattern: RegExp): Span | undefined {
  const from = Math.max(0, start - 200);
  const match = pattern.exec(sql.slice(from, start));
  return match ? { start: from + match.index, end: start } : undefined;
}

/** The first match between two nodes, such as their operator. */
export function matchBetween({ sql }: Sql, left: Span, right: Span, pattern: RegExp): Span | undefined {
  const gap = sql.slice(left.end, right.start).replace(/--.*|\/\*[^]*?\*\//g, (comment) => ' '.repeat(comment.length));
  const match = pattern.exec(gap);
  return match ? { start: left.end + match.index, end: left.end + match.index + match[0].length } : undefined;
}

/** Whether `and …` after this WHERE would apply to all of it. */
export const takesConjunct = (where: Expression | undefined): boolean =>
  where?.kind !== 'operation' || where.operator !== 'or';

/** A condition of a WHERE with the word that ties it on, so that the query stands without this span. */
export function detachable(sql: Sql, { condition, clause }: Pick<Filter, 'condition' | 'clause'>): Span | undefined {
  const [first, second] = conjunctsOf(clause);
  if (first === condition && second) {
    const and = matchBetween(sql, condition, second, /^\s*and\b/i);
    return and && { start: condition.start, end: and.end };
  }
  const word = matchBefore(sql, condition, first === condition ? /\bwhere\s+$/i : /\band\s+$/i);
  return word && { start: word.start, end: condition.end };
}
