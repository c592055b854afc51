import type { Identifier } from '../../sql/tree';
import { passed, unresolved, type WrittenName } from '../column';
import { Columns } from '../columns';
import type { Lowering } from './lowering';

export const renamed = (lowering: Lowering, columns: Columns, identifiers: readonly Identifier[]): Columns =>
  underNames(
    columns,
    identifiers.map((identifier) => lowering.nameOf(identifier)),
  );

/** Under a list of names, as in `t (a, b)`. The list may be shorter than the columns. */
export function underNames(columns: Columns, names: readonly WrittenName[]): Columns {
  if (names.length === 0) return columns;
  const { gap } = columns;
  const given = names.map((name, index) =>
    passed(name, columns.at(index) ?? unresolved(name, 'unread', gap?.reason ?? 'There are too many names.')),
  );
  const rest = gap && gap.after < given.length ? [] : columns.list.slice(given.length);
  const isComplete = !gap || (gap.namesOnly && rest.length === 0);
  return new Columns(
    [...given, ...rest],
    isComplete ? undefined : { ...gap, after: Math.max(gap.after, given.length) },
  );
}
