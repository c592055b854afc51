import type { Expression } from '../sql/tree';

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
