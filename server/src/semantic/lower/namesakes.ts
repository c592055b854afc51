// A bare name that several entries of one FROM clause have.
import { encloses } from '../../base/source-file';
import type * as Syntax from '../../sql/tree';
import type { ColumnName } from '../column';
import type { Source } from '../relation';
import { impliedName } from './aliases';
import type { Lowering } from './lowering';
import type { Clause, ClauseScope } from './scope';

const AFTER_SELECT_LIST: readonly Clause[] = ['group by', 'having', 'qualify', 'order by'];

/** The entries besides `source` that list the name. Undefined where there are none, or an engine may tell which is meant. */
export function namesakesOf(
  lowering: Lowering,
  { block, clause, sources }: ClauseScope,
  reference: Syntax.ColumnReference,
  { key }: ColumnName,
  source: Source,
): Source[] | undefined {
  const { select } = block;
  if (sources.length < 2 || !select || block.shared.has(key)) return undefined;
  if (lowering.scoping.usingPrefersLeft && block.sharedAt.size > 0) return undefined;
  const others = sources.filter(
    (other) => other !== source && other.columns.listed(key) && !block.testedOnly.has(other),
  );
  if (others.length === 0) return undefined;

  // Commas and brackets hide some entries from a join's condition.
  const hidesEntries = ({ join, relation }: Syntax.Source): boolean =>
    join === 'cross' || relation.kind === 'join-group';
  if ((clause === 'on' || clause === 'from') && select.from.some(hidesEntries)) return undefined;

  const followsList = AFTER_SELECT_LIST.includes(clause);
  const mayBeMeant = (item: Syntax.SelectItem): boolean => {
    const { alias, expression } = item;
    if (encloses(item, reference)) return false;
    if (alias) return lowering.keyOf(alias) === key && (followsList || lowering.scoping.aliases === 'lateral');
    if (expression.kind === 'placeholder') return true;
    return followsList && (expression.kind === 'star' || impliedName(lowering, expression).key === key);
  };
  return select.items.some(mayBeMeant) ? undefined : others;
}
