import type { Expression, Query, Select } from './tree';

/** Of `true`, `1`, `1 = 0` and the like. Undefined for a condition that depends on the row. */
export function constantTruthOf(condition: Expression): boolean | undefined {
  if (condition.kind === 'literal') return condition.value === 'true' || condition.value === '1';
  const [left, right] = condition.kind === 'operation' && condition.operator === '=' ? condition.operands : [];
  return left?.kind === 'literal' && right?.kind === 'literal' ? left.value === right.value : undefined;
}

function neverHolds(condition: Expression): boolean {
  const isConjunction = condition.kind === 'operation' && condition.operator === 'and';
  return isConjunction ? condition.operands.some(neverHolds) : constantTruthOf(condition) === false;
}

/** `WHERE 1 = 0` or `LIMIT 0`: a select that is there only for its columns. */
export function selectsNoRows(select: Select, query: Query | undefined): boolean {
  const count = query?.limit ?? select.top;
  return (count?.kind === 'literal' && count.value === '0') || (select.where !== undefined && neverHolds(select.where));
}
