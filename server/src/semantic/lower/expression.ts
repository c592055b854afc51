import type { Span } from '../../base/source-file';
import type * as Syntax from '../../sql/tree';
import { generated, type Column } from '../column';
import type { Columns } from '../columns';
import { resultsOf, type Case, type ColumnRef, type Expr, type Field } from '../expr';
import { MAYBE_NULL, NEVER_NULL, withoutProof, type Nullability } from '../nullability';
import type { Source } from '../relation';
import { quotedRunDateIn } from '../sql-text';
import { typeNamed, typeOfChoice } from '../types/inference';
import { excludesNull } from '../types/written-type';
import { findIn } from '../walk';
import { bind, sourcesNamed, type BoundColumn } from './binding';
import { call, cast, literal, nullabilityOfBranches, opaqueExpr, word } from './build';
import { lowerCall, lowerOperation } from './calls';
import { isFilteredOn, nullabilityIn } from './filtered-nulls';
import { NONE, type Lowering } from './lowering';
import { lowerQuery } from './query';
import { blocksBetween, nearestClause, type Scope } from './scope';
import { columnsOfStar } from './stars';
import { intervalOf } from './time-calls';

const UNTYPED = { type: undefined, nullability: MAYBE_NULL };

export function lowerExpr(lowering: Lowering, node: Syntax.Expression, scope: Scope | undefined): Expr {
  const { start, end } = node;
  switch (node.kind) {
    case 'column':
      return lowerReference(lowering, node, scope);
    case 'literal': {
      const lowered = literal(node.type, node.value, node, lowering.dialect);
      return node.unescaped === undefined ? lowered : { ...lowered, unescaped: node.unescaped };
    }
    case 'parameter':
      return { kind: 'parameter', name: node.text.toLowerCase(), isVariable: false, ...UNTYPED, start, end };
    case 'keyword':
      return word(node.word, node);
    case 'call':
      return lowerCall(lowering, node, scope);
    case 'operation':
      return lowerOperation(lowering, node, scope);
    case 'cast':
      return lowerCast(lowering, node, scope);
    case 'case':
      return lowerCase(lowering, node, scope);
    case 'interval':
      return intervalOf(lowering, lowerExpr(lowering, node.value, scope), node.unit, node);
    case 'field':
      return fieldOf(lowering, lowerExpr(lowering, node.operand, scope), node.field);
    case 'lambda': {
      const parameters = node.parameters.map((name) => generated(lowering.nameOf(name), 'lambda', NONE));
      const body = lowerExpr(lowering, node.body, { kind: 'lambda', parameters, outer: scope });
      return { kind: 'lambda', parameters, body, ...UNTYPED, start, end };
    }
    case 'named': {
      const value = lowerExpr(lowering, node.value, scope);
      const { type, nullability } = value;
      return {
        kind: 'named',
        name: node.name.name,
        key: lowering.keyOf(node.name),
        value,
        type,
        nullability,
        start,
        end,
      };
    }
    case 'star': {
      const clause = nearestClause(scope);
      return clause ? wholeRow(columnsOfStar(lowering, node, clause), node) : word('*', node);
    }
    case 'query': {
      const query = lowerQuery(lowering, node, scope);
      const [only, other] = query.columns.list;
      // A subquery that finds no row gives NULL.
      return { kind: 'subquery', query, type: other ? undefined : only?.type, nullability: MAYBE_NULL, start, end };
    }
    case 'placeholder':
    case 'opaque':
      return opaqueExpr(lowering, node);
  }
}

export const lowerExprs = (
  lowering: Lowering,
  nodes: readonly Syntax.Expression[],
  scope: Scope | undefined,
): readonly Expr[] => (nodes.length === 0 ? NONE : nodes.map((node) => lowerExpr(lowering, node, scope)));

export const lowerIfAny = (
  lowering: Lowering,
  node: Syntax.Expression | undefined,
  scope: Scope | undefined,
): Expr | undefined => node && lowerExpr(lowering, node, scope);

const wholeRow = (columns: Columns, { start, end }: Span): Expr => ({
  kind: 'row',
  columns,
  type: { family: 'struct' },
  nullability: NEVER_NULL,
  start,
  end,
});

/** `ROWNUM` and `ids.nextval` are written like columns, and are calls. */
function pseudoColumnOf(
  lowering: Lowering,
  { parts }: Syntax.ColumnReference,
  scope: Scope | undefined,
): string | undefined {
  const last = parts.at(-1);
  const name = last?.quoted ? undefined : last?.name.toLowerCase();
  if (parts.length === 1) return name === 'rownum' && lowering.scoping.hasRownum ? name : undefined;
  return name === 'nextval' && sourcesNamed(lowering, scope, parts.slice(0, -1)).length === 0 ? name : undefined;
}

function lowerReference(lowering: Lowering, reference: Syntax.ColumnReference, scope: Scope | undefined): Expr {
  lowering.observe?.(lowering, reference, scope);
  const date = quotedRunDateIn(lowering.sql, reference);
  if (date !== undefined) return literal('string', date, reference, lowering.dialect);
  const pseudoColumn = pseudoColumnOf(lowering, reference, scope);
  if (pseudoColumn) return call(lowering, pseudoColumn, NONE, reference);
  const binding = bind(lowering, reference, scope);
  if (binding.kind === 'row') return wholeRow(binding.source.columns, reference);
  const part = binding.kind === 'column' ? binding.part : 0;
  const nameSpan = reference.parts[part] ?? reference;
  const span = { start: reference.start, end: nameSpan.end };
  let expr: Expr =
    binding.kind === 'column'
      ? boundReference(lowering, binding, scope, span, nameSpan)
      : { kind: 'parameter', name: lowering.textOf(nameSpan).toLowerCase(), isVariable: true, ...UNTYPED, ...span };
  for (const field of reference.parts.slice(part + 1)) expr = fieldOf(lowering, expr, field);
  return expr;
}

function boundReference(
  lowering: Lowering,
  binding: BoundColumn,
  scope: Scope | undefined,
  span: Span,
  nameSpan: Span,
): ColumnRef {
  const { column, source, foundIn, rivals = NONE, alsoIn } = binding;
  const clause = nearestClause(scope);
  const levelsOut = foundIn?.kind === 'clause' ? blocksBetween(scope, foundIn.block) : 0;
  const reference: ColumnRef = {
    kind: 'column',
    column,
    source,
    isOuter: levelsOut > 0,
    levelsOut,
    rivals,
    alsoIn,
    nameSpan,
    type: binding.type ?? column.type,
    nullability: nullabilityIn(lowering, clause, column, source),
    start: span.start,
    end: span.end,
  };
  lowering.references.push(reference);
  return reference;
}

/** A reference that the SQL implies and does not spell out, as USING and `GROUP BY 1` do. */
export function referenceTo(column: Column, span: Span, source?: Source): ColumnRef {
  if (column.kind === 'passed' && column.source && !source) return referenceTo(column.column, span, column.source);
  return columnRef(column, span, source);
}

export function columnRef(column: Column, span: Span, source?: Source): ColumnRef {
  const { type, nullability } = column;
  return {
    kind: 'column',
    column,
    source,
    isOuter: false,
    levelsOut: 0,
    rivals: NONE,
    alsoIn: undefined,
    nameSpan: span,
    type,
    nullability,
    start: span.start,
    end: span.end,
  };
}

function fieldOf(lowering: Lowering, operand: Expr, field: Pick<Syntax.Identifier, 'name' | 'quoted' | 'end'>): Field {
  const fields = operand.type?.family === 'struct' ? operand.type.fields : undefined;
  const type = fields?.find(({ name }) => name.toLowerCase() === field.name.toLowerCase())?.type;
  return {
    kind: 'field',
    operand,
    name: field.name,
    key: lowering.keyOf(field),
    type,
    nullability: MAYBE_NULL,
    start: operand.start,
    end: field.end,
  };
}

function lowerCast(lowering: Lowering, node: Syntax.Cast, scope: Scope | undefined): Expr {
  const operand = lowerExpr(lowering, node.operand, scope);
  const type = typeNamed(node.type.text, lowering.dialect);
  if (type.family === 'interval' && operand.kind === 'literal') return intervalOf(lowering, operand, undefined, node);
  const built = cast(operand, type, node, node.safe);
  built.modifiers = node.modifiers ?? NONE;
  if (!node.safe && excludesNull(node.type.text, lowering.dialect)) built.nullability = NEVER_NULL;
  return built;
}

function lowerCase(lowering: Lowering, node: Syntax.Case, scope: Scope | undefined): Case {
  const { start, end } = node;
  const operand = lowerIfAny(lowering, node.operand, scope);
  const branches = node.branches.map(({ when, result }) => ({
    when: lowerExpr(lowering, when, scope),
    result: lowerExpr(lowering, result, scope),
  }));
  const otherwise = lowerIfAny(lowering, node.otherwise, scope);
  const results = resultsOf({ branches, otherwise });
  let nullability: Nullability = otherwise
    ? nullabilityOfBranches(results)
    : { kind: 'sometimes', because: 'case without else', at: { start, end } };

  // A filter on what the branches test may leave only the rows that they cover.
  const block = nearestClause(scope)?.block;
  if (block && nullability.kind === 'sometimes') {
    const tests = [...(operand ? [operand] : []), ...branches.map(({ when }) => when)];
    const tested = tests.flatMap((test) => findIn(test, 'column'));
    if (tested.some(({ column }) => isFilteredOn(block, column))) nullability = withoutProof(nullability);
  }
  // Postgres weighs the ELSE first when it chooses a type.
  const elseFirst = [otherwise ?? literal('null', 'null', node), ...branches.map(({ result }) => result)];
  return {
    kind: 'case',
    operand,
    branches,
    otherwise,
    type: typeOfChoice(elseFirst, lowering.dialect),
    nullability,
    start,
    end,
  };
}
