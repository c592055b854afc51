// How a hash is made. One type serves hash keys, hashdiffs, surrogate keys and the checked columns of a snapshot.
import { wordSet } from '../../base/word-set';
import { skipsNull } from '../../dialects/concatenation';
import type { Call, Expression } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import type { Selected } from '../columns/column';
import { isAggregate } from '../functions';
import { algorithmOf, hashedArguments, isHashFunction } from './hash-functions';
import { behind, closure, isExpression, isStored, type Value } from './values';

export interface Input {
  /** Of the column that it reads, or else its text. */
  readonly name: string;
  readonly value: Value;
  /** Something stands between it and the input before it. */
  readonly isDelimited: boolean;
}

export interface Recipe {
  /** The call of the hash function. Undefined for a snapshot, which compares the values themselves. */
  readonly call: Value<Call> | undefined;
  /** Such as `MD5`. */
  readonly algorithm: string | undefined;
  /** Empty where the inputs are joined with nothing between them, and undefined where they are not joined. */
  readonly delimiter: string | undefined;
  /** What the join does with a NULL: it leaves it out, with or without its delimiter, or gives NULL for the whole. */
  readonly nulls: 'skipped' | 'empty' | 'spread' | undefined;
  /** Applied to the joined text. */
  readonly casing: 'upper' | 'lower' | undefined;
  readonly inputs: readonly Input[];
}

const isConstant = (expression: Expression): boolean =>
  expression.kind === 'literal' ||
  expression.kind === 'keyword' ||
  (expression.kind === 'cast' && isConstant(expression.operand)) ||
  (expression.kind === 'call' && ['chr', 'char'].includes(expression.name) && expression.args.every(isConstant));

const PICKS_FIRST = wordSet('coalesce ifnull nvl isnull first_value last_value max_by min_by argmax argmin');

/** What an expression only recodes or picks: the operand of a cast, of `upper` or `hex`, or the results of a CASE. */
function wrapped(value: Value): Value[] {
  if (!isExpression(value) || value.of.kind === 'column') return behind(value);
  const { reading, of } = value;
  const here = (all: readonly (Expression | undefined)[]): Value[] =>
    all.flatMap((each) => (each && !isConstant(each) ? [{ reading, of: each }] : []));
  if (of.kind === 'cast') return here([of.operand]);
  if (of.kind === 'case') return here([...of.branches.map(({ result }) => result), of.otherwise]);
  if (of.kind === 'call' && ['if', 'iff', 'iif'].includes(of.name)) return here(of.args.slice(1));
  if (of.kind === 'call' && PICKS_FIRST.has(of.name)) return here(of.args.slice(0, 1));
  const operands = here(
    of.kind === 'call' ? of.args : of.kind === 'operation' && of.operator === '||' ? of.operands : [],
  );
  return operands.length === 1 ? operands : [];
}

const isHash = (value: Value): value is Value<Call> => value.of.kind === 'call' && isHashFunction(value.of.name);

/** `here` stays within the value's own SQL. */
type Reach = 'here' | 'upstream';

/** The steps from a column back to the hashes that it holds, and those hashes.  */
export const pathToHashes = (value: Value, reach: Reach = 'upstream'): Value[] =>
  closure([value], (each) => (isHash(each) || (reach === 'here' && isStored(each)) ? [] : wrapped(each)));

/** None unless the value is a hash. A union of sources gives one for each. */
export const recipesOf = (value: Value, reach: Reach = 'upstream'): Recipe[] =>
  pathToHashes(value, reach).filter(isHash).map(recipeOfCall);

interface Join {
  readonly joiner: string;
  /** Between every two parts. */
  readonly delimiter?: Expression | undefined;
  readonly parts: readonly Expression[];
}

function joinIn({ reading, of }: Value): Join | undefined {
  if (of.kind === 'operation') {
    const isPlus = of.operator === '+' && reading.names.sql.dialect.syntax.transactSql === true;
    return of.operator === '||' || isPlus ? { joiner: of.operator, parts: of.operands } : undefined;
  }
  if (of.kind !== 'call') return undefined;
  const [first, ...rest] = of.args;
  if (of.name === 'concat') return { joiner: of.name, parts: of.args };
  if (of.name === 'concat_ws') return { joiner: of.name, delimiter: first, parts: rest };
  const isArray = first?.kind === 'call' && ['array', 'array_construct'].includes(first.name);
  if (!isArray || !['array_to_string', 'array_join'].includes(of.name)) return undefined;
  return { joiner: rest.length > 1 ? 'filled array' : 'array_to_string', delimiter: rest[0], parts: first.args };
}

function textOf({ reading }: Value, expression: Expression): string {
  if (expression.kind === 'literal') return expression.value;
  if (expression.kind === 'cast' && isConstant(expression))
    return textOf({ reading, of: expression }, expression.operand);
  return reading.names.sql.sql.slice(expression.start, expression.end).replace(/\s+/g, ' ');
}

function inputOf({ reading }: Value, expression: Expression, isDelimited: boolean): Input {
  const value = { reading, of: expression };
  const columns = new Set(findAll(expression, 'column').map(({ parts }) => parts.at(-1)?.name));
  const [only] = columns;
  return { name: columns.size === 1 && only ? only : textOf(value, expression), value, isDelimited };
}

function nullsOf({ reading }: Value, { joiner, delimiter }: Join): Recipe['nulls'] {
  if (joiner === 'filled array') return 'empty';
  if (!skipsNull(reading.names.sql.dialect, joiner)) return 'spread';
  return delimiter ? 'skipped' : 'empty';
}

/** Printed, these keep their values apart and mark each NULL. */
const RECORDS = wordSet('row struct tuple array array_construct json_build_array jsonb_build_array');

function recipeOfCall(call: Value<Call>): Recipe {
  const { reading, of } = call;
  const hashed = hashedArguments(of.name, of.args);
  const choice = of.args.find((arg) => !hashed.includes(arg));
  const algorithm = algorithmOf(of.name, choice && textOf(call, choice));
  const [only] = hashed;
  const steps = only && hashed.length === 1 ? closure([{ reading, of: only }], stepToJoin) : [];
  const found = steps.at(-1);
  const join = found && joinIn(found);
  if (!found || !join) {
    const fields = found?.of.kind === 'call' && RECORDS.has(found.of.name) ? found.of.args : undefined;
    const inputs = (fields ?? hashed).map((each) => inputOf(fields && found ? found : call, each, true));
    return { call, algorithm, delimiter: undefined, nulls: undefined, casing: undefined, inputs };
  }
  const casing = steps
    .map((step) => (step.of.kind === 'call' ? step.of.name : ''))
    .find((name) => name === 'upper' || name === 'lower');
  // An aggregate leaves out the rows that are NULL.
  const isAggregated = steps.some((step) => step.of.kind === 'call' && isAggregate(step.of));
  return {
    call,
    algorithm,
    casing,
    nulls: isAggregated ? undefined : nullsOf(found, join),
    ...partsOfJoin(found, join),
  };
}

function stepToJoin(value: Value): Value[] {
  const next = joinIn(value) || isHash(value) ? [] : wrapped(value);
  return next.length === 1 ? next : [];
}

function partsOfJoin(at: Value, join: Join): Pick<Recipe, 'inputs' | 'delimiter'> {
  const inputs: Input[] = [];
  let delimiter = join.delimiter && textOf(at, join.delimiter);
  let between = '';
  const read = ({ parts, delimiter: each, joiner }: Join): void => {
    for (const part of parts) {
      between += each ? textOf(at, each) : '';
      const inner = each ? undefined : joinIn({ reading: at.reading, of: part });
      if (inner?.joiner === joiner) read(inner);
      else if (!each && isConstant(part)) between += textOf(at, part);
      else {
        if (inputs.length > 0 && between !== '') delimiter ??= between;
        inputs.push(inputOf(at, part, between !== ''));
        between = '';
      }
    }
  };
  read(join);
  return { inputs, delimiter: delimiter ?? '' };
}

/** The select item or the assignment in which the hash is written. */
export function definitionOf(stored: Value, { call }: Recipe): Value<Selected> | undefined {
  return pathToHashes(stored)
    .filter((step): step is Value<Selected> => step.of.kind === 'selected')
    .find(
      ({ reading, of }) =>
        reading === call?.reading && of.expression.start <= call.of.start && call.of.end <= of.expression.end,
    );
}

/** False where an unknown or unread piece could hash, or fill, anything. */
export const isWhollyKnown = ({ call }: Recipe): boolean =>
  !call ||
  (findAll(call.of, 'placeholder').length + findAll(call.of, 'opaque').length === 0 &&
    call.reading.names.sql.map.marksIn(call.of).every(({ kind }) => kind !== 'assumed'));
