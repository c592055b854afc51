// The lower limits of time that follow the clock, in SQL or through the template.
import { comparisonsIn } from '../analysis/predicates/comparisons';
import { timeValueOf } from '../analysis/time/time-value-of';
import type { Expr } from '../semantic/expr';
import type { Lowered } from '../semantic/lower/lower';
import { DATE } from '../semantic/types/type';
import { findIn } from '../semantic/walk';
import { typedLiteral, type Printed } from './duckdb/values';

export const LONG_AGO: Printed = { sql: typedLiteral('1970-01-01', DATE), type: DATE };

export function windowStartsIn(lowered: Lowered, conditions: readonly Expr[]): Expr[] {
  const isRendered = (literal: Expr): boolean => lowered.sql.map.marksIn(literal).some(({ kind }) => kind === 'clock');
  const followsClock = (limit: Expr): boolean => {
    const { base } = timeValueOf(lowered, limit);
    return base === 'clock' || (base === 'constant' && findIn(limit, 'literal').some(isRendered));
  };
  return comparisonsIn(conditions).flatMap(({ operator, left, right }) =>
    operator.startsWith('>') && timeValueOf(lowered, left).base === 'row' && followsClock(right) ? right : [],
  );
}
