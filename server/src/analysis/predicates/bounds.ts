// Comparisons, read as limits on a value that differs from row to row.
import { conjunctsOf, isCall, type Expr } from '../../semantic/expr';
import type { Lowered } from '../../semantic/lower/lower';
import { findIn } from '../../semantic/walk';
import type { TimeValue } from '../time/time-value';
import { timeValueOf } from '../time/time-value-of';
import { comparisonsAt } from './comparisons';

/** The limit that `value` puts on `subject`. */
export interface Bound {
  readonly comparison: Expr;
  readonly subject: Expr;
  readonly value: Expr;
  /** `value`, as a point in time. */
  readonly limit: TimeValue;
  readonly side: 'lower' | 'upper';
  readonly inclusive: boolean;
  /** An equality gives a bound on each side. */
  readonly isEquality: boolean;
}

export const namesColumn = (expr: Expr): boolean => findIn(expr, 'column').length > 0;

function boundsAt(lowered: Lowered, comparison: Expr): Bound[] {
  if (!isCall(comparison, '=', '<', '<=', '>', '>=', 'between')) return [];
  const isEquality = comparison.name === '=';
  // An equality of two columns is a join.
  if (isEquality && comparison.args.every(namesColumn)) return [];
  return comparisonsAt(comparison).flatMap(({ operator, left: subject, right: value }) => {
    if (!namesColumn(subject)) return [];
    const limit = timeValueOf(lowered, value);
    const sides = (['lower', 'upper'] as const).filter((side) => !operator.startsWith(side === 'lower' ? '<' : '>'));
    return sides.map((side) => ({
      comparison,
      subject,
      value,
      limit,
      side,
      inclusive: operator.endsWith('='),
      isEquality,
    }));
  });
}

/** In `a > limit or limit is null`, the rest only provides for an empty table. */
function withoutEmptyCase(condition: Expr): Expr {
  if (!isCall(condition, 'or')) return condition;
  const [only, more] = condition.args.filter((each) => namesColumn(each) && !isCall(each, 'is null'));
  return only && !more ? only : condition;
}

/** Those of each conjunct. Where both sides name a column, `a < b` limits each of them, the left one first. */
export function boundsIn(lowered: Lowered, condition: Expr | undefined): Bound[] {
  return conjunctsOf(condition).flatMap((conjunct) => {
    const comparison = withoutEmptyCase(conjunct);
    const bounds = boundsAt(lowered, comparison);
    if (comparison === conjunct) return bounds;
    return bounds.map((bound) => ({ ...bound, limit: { ...bound.limit, hasFallback: true } }));
  });
}
