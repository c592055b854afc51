// What each kind of expression does to the facts of its operands.
import type { Call, Case, ColumnReference, Expression, Literal, Operation, Query } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { byWord, wordSet } from '../../base/word-set';
import { DATE_CLOCKS, TIMESTAMP_CLOCKS, VOLATILE } from '../functions';
import { bindingOf } from './binding';
import { anyOf, commonType, NOTHING_KNOWN, nullWhereAnyIs, withoutProof, type Facts } from './fact-values';
import type { Inference } from './facts';
import { isFilteredOn } from './filters';
import type { Scope } from './scopes';
import { coarseType, type CoarseType } from './types';

const RESULT_TYPES = byWord<CoarseType>({
  text: `upper lower trim ltrim rtrim btrim initcap concat_ws replace split_part lpad rpad to_char to_varchar tostring
    to_hex format_date formatdatetime string_agg listagg regexp_replace`,
  integer: `count count_if countif count_big uniq uniqexact approx_distinct row_number rank dense_rank ntile length
    char_length datediff date_diff year month day toyyyymm toyyyymmdd toint32 toint64 touint8 touint32 touint64`,
  float: 'tofloat32 tofloat64 to_double random rand',
  date: `${DATE_CLOCKS} date todate todate32 to_date make_date last_day tomonday tostartofmonth tostartofweek`,
  timestamp: `${TIMESTAMP_CLOCKS} timestamp to_timestamp to_timestamp_ntz todatetime todatetime64 tostartofday
    tostartofhour tostartofminute timestamp_trunc timestamp_add timestamp_sub timestamp_seconds timestamp_millis
    timestamp_micros`,
  boolean: 'exists bool_and bool_or',
  array: 'array array_agg grouparray collect_list',
  struct: 'row struct',
});

const NEVER_NULL = new Set([
  ...wordSet(
    'count count_if countif count_big uniq uniqexact row_number rank dense_rank ntile exists array row struct',
  ),
  ...VOLATILE,
]);

/** NULL exactly where an argument is. */
const PASSES_NULL = wordSet(`
  upper lower trim ltrim rtrim btrim initcap md5 sha1 sha2 sha256 to_hex to_utf8 hex abs round floor ceil ceiling length
  date todate todatetime tostring to_varchar date_trunc timestamp_trunc dateadd date_add date_sub extract year month day
  tostartofday tostartofmonth tostartofhour
`);

const KEEPS_TYPE = wordSet(
  'min max any_value arbitrary max_by min_by argmax argmin first_value last_value lag lead abs',
);
const COMPARISONS = wordSet('= <> < <= > >= like ilike between not');

export function expressionFacts(
  expression: Exclude<Expression, ColumnReference | Query>,
  scope: Scope | undefined,
  inference: Inference,
): Facts {
  const of = (operand: Expression): Facts => inference.expression(operand, scope);
  switch (expression.kind) {
    case 'literal':
      return literalFacts(expression);
    case 'keyword':
      return { nullability: expression.word === 'default' ? 'unknown' : 'never' };
    case 'interval':
      return nullWhereAnyIs([of(expression.value)]);
    case 'cast': {
      const operand = nullWhereAnyIs([of(expression.operand)]);
      const nulls = expression.safe && operand.nullability === 'never' ? NOTHING_KNOWN : operand;
      return { ...nulls, type: coarseType(expression.type.text), dataType: expression.type.text };
    }
    case 'case':
      return caseFacts(expression, scope, inference);
    case 'operation':
      return operationFacts(expression, of);
    case 'call':
      return callFacts(expression, scope, of);
    default:
      return NOTHING_KNOWN;
  }
}

function literalFacts(literal: Literal): Facts {
  if (literal.type === 'null') return { nullability: 'sometimes', because: 'null literal', at: literal };
  if (literal.type !== 'number') return { type: literal.type === 'string' ? 'text' : 'boolean', nullability: 'never' };
  const type = /^\d+$/.test(literal.value) ? 'integer' : /^\d*\.\d*$/.test(literal.value) ? 'decimal' : undefined;
  return { type, nullability: 'never' };
}

/** A condition may guard a branch against its NULLs, so only a NULL that is written there is proof. */
function branchFacts(branches: readonly Expression[], of: (branch: Expression) => Facts): Facts {
  const isWritten = (branch: Expression): boolean =>
    branch.kind === 'cast' ? isWritten(branch.operand) : branch.kind === 'literal';
  return anyOf(branches.map((branch) => (isWritten(branch) ? of(branch) : withoutProof(of(branch)))));
}

function caseFacts(expression: Case, scope: Scope | undefined, inference: Inference): Facts {
  const { branches, operand, otherwise } = expression;
  const results = [...branches.map(({ result }) => result), ...(otherwise ? [otherwise] : [])];
  const found = branchFacts(results, (branch) => inference.expression(branch, scope));
  const facts: Facts = otherwise
    ? found
    : { ...found, nullability: 'sometimes', because: 'case without else', at: expression };
  if (facts.nullability !== 'sometimes' || !scope) return facts;
  // A filter on what the branches test may leave only the rows that they cover.
  const tested = [...(operand ? [operand] : []), ...branches.map(({ when }) => when)].flatMap((each) =>
    findAll(each, 'column'),
  );
  const { names } = inference;
  return tested.some((reference) => isFilteredOn(scope, bindingOf(names, reference).column))
    ? withoutProof(facts)
    : facts;
}

function operationFacts({ operator, operands }: Operation, of: (operand: Expression) => Facts): Facts {
  if (operator.startsWith('is ')) return { type: 'boolean', nullability: 'never' };
  const all = operands.map(of);
  const nulls = nullWhereAnyIs(all);
  if (COMPARISONS.has(operator)) return { ...nulls, type: 'boolean' };
  if (operator === 'and' || operator === 'or') return { ...withoutProof(nulls), type: 'boolean' };
  // Oracle skips a NULL in a concatenation, and some engines give NULL for a division by zero.
  if (operator === '||')
    return { ...withoutProof(nulls), type: all.some(({ type }) => type === 'text') ? 'text' : undefined };
  if (operator === '/') return nulls.nullability === 'never' ? NOTHING_KNOWN : nulls;
  if (!['+', '-', '*'].includes(operator)) return NOTHING_KNOWN;
  const { type } = commonType(all);
  if (type === 'integer' || type === 'decimal' || type === 'float') return { ...nulls, type };
  const shiftsTimestamp = all[0]?.type === 'timestamp' && operands.slice(1).every(({ kind }) => kind === 'interval');
  return { ...nulls, type: shiftsTimestamp ? 'timestamp' : undefined };
}

function callFacts(call: Call, scope: Scope | undefined, of: (argument: Expression) => Facts): Facts {
  const { name, args } = call;
  const [first] = args;
  const type = RESULT_TYPES.get(name);
  if (NEVER_NULL.has(name)) return { type, nullability: 'never' };
  if (!first) return { type, nullability: 'unknown' };
  if (PASSES_NULL.has(name) && !KEEPS_TYPE.has(name)) return { ...nullWhereAnyIs(args.map(of)), type };
  if (name === 'nullif') return { ...of(first), nullability: 'sometimes', because: 'nullif', at: call };
  if (['if', 'iff', 'iif'].includes(name) && args.length === 3) return branchFacts(args.slice(1), of);
  if (['coalesce', 'ifnull', 'nvl', 'isnull'].includes(name) && args.length > 1) {
    const all = args.map(of);
    return {
      ...commonType(all),
      nullability: all.some(({ nullability }) => nullability === 'never') ? 'never' : 'unknown',
    };
  }
  if (!KEEPS_TYPE.has(name) && name !== 'sum') return { type, nullability: 'unknown' };
  const operand = of(first);
  const isGrouped = scope?.owner.kind === 'select' && (scope.owner.groupBy.length > 0 || scope.owner.groupByAll);
  const hasRows = name === 'abs' || (['min', 'max', 'sum'].includes(name) && isGrouped && !call.filter && !call.over);
  const nullability = hasRows && operand.nullability === 'never' ? 'never' : 'unknown';
  return { type: operand.type, dataType: name === 'sum' ? undefined : operand.dataType, nullability };
}
