// The range of a column that a delete removes, or that an insert brings.
import type { Span } from '../../base/source-file';
import { dottedName } from '../../sql/names';
import type { Delete, Insert } from '../../sql/statement-tree';
import type { Expression, Select, Source } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { innermost } from '../columns/scopes';
import { conjunctsOf, limitsIn, type Limit } from '../../semantic/scripts/conditions';
import type { Sql } from '../../semantic/sql';

export interface Bound extends Limit {
  /** In lower case, without its table. */
  readonly column: string;
  /** The comparison is of a function of the column, such as its date. */
  readonly derived: boolean;
}

export const columnNameOf = (value: Expression | undefined): string | undefined =>
  value?.kind === 'column' ? value.parts.at(-1)?.name.toLowerCase() : undefined;

function subjectOf(value: Expression): Pick<Bound, 'column' | 'subject' | 'derived'> | undefined {
  const [only, more] = findAll(value, 'query').length > 0 ? [] : findAll(value, 'column');
  const column = more ? undefined : columnNameOf(only);
  return column === undefined ? undefined : { column, subject: value, derived: only !== value };
}

/** Where each side has a column, the left one is the subject. */
function boundsOf(condition: Expression): Bound[] {
  const sides = condition.kind === 'operation' ? condition.operands.slice(0, 2) : [];
  const [found] = sides.flatMap((side) => subjectOf(side) ?? []);
  return limitsIn(condition).flatMap((limit) => (limit.subject === found?.subject ? { ...limit, ...found } : []));
}

export const boundsIn = (where: Expression | undefined): Bound[] => conjunctsOf(where).flatMap(boundsOf);

/** The one bound of a delete that removes everything older than some point. */
export function ageLimitOf({ where, from }: Delete): Bound | undefined {
  const [bound, more] = boundsIn(where);
  return bound?.side === 'upper' && !more && from.length === 0 && bound.comparison === where ? bound : undefined;
}

/** The bounds that the insert's query puts on what it copies into a column of its table, through CTEs and subqueries. */
export function insertedBounds({ sql }: Sql, insert: Insert, column: string): Bound[] {
  const squeezed = ({ start, end }: Span): string => sql.slice(start, end).replace(/\s/g, '').toLowerCase();
  const ctes = new Map(insert.ctes.map(({ name, body }) => [name.name.toLowerCase(), body]));
  let position = insert.columns.findIndex(({ name }) => name.toLowerCase() === column);
  let [query, wanted] = [insert.query, column];
  while (query) {
    for (const { name, body } of query.ctes) ctes.set(name.name.toLowerCase(), body);
    const select = innermost(query);
    const value =
      select.kind === 'select' && select.unread.length === 0 ? valueIn(select, wanted, position) : undefined;
    if (select.kind !== 'select' || !value) return [];
    const name = value.kind === 'star' ? wanted : columnNameOf(value);
    const table = qualifierOf(value);
    const bounds = boundsIn(select.where).filter(({ subject }) =>
      name === undefined
        ? squeezed(subject) === squeezed(value)
        : columnNameOf(subject) === name && (!table || (qualifierOf(subject) ?? table) === table),
    );
    if (bounds.length > 0 || name === undefined) return bounds;

    const source = select.from.find((each) => (table ? nameOfSource(each) === table : select.from.length === 1));
    const key = source?.relation.kind === 'table' ? dottedName(source.relation.parts).toLowerCase() : '';
    const inner = ctes.get(key) ?? source?.relation;
    ctes.delete(key);
    [query, wanted, position] = [inner?.kind === 'query' ? inner : undefined, name, -1];
  }
  return [];
}

function valueIn({ items }: Select, column: string, position: number): Expression | undefined {
  const star = items.find(({ expression }) => expression.kind === 'star');
  const named = items.find(
    ({ alias, expression }) => (alias?.name.toLowerCase() ?? columnNameOf(expression)) === column,
  );
  return (star ? (named ?? star) : (items[position] ?? named))?.expression;
}

function qualifierOf(value: Expression): string | undefined {
  const qualifier =
    value.kind === 'star' ? value.qualifier.at(-1) : value.kind === 'column' ? value.parts.at(-2) : undefined;
  return qualifier?.name.toLowerCase();
}

const nameOfSource = ({ alias, relation }: Source): string | undefined =>
  (alias ?? (relation.kind === 'table' ? relation.parts.at(-1) : undefined))?.name.toLowerCase();
