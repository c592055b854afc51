import type { Expression } from '../sql/tree';

/** The conditions that must all hold. */
export function conjunctsOf(condition: Expression | undefined): Expression[] {
  if (!condition) return [];
  return condition.kind === 'operation' && condition.operator === 'and'
    ? condition.operands.flatMap(conjunctsOf)
    : [condition];
}
