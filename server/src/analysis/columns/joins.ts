// The columns of a whole FROM clause.
import { scopingOf } from '../../dialects/scoping';
import type { Source } from '../../sql/tree';
import {
  inUnknownOrder,
  unknownColumns,
  unresolved,
  type Column,
  type ColumnName,
  type Columns,
  type Passed,
} from './column';
import { columnsOfInput } from './inputs';
import type { Names } from './names';
import type { Input, Scope } from './scopes';
import { sideBySide } from './side-by-side';

/** What `*` gives. Each column is passed from its input, or merged from both sides of a full join. */
export function joinedColumns(names: Names, scope: Scope): Columns {
  return names.remember(scope, () => {
    let parts: Columns[] = [];
    for (const input of scope.inputs) {
      const { source } = input;
      if (source.join === 'semi' || source.join === 'anti') continue;
      // ARRAY JOIN adds no column to a star.
      if (source.modifiers.includes('array') && source.alias) continue;
      const right = throughStar(names, columnsOfInput(names, input), undefined, input);
      if (source.natural || source.using.length > 0)
        parts = [joinByName(names, sideBySide(names, parts), right, source)];
      else if (source.modifiers.includes('array')) parts = [overlaid(sideBySide(names, parts), right)];
      else parts.push(right);
    }
    if (mayJoinMore(scope)) parts.push(unknownColumns('Part of the FROM clause is unknown, or could not be read.'));
    return parts.length === 1 && parts[0] ? parts[0] : sideBySide(names, parts);
  });
}

export function mayJoinMore({ owner }: Scope): boolean {
  if (owner.kind !== 'select') return false;
  const end = (owner.where ?? owner.groupBy[0])?.start ?? Infinity;
  return owner.unread.some(({ start }) => start < end);
}

export function throughStar(names: Names, columns: Columns, scope: Scope | undefined, input?: Input): Columns {
  const pass = (column: Column): Passed =>
    !input && column.kind === 'passed'
      ? { ...column, scope }
      : { kind: 'passed', name: column.name, key: column.key, column, input, scope };
  const suppose = (name: ColumnName): Column | undefined => {
    const column = names.find(columns, name);
    return column && pass(column);
  };
  return { list: columns.list.map(pass), gap: columns.gap && { ...columns.gap, suppose } };
}

/** `ARRAY JOIN a` puts the elements in the array's place. */
function overlaid(left: Columns, { list: [element] }: Columns): Columns {
  return { ...left, list: left.list.map((column) => (column.key === element?.key ? element : column)) };
}

function joinByName(names: Names, left: Columns, right: Columns, source: Source): Columns {
  const keys = source.natural
    ? left.list.filter(({ key }) => names.listed(right, key))
    : source.using.map((identifier) => names.nameOf(identifier));
  const shared = new Map(
    keys.map(({ name, key }): [string, Column] => {
      const side = (columns: Columns): Column =>
        names.find(columns, { name, key }) ??
        unresolved({ name, key }, 'missing', `A side of the join has no ${name}.`);
      if (source.join !== 'full') return [key, side(source.join === 'right' ? right : left)];
      return [key, { kind: 'merged', name, key, by: 'full join', columns: [side(left), side(right)] }];
    }),
  );
  const rest = ({ list, gap }: Columns): Columns => ({
    list: list.filter(({ key }) => !shared.has(key)),
    gap: gap && { ...gap, after: 0 },
  });
  const { usingColumnsLead } = scopingOf(names.sql.dialect);
  if (usingColumnsLead !== false) {
    const columns = sideBySide(names, [...shared.values(), rest(left), rest(right)]);
    const isCertain = usingColumnsLead ?? [...shared.keys()].every((key, index) => left.list[index]?.key === key);
    return isCertain
      ? columns
      : inUnknownOrder(columns, 'It is not known where this engine puts the columns of USING.');
  }
  const inPlace = { ...left, list: left.list.map((column) => shared.get(column.key) ?? column) };
  const unlisted = [...shared.values()].filter(({ key }) => !names.listed(left, key));
  return sideBySide(names, [inPlace, ...unlisted, rest(right)]);
}
