import { holdsPlaceholder } from '../../base/unknown';
import type * as Syntax from '../../sql/tree';
import type { Column } from '../column';
import { NO_COLUMNS, sideBySide, unknownColumns, type Columns } from '../columns';
import { isAggregate, type Expr } from '../expr';
import { withoutProof } from '../nullability';
import type { Filter, Project, Query, Relation } from '../relation';
import { unknownCauseIn } from '../unknown-cause';
import { findIn } from '../walk';
import { lowerItem } from './aliases';
import { lowerExpr, lowerExprs, lowerIfAny, referenceTo } from './expression';
import { givesNoRows, noteRejectedNulls } from './filtered-nulls';
import { lowerFrom } from './from';
import { NONE, UNREAD, type Draft, type Lowering } from './lowering';
import { limitModifiersIn, lowerKey, opaqueOver, sortedAndLimited } from './query';
import { Block, type ClauseScope, type Scope } from './scope';
import { columnsOfStar } from './stars';

export function filtered(input: Relation, clause: Filter['clause'], condition: Expr | undefined): Relation {
  return condition ? { kind: 'filter', input, clause, condition, start: condition.start, end: condition.end } : input;
}

export function lowerSelect(
  lowering: Lowering,
  select: Syntax.Select,
  outer: Scope | undefined,
  query: Syntax.Query | undefined,
): Query {
  const { start, end } = select;
  const block = new Block(outer, select, query);
  let rows: Relation = lowerFrom(lowering, block, select.from) ?? { kind: 'one row', start, end: start };
  if (select.unread.length > 0) rows = opaqueOver(lowering, rows, select.unread, NO_COLUMNS);
  const where = lowerIfAny(lowering, select.where, block.scope('where'));
  noteRejectedNulls(block, where);
  rows = filtered(rows, 'where', where);

  const columns = lowerSelectList(lowering, block.scope('select'), select);
  const groups = lowerGroups(lowering, block.scope('group by'), select, columns);
  const having = lowerIfAny(lowering, select.having, block.scope('having'));
  const qualify = lowerIfAny(lowering, select.qualify, block.scope('qualify'));
  lowerExprs(lowering, select.otherClauses, block.scope('order by'));

  // ORDER BY may add aggregates and window calls, so the steps below the select list are put in last.
  const { sources, aggregates, windowCalls } = block;
  const project: Draft<Project> = {
    kind: 'project',
    input: rows,
    columns,
    sources,
    items: select.items,
    omitted: omittedBy(lowering, select),
    modifiers: select.modifiers,
    start,
    end,
  };
  lowering.projects.push(project);
  const result = afterSelectList(lowering, block, select, project);
  if (groups.length + aggregates.length > 0)
    rows = { kind: 'aggregate', input: rows, groups, isByAll: select.groupByAll, calls: aggregates, start, end };
  rows = filtered(rows, 'having', having);
  if (windowCalls.length > 0) rows = { kind: 'window', input: rows, calls: windowCalls, start, end };
  project.input = filtered(rows, 'qualify', qualify);
  return result;
}

const omittedBy = (lowering: Lowering, { items }: Syntax.Select): string[] =>
  items.flatMap(({ expression }): readonly string[] =>
    expression.kind === 'star' ? expression.except.map((name) => lowering.keyOf(name)) : NONE,
  );

function afterSelectList(lowering: Lowering, block: Block, select: Syntax.Select, project: Project): Query {
  const { columns, start, end } = project;
  const scope = block.scope('order by');
  let result: Query = project;
  if (select.distinct) {
    const on = select.distinctOn.map((key) => lowerKey(lowering, key, columns, scope));
    result = { kind: 'distinct', input: result, on, columns, start, end };
  }
  if (block.query) result = sortedAndLimited(lowering, result, block.query, scope);
  if (!select.top) return result;
  const count = lowerExpr(lowering, select.top, block.outer);
  return {
    kind: 'limit',
    input: result,
    count,
    offset: undefined,
    by: NONE,
    modifiers: limitModifiersIn(select.modifiers),
    columns,
    start,
    end,
  };
}

function lowerSelectList(lowering: Lowering, scope: ClauseScope, { items, from, unread }: Syntax.Select): Columns {
  const parts = items.map((item) => {
    const { expression } = item;
    if (expression.kind !== 'star') return columnsOfItem(lowering, scope, item);
    const columns = columnsOfStar(lowering, expression, scope);
    lowering.stars.push({ columns, start: expression.start, end: expression.end });
    return columns;
  });
  const listEnd = from[0]?.start ?? Infinity;
  if (unread.some(({ start }) => start < listEnd)) parts.push(unknownColumns(UNREAD));
  return sideBySide(parts);
}

function columnsOfItem(lowering: Lowering, scope: ClauseScope, item: Syntax.SelectItem): Column | Columns {
  const column = lowerItem(lowering, scope, item);
  const { expr } = column;
  const mayBeSeveral = expr.kind === 'opaque' || (expr.kind === 'call' && expr.name === 'columns');
  if (holdsPlaceholder(column.name) || (mayBeSeveral && !item.alias)) {
    return unknownColumns(unknownCauseIn(lowering.sql, item) ?? UNREAD);
  }
  const losesProof = column.nullability.kind === 'sometimes' && givesNoRows(scope.block);
  return losesProof ? { ...column, nullability: withoutProof(column.nullability) } : column;
}

function lowerGroups(lowering: Lowering, scope: ClauseScope, select: Syntax.Select, result: Columns): Expr[] {
  if (select.groupByAll)
    return result.list
      .filter((column) => !isSummary(column))
      .map((column) => referenceTo(column, spanOf(column, select)));
  return select.groupBy
    .flatMap((group) => (group.kind === 'call' && group.name === 'row' ? group.args : [group]))
    .map((group) => lowerKey(lowering, group, result, scope));
}

const spanOf = (column: Column, select: Syntax.Select) => (column.kind === 'computed' ? column.expr : select);

/** It holds an aggregate or a window call, itself or through the aliases that it uses. */
function isSummary(column: Column): boolean {
  const columns = new Set([column]);
  for (const each of columns) {
    if (each.kind !== 'computed') continue;
    if (findIn(each.expr, 'call').some((call) => call.over !== undefined || isAggregate(call))) return true;
    for (const reference of findIn(each.expr, 'column')) if (!reference.source) columns.add(reference.column);
  }
  return false;
}
