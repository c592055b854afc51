// The rows of a change's RETURNING, as a query.
import type { Span } from '../base/source-file';
import { rangeNameOf } from '../sql/names';
import type { Delete, Insert, Update } from '../sql/statement-tree';
import type { Expression, Identifier, Query, SelectItem, Source, Star, TableName } from '../sql/tree';
import { findAll } from '../sql/walk';
import { expressionAt, rewritten, statementAt } from './rewriting';

/** As the DDL spells it. */
export type TypeNameOf = (table: TableName, column: string) => string | undefined;

/** `SELECT * FROM table`. */
export function queryOfTable(place: Span, table: TableName): Query {
  const query = statementAt(place, 'select * from given', { given: table });
  if (query.kind !== 'query') throw new Error('A query of our own is no query.');
  return query;
}

interface NewValue extends SelectItem {
  readonly alias: Identifier;
}

/** Undefined where an assignment is not of one value to one column. */
function newValuesOf({ assignments, target: { relation } }: Update, typeNameOf: TypeNameOf): NewValue[] | undefined {
  const values = assignments.flatMap(({ target, value, start, end }): NewValue | [] => {
    const [alias, field] = target.kind === 'column' ? target.parts : [];
    if (!alias || field || !value || value.kind === 'keyword') return [];
    const type = relation.kind === 'table' ? typeNameOf(relation, alias.name) : undefined;
    const expression = type === undefined ? value : expressionAt(value, `cast(given as ${type})`, { given: value });
    return { kind: 'item', expression, alias, start, end };
  });
  return values.length === assignments.length ? values : undefined;
}

/** An update returns its target's columns as it leaves them. */
function updatedItemsOf(update: Update, typeNameOf: TypeNameOf): SelectItem[] | undefined {
  const { target, from, returning } = update;
  const newValues = newValuesOf(update, typeNameOf);
  const rangeNames = [target, ...from].flatMap((source) => rangeNameOf(source) ?? []);
  // Only a scope could tell whose column a bare name in a subquery is.
  const hasSubquery = returning.some((item) => findAll(item, 'query').length > 0);
  if (!newValues || hasSubquery || rangeNames.length <= from.length) return undefined;

  const isOfTarget = (qualifier: Identifier | undefined): boolean =>
    !qualifier || qualifier.name.toLowerCase() === rangeNameOf(target);
  const withNewValues = (expression: Expression): Expression =>
    rewritten(expression, (node) => {
      if (node.kind === 'star') return isOfTarget(node.qualifier.at(-1)) ? { ...node, replace: newValues } : undefined;
      if (node.kind !== 'column' || !isOfTarget(node.parts.at(-2))) return undefined;
      const name = node.parts.at(-1)?.name.toLowerCase();
      return newValues.find(({ alias }) => alias.name.toLowerCase() === name)?.expression;
    });
  const starsFor = (star: Star): Star[] =>
    rangeNames.map((name) => ({ ...star, qualifier: [{ name, quoted: false, start: star.start, end: star.end }] }));

  return returning.flatMap((item) => {
    const { expression } = item;
    const alias = item.alias ?? (expression.kind === 'column' ? expression.parts.at(-1) : undefined);
    const expanded =
      expression.kind === 'star' && expression.qualifier.length === 0 ? starsFor(expression) : [expression];
    return expanded.map((each) => ({ ...item, alias, expression: withNewValues(each) }));
  });
}

/**
 * Its first source is the change's target. That of an update or a delete is read before the change, and that of an insert
 * stands for the rows which it has written. Undefined where no query can say what is returned.
 */
export function returnedBy(change: Insert | Update | Delete, typeNameOf: TypeNameOf): Query | undefined {
  const items = change.kind === 'update' ? updatedItemsOf(change, typeNameOf) : change.returning;
  const table = change.kind === 'insert' ? change.table : change.target.relation;
  if (!items?.length || table.kind !== 'table') return undefined;
  const query = queryOfTable(change, table);
  if (query.body.kind !== 'select') return undefined;
  if (change.kind === 'insert') return { ...query, body: { ...query.body, items } };
  const { ctes, recursive, target, where } = change;
  const joined = change.from.map((source): Source => ({ ...source, join: source.join ?? 'cross' }));
  return { ...query, ctes, recursive, body: { ...query.body, items, from: [target, ...joined], where } };
}
