import type { Expression, Query, Select } from './tree';

/** Undefined for NULL, and for any string but a plain word, since it may hold a parameter such as `'${mode}'`. */
function comparableValueOf(expression: Expression | undefined): number | string | undefined {
  if (expression?.kind !== 'literal' || expression.type === 'null') return undefined;
  const { type, value } = expression;
  if (type === 'boolean') return value === 'true' ? 1 : 0;
  if (value.trim() !== '' && !Number.isNaN(Number(value))) return Number(value);
  return type === 'string' && /^\w*$/.test(value) ? value : undefined;
}

/** Of `true`, `1`, `1 = 0` and the like. Undefined for a condition that depends on the row or on a parameter. */
export function constantTruthOf(condition: Expression): boolean | undefined {
  if (condition.kind === 'literal' && condition.type === 'null') return false;
  const alone = comparableValueOf(condition);
  if (typeof alone === 'number') return alone !== 0;
  const [left, right] =
    condition.kind === 'operation' && condition.operator === '=' ? condition.operands.map(comparableValueOf) : [];
  return left === undefined || right === undefined ? undefined : left === right;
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
