// Brings functions and operators to their canonical names and arguments.
import { byWord, wordSet } from '../../base/word-set';
import { dottedName } from '../../sql/names';
import type * as Syntax from '../../sql/tree';
import { isCall, type Call, type Expr } from '../expr';
import { functionNamed } from '../functions/catalogue';
import { isNeverNull, NEVER_NULL } from '../nullability';
import type { SqlType } from '../types/type';
import { writtenType } from '../types/written-type';
import { call, cast, negated, spelledAs } from './build';
import { lowerExpr, lowerExprs, lowerIfAny } from './expression';
import { NONE, type Draft, type Lowering } from './lowering';
import { nearestClause, type Scope } from './scope';
import { timeArithmeticOf, timeCallOf } from './time-calls';
import { lowerSortKeys, lowerWindow } from './windows';

/** Functions that are casts when they have one argument. */
const CASTS = byWord({
  date: 'date todate todate32 to_date',
  varchar: 'tostring to_varchar',
  datetime: 'todatetime',
  int32: 'toint32',
  int64: 'toint64',
  uint8: 'touint8',
  uint32: 'touint32',
  uint64: 'touint64',
  float32: 'tofloat32',
  float64: 'tofloat64 to_double',
});

/** Functions that are operators when they have this many arguments. */
const OPERATORS: ReadonlyMap<string, readonly [operator: string, count: number]> = new Map([
  ['isnull', ['is null', 1]],
  ['isnotnull', ['is not null', 1]],
  ['equal_null', ['is not distinct from', 2]],
  ['equals', ['=', 2]],
]);

/** Schemas that hold an engine's own functions. */
const BUILT_IN_SCHEMAS = wordSet('pg_catalog sys');

export function lowerCall(lowering: Lowering, node: Syntax.Call, scope: Scope | undefined): Expr {
  const schema = dottedName(node.qualifier).toLowerCase();
  const spelling = schema === '' || BUILT_IN_SCHEMAS.has(schema) ? node.name : `${schema}.${node.name}`;
  const countsRows = spelling.startsWith('count') && node.args[0]?.kind === 'star' && !node.distinct;
  const args = countsRows ? NONE : lowerExprs(lowering, node.args, scope);

  const isPlain =
    !node.over && !node.filter && !node.distinct && node.orderBy.length === 0 && node.modifiers.length === 0;
  const rewritten = isPlain ? rewrittenCall(lowering, spelling, args, node) : undefined;
  if (rewritten) return rewritten;

  const built = conditionalAggregate(lowering, spelling, args, node) ?? call(lowering, spelling, args, node);
  built.isDistinct = node.distinct;
  built.orderBy = lowerSortKeys(lowering, node.orderBy, scope);
  built.filter ??= lowerIfAny(lowering, node.filter, scope);
  built.over = node.over && lowerWindow(lowering, node.over, scope);
  built.ignoresNulls = node.ignoresNulls;
  built.modifiers = node.modifiers;
  enterInBlock(built, scope);
  return built;
}

function rewrittenCall(
  lowering: Lowering,
  spelling: string,
  args: readonly Expr[],
  node: Syntax.Call,
): Expr | undefined {
  const [first] = args;
  const type = args.length === 1 ? CASTS.get(spelling) : undefined;
  if (first && type) return cast(first, convertedType(type), node);
  const [operator, count] = OPERATORS.get(spelling) ?? [];
  if (operator && args.length === count) return call(lowering, operator, args, node);
  return timeCallOf(lowering, spelling, args, node);
}

/** It has no name, since the engine decides which type of the family such a function gives. */
function convertedType(type: string): SqlType {
  const { family } = writtenType(type);
  const bits = Number(/\d+$/.exec(type)?.[0]);
  if (family === 'integer') return { family, bits, isUnsigned: type.startsWith('u') };
  return family === 'float' ? { family, bits } : { family };
}

/** `count_if(c)` and `sumIf(x, c)` are aggregates with a filter. */
function conditionalAggregate(
  lowering: Lowering,
  spelling: string,
  args: readonly Expr[],
  node: Syntax.Call,
): Draft<Call> | undefined {
  const plain = spelling.endsWith('if') && !node.filter ? spelling.replace(/_?if$/, '') : undefined;
  if (!plain || args.length === 0 || functionNamed(plain, lowering.dialect)?.role !== 'aggregate') return undefined;
  const built = spelledAs(lowering, call(lowering, plain, args.slice(0, -1), node), spelling);
  built.filter = args.at(-1);
  return built;
}

function enterInBlock(built: Draft<Call>, scope: Scope | undefined): void {
  const block = built.over || built.definition?.role === 'aggregate' ? nearestClause(scope)?.block : undefined;
  if (!block) return;
  if (built.over) {
    block.windowCalls.push(built);
    return;
  }
  block.aggregates.push(built);
  const isGrouped = block.select && (block.select.groupBy.length > 0 || block.select.groupByAll);
  const hasRows = isGrouped && !built.filter && built.definition?.nulls === 'when-empty';
  if (hasRows && built.args.every(isNeverNull)) built.nullability = NEVER_NULL;
}

const ASSOCIATIVE = wordSet('and or ||');
const LEFT_TO_RIGHT = wordSet('+ - * /');
const SAME_OPERATORS: ReadonlyMap<string, string> = new Map([
  ['<=>', 'is not distinct from'],
  ['mod', '%'],
  ['~~', 'like'],
  ['~~*', 'ilike'],
  ['!~~', 'not like'],
]);

export function lowerOperation(lowering: Lowering, node: Syntax.Operation, scope: Scope | undefined): Expr {
  const operator = SAME_OPERATORS.get(node.operator) ?? node.operator;
  const operands = node.operands.map((operand) => lowerExpr(lowering, operand, scope));
  const [first] = operands;
  if (first && operands.length === 1) {
    if (operator === '+') return first;
    return operator === '-' ? negated(lowering, first, node) : call(lowering, operator, operands, node);
  }
  if (ASSOCIATIVE.has(operator)) {
    const flat = operands.flatMap((operand) => (isCall(operand, operator) ? operand.args : operand));
    return call(lowering, operator, flat, node);
  }
  if (!LEFT_TO_RIGHT.has(operator)) return call(lowering, operator, operands, node);
  const flat = isCall(first, operator) && first.args.length > 1 ? [...first.args, ...operands.slice(1)] : operands;
  return timeArithmeticOf(lowering, operator, flat, node) ?? call(lowering, operator, flat, node);
}
