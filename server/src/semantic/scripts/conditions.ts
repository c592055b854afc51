import type { ColumnReference, Expression } from '../../sql/tree';

/** The conditions that must all hold. */
export function conjunctsOf(condition: Expression | undefined): Expression[] {
  if (!condition) return [];
  return condition.kind === 'operation' && condition.operator === 'and'
    ? condition.operands.flatMap(conjunctsOf)
    : [condition];
}

/** The subquery of `NOT EXISTS` or `NOT IN`. */
export function excludingSubquery(condition: Expression): Expression | undefined {
  if (condition.kind !== 'operation') return undefined;
  const [first, second] = condition.operands;
  if (condition.operator === 'not in' && second?.kind === 'query') return second;
  return condition.operator === 'not' && first?.kind === 'call' && first.name === 'exists' ? first : undefined;
}

/** The column of `x IS NULL` or `isNull(x)`. */
export function testedForNull(condition: Expression): ColumnReference | undefined {
  const [tested, more] =
    condition.kind === 'operation' && condition.operator === 'is null'
      ? condition.operands
      : condition.kind === 'call' && condition.name === 'isnull'
        ? condition.args
        : [];
  return tested?.kind === 'column' && !more ? tested : undefined;
}

/** A comparison, read as a limit that `value` puts on `subject`. */
export interface Limit {
  readonly comparison: Expression;
  readonly subject: Expression;
  readonly value: Expression;
  readonly side: 'lower' | 'upper';
  readonly inclusive: boolean;
}

/** Each reading: `a < b` limits both `a` and `b`, and `a = b` limits each of them from both sides. */
export function limitsIn(comparison: Expression): Limit[] {
  if (comparison.kind !== 'operation') return [];
  const { operator, operands } = comparison;
  const [left, right, high] = operands;
  if (!left || !right) return [];
  const inclusive = operator !== '<' && operator !== '>';
  const limit = (subject: Expression, side: Limit['side'], value: Expression): Limit => ({
    comparison,
    subject,
    value,
    side,
    inclusive,
  });
  const ordered = (low: Expression, top: Expression) => [limit(top, 'lower', low), limit(low, 'upper', top)];
  if (operator === 'between' && high) return [limit(left, 'lower', right), limit(left, 'upper', high)];
  if (operator === '>' || operator === '>=') return ordered(right, left);
  if (operator === '<' || operator === '<=') return ordered(left, right);
  return operator === '=' ? [...ordered(right, left), ...ordered(left, right)] : [];
}

export const isEquality = ({ comparison }: Limit): boolean =>
  comparison.kind === 'operation' && comparison.operator === '=';
