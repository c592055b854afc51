// A query: its CTEs, its body, and the clauses that apply to the whole.
import type { Span } from '../../base/source-file';
import type * as Syntax from '../../sql/tree';
import { unresolved } from '../column';
import { unknownColumns, type Columns } from '../columns';
import type { Expr, SortKey } from '../expr';
import type { Opaque, Query, Relation } from '../relation';
import { scopeAfterWith } from './ctes';
import { lowerExpr, lowerIfAny, referenceTo } from './expression';
import { NONE, UNREAD, type Lowering } from './lowering';
import type { Scope } from './scope';
import { lowerSelect } from './select';
import { lowerSetOperation } from './set-operations';
import { lowerValues } from './values';

/** `afterFirstArm` is how a recursive CTE comes into view of its later arms. */
export function lowerQuery(
  lowering: Lowering,
  body: Syntax.QueryBody,
  outer: Scope | undefined,
  afterFirstArm?: (arm: Query) => void,
): Query {
  switch (body.kind) {
    case 'query':
      return lowerWhole(lowering, body, outer, afterFirstArm);
    case 'select':
      return lowerSelect(lowering, body, outer, undefined);
    case 'set-operation':
      return lowerSetOperation(lowering, body, outer, afterFirstArm);
    case 'values':
      return lowerValues(lowering, body, outer);
    default:
      return opaqueQuery(lowering, body, UNREAD);
  }
}

function lowerWhole(
  lowering: Lowering,
  query: Syntax.Query,
  outer: Scope | undefined,
  afterFirstArm?: (arm: Query) => void,
): Query {
  const scope = scopeAfterWith(lowering, query, outer);
  for (const { name, value } of query.settings)
    lowering.settings.push({ name: name.name, value: lowerExpr(lowering, value, undefined) });
  let result: Query;
  if (query.body.kind === 'select') result = lowerSelect(lowering, query.body, scope, query);
  else {
    const body = lowerQuery(lowering, query.body, scope, afterFirstArm);
    result = sortedAndLimited(lowering, body, query, { kind: 'result', columns: body.columns, outer: scope });
  }
  return query.unread.length === 0 ? result : opaqueOver(lowering, result, query.unread, result.columns);
}

export function opaqueQuery(lowering: Lowering, node: Span & { readonly kind: string }, reason: string): Opaque {
  const { kind, start, end } = node;
  const text = lowering.textOf(node);
  return {
    kind: 'opaque',
    input: undefined,
    isPlaceholder: kind === 'placeholder',
    text,
    columns: unknownColumns(reason),
    start,
    end,
  };
}

/** For the placeholders and unread pieces that stand where a clause could. */
export function opaqueOver(
  lowering: Lowering,
  input: Relation,
  pieces: Syntax.Query['unread'],
  columns: Columns,
): Opaque {
  return {
    kind: 'opaque',
    input,
    isPlaceholder: pieces.every(({ kind }) => kind === 'placeholder'),
    text: pieces.map((piece) => lowering.textOf(piece)).join(' '),
    columns,
    start: pieces[0]?.start ?? input.start,
    end: pieces.at(-1)?.end ?? input.end,
  };
}

/** In GROUP BY, ORDER BY and DISTINCT ON, a number counts to a column of the result. */
export function lowerKey(lowering: Lowering, node: Syntax.Expression, result: Columns, scope: Scope): Expr {
  if (node.kind !== 'literal' || node.type !== 'number') return lowerExpr(lowering, node, scope);
  const name = { name: node.value, key: node.value };
  const column =
    result.at(Number(node.value) - 1) ??
    unresolved(name, 'unread', `It is not known which column is number ${node.value}.`);
  const reference = referenceTo(column, node);
  lowering.references.push(reference);
  return reference;
}

function sortKeysOf(lowering: Lowering, query: Syntax.Query, result: Columns, scope: Scope): SortKey[] {
  const byAll = query.modifiers.find((modifier) => modifier.startsWith('order by all'));
  if (byAll) {
    return result.list.map((column) => ({
      expr: referenceTo(column, query),
      isDescending: byAll.endsWith('desc'),
      nulls: undefined,
    }));
  }
  return query.orderBy.map(({ expression, descending, nulls }) => ({
    expr: lowerKey(lowering, expression, result, scope),
    isDescending: descending,
    nulls,
  }));
}

const LIMIT_MODIFIERS = ['percent', 'with ties'];

export const limitModifiersIn = (modifiers: readonly string[]): string[] =>
  modifiers.filter((each) => LIMIT_MODIFIERS.includes(each));

export function sortedAndLimited(lowering: Lowering, input: Query, query: Syntax.Query, scope: Scope): Query {
  const { columns } = input;
  const { limit, offset, limitBy, start, end } = query;
  let result = input;
  const keys = sortKeysOf(lowering, query, columns, scope);
  if (keys.length > 0) {
    const modifiers = query.modifiers.filter((modifier) => modifier.startsWith('with fill'));
    result = { kind: 'sort', input: result, keys, modifiers, columns, start, end };
  }
  if (limitBy) {
    const count = lowerExpr(lowering, limitBy.count, scope.outer);
    const by = limitBy.keys.map((key) => lowerKey(lowering, key, columns, scope));
    result = { kind: 'limit', input: result, count, offset: undefined, by, modifiers: NONE, columns, start, end };
  }
  if (!limit && !offset) return result;
  return {
    kind: 'limit',
    input: result,
    count: lowerIfAny(lowering, limit, scope.outer),
    offset: lowerIfAny(lowering, offset, scope.outer),
    by: NONE,
    modifiers: limitModifiersIn(query.modifiers),
    columns,
    start,
    end,
  };
}
