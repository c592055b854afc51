// When a name means an item of the select list that it stands in, and not a column of a table.
import { encloses } from '../../base/source-file';
import { scopingOf } from '../../dialects/scoping';
import type { ColumnReference, Select, SelectItem } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import type { Match } from './binding';
import { unresolved, type ColumnName } from './column';
import type { Names } from './names';
import { selected } from './results';
import type { Clause } from './scopes';

const GROUPING: readonly Clause[] = ['group by', 'having', 'qualify'];

/** Chooses between an alias and `column`, which is what the FROM clause has under the name. */
export function aliasFor(
  names: Names,
  select: Select,
  clause: Clause,
  reference: ColumnReference,
  name: ColumnName,
  column: Match | undefined,
): Match | undefined {
  const { aliases, groupingPrefersAlias } = scopingOf(names.sql.dialect);
  const isGrouping = GROUPING.includes(clause);
  const isLateral = aliases === 'first' || (aliases === 'lateral' && clause !== 'from');
  if (clause !== 'order by' && !isLateral && !(isGrouping && aliases !== 'ordering')) return column;

  const item = aliasesOf(names, select).get(name.key);
  const scope = names.scopes.all.get(select);
  if (!item || !scope || encloses(item, reference)) return column;
  if (clause === 'select' && item.start > reference.start && aliases !== 'first') return column;
  const alias = { column: selected(names, item, scope), sure: true };
  if (!column || aliases === 'first') return alias;
  const isOrdering = scope.query?.orderBy.some(({ expression }) => expression === reference);
  if (isOrdering || ((groupingPrefersAlias || clause === 'order by') && standsAlone(select, reference))) return alias;
  if (column.sure || mentions(names, item, name.key)) return column;
  if (isGrouping || clause === 'order by') return alias;
  const reason = `${name.name} is the alias in the select list, unless a table has a column of that name.`;
  return { column: unresolved(name, 'ambiguous', reason, [alias.column]), sure: true };
}

function aliasesOf(names: Names, select: Select): ReadonlyMap<string, SelectItem> {
  let aliases = names.aliases.get(select);
  if (!aliases) {
    aliases = new Map(
      select.items.toReversed().flatMap((item) => (item.alias ? [[names.keyOf(item.alias), item]] : [])),
    );
    names.aliases.set(select, aliases);
  }
  return aliases;
}

const mentions = (names: Names, item: SelectItem, key: string): boolean =>
  findAll(item, 'column').some(({ parts }) => parts.some((part) => names.keyOf(part) === key));

const standsAlone = (select: Select, reference: ColumnReference): boolean =>
  select.groupBy.includes(reference) || select.distinctOn.includes(reference);
