// Finds the keywords and operators that a fix edits, which have no node of their own.
import type { Bound } from '../../analysis/predicates/bounds';
import type { Condition } from '../../analysis/predicates/conditions';
import type { Span } from '../../base/source-file';
import { conjunctsOf, isCall, type Expr } from '../../semantic/expr';
import type { Sql } from '../../semantic/sql';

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

/** The first match between the two sides of a comparison, whichever is written first. */
export const operatorOf = (sql: Sql, { subject, value }: Bound, pattern: RegExp): Span | undefined =>
  subject.start < value.start ? matchBetween(sql, subject, value, pattern) : matchBetween(sql, value, subject, pattern);

/** Whether `and …` after this WHERE would apply to all of it. */
export const takesConjunct = (where: Expr | undefined): boolean => !isCall(where, 'or');

/** A condition of a WHERE with the word that ties it on, so that the query stands without this span. */
export function detachable(sql: Sql, { expr: condition, clause }: Condition): Span | undefined {
  const [first, second] = conjunctsOf(clause);
  if (first === condition && second) {
    const and = matchBetween(sql, condition, second, /^\s*and\b/i);
    return and && { start: condition.start, end: and.end };
  }
  const word = matchBefore(sql, condition, first === condition ? /\bwhere\s+$/i : /\band\s+$/i);
  return word && { start: word.start, end: condition.end };
}
