// The range of a column that a delete removes, or that an insert brings.
import type { Delete, Insert } from '../../sql/statement-tree';
import type { Expression, Query, Select } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { conjunctsOf } from '../conditions';

export interface Bound {
  /** In lower case, without its table. */
  readonly column: string;
  /** The condition compares a function of the column, such as its date. */
  readonly derived: boolean;
  readonly side: 'lower' | 'upper';
  readonly inclusive: boolean;
  readonly value: Expression;
  readonly condition: Expression;
}

const SIDES = new Map<string, readonly Bound['side'][]>([
  ['>', ['lower']],
  ['>=', ['lower']],
  ['<', ['upper']],
  ['<=', ['upper']],
  ['=', ['lower', 'upper']],
]);

const OPPOSITE = { lower: 'upper', upper: 'lower' } as const;

export const columnNameOf = (value: Expression | undefined): string | undefined =>
  value?.kind === 'column' ? value.parts.at(-1)?.name.toLowerCase() : undefined;

function subjectOf(value: Expression): Pick<Bound, 'column' | 'derived'> | undefined {
  const [only, more] = findAll(value, 'query').length > 0 ? [] : findAll(value, 'column');
  const column = more ? undefined : columnNameOf(only);
  return column === undefined ? undefined : { column, derived: only !== value };
}

function boundsOf(condition: Expression): Bound[] {
  const [left, right, high] = condition.kind === 'operation' ? condition.operands : [];
  if (condition.kind !== 'operation' || !left || !right) return [];
  const subject = subjectOf(left) ?? subjectOf(right);
  if (!subject) return [];
  const isMirrored = !subjectOf(left);
  if (condition.operator === 'between' && high && !isMirrored) {
    return [
      { ...subject, side: 'lower', inclusive: true, value: right, condition },
      { ...subject, side: 'upper', inclusive: true, value: high, condition },
    ];
  }
  const inclusive = condition.operator.endsWith('=');
  return (SIDES.get(condition.operator) ?? []).map((side) => ({
    ...subject,
    side: isMirrored ? OPPOSITE[side] : side,
    inclusive,
    value: isMirrored ? left : right,
    condition,
  }));
}

export const boundsIn = (where: Expression | undefined): Bound[] => conjunctsOf(where).flatMap(boundsOf);

/** The one bound of a delete that removes everything older than some point. */
export function ageLimitOf({ where, from }: Delete): Bound | undefined {
  const [bound, more] = boundsIn(where);
  return bound?.side === 'upper' && !more && from.length === 0 && bound.condition === where ? bound : undefined;
}

function selectOf({ body }: Query): Select | undefined {
  if (body.kind === 'query') return selectOf(body);
  return body.kind === 'select' && body.unread.length === 0 ? body : undefined;
}

/** The bounds that the insert's own `WHERE` puts on what it copies into a column of its table. */
export function insertedBounds({ query, columns }: Insert, column: string): Bound[] {
  const select = query && selectOf(query);
  if (!select) return [];
  const hasStar = select.items.some(({ expression }) => expression.kind === 'star');
  const position = hasStar ? -1 : columns.findIndex(({ name }) => name.toLowerCase() === column);
  const item =
    select.items[position] ??
    select.items.find(({ alias, expression }) => (alias?.name.toLowerCase() ?? columnNameOf(expression)) === column);
  const source = item ? columnNameOf(item.expression) : hasStar ? column : undefined;
  return boundsIn(select.where).filter((bound) => bound.column === source && !bound.derived);
}
