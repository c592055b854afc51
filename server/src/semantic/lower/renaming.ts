import type { Identifier } from '../../sql/tree';
import { passed, unresolved } from '../column';
import { Columns } from '../columns';
import type { Lowering } from './lowering';

/** Under a list of names, as in `t (a, b)`. The list may be shorter than the columns. */
export function renamed(lowering: Lowering, columns: Columns, identifiers: readonly Identifier[]): Columns {
  if (identifiers.length === 0) return columns;
  const { gap } = columns;
  const given = identifiers.map((identifier, index) => {
    const name = lowering.nameOf(identifier);
    return passed(name, columns.at(index) ?? unresolved(name, 'unread', gap?.reason ?? 'There are too many names.'));
  });
  const rest = gap && gap.after < given.length ? [] : columns.list.slice(given.length);
  const isComplete = !gap || (gap.namesOnly && rest.length === 0);
  return new Columns(
    [...given, ...rest],
    isComplete ? undefined : { ...gap, after: Math.max(gap.after, given.length) },
  );
}
