// How a hash is made. One type serves hash keys, hashdiffs, surrogate keys and the checked columns of a snapshot.
import { encloses } from '../../base/source-file';
import { wordSet } from '../../base/word-set';
import type { Node } from '../../project/handles';
import { canAskParent } from '../../semantic/ancestors-first';
import { unquoted, type Column, type Computed, type Stored } from '../../semantic/column';
import { columnQuery } from '../../semantic/column-query';
import { isCall, type Call, type Expr, resultsOf } from '../../semantic/expr';
import type { Value } from '../../semantic/follow';
import { functionNamed, skipsNull } from '../../semantic/functions/catalogue';
import type { Concatenation } from '../../semantic/functions/sql-function';
import type { Sql } from '../../semantic/sql';
import { findIn } from '../../semantic/walk';
import { mayHoldHash } from './stand-in-sql';
import { beside, isStored, originalsOf, trace, writersInModel, type Traced } from './traced';

export interface HashInput extends Traced {
  /** Of the column that it reads, or else its text. */
  readonly name: string;
  /** Something stands between it and the input before it. */
  readonly isDelimited: boolean;
}

export interface Recipe {
  /** The call of the hash function. Absent for a snapshot, which compares the values themselves. */
  readonly call?: Traced<Call>;
  /** Such as `MD5`. */
  readonly algorithm?: string;
  /** Empty where the inputs are joined with nothing between them, and absent where they are not joined. */
  readonly delimiter?: string;
  /** What the join does with a NULL: it leaves it out, with or without its delimiter, or gives NULL for the whole. */
  readonly nulls?: 'skipped' | 'empty' | 'spread' | undefined;
  /** Applied to the joined text. */
  readonly casing?: 'upper' | 'lower' | undefined;
  readonly inputs: readonly HashInput[];
}

export const columnAsInput = (column: Traced<Column>): HashInput => ({
  ...column,
  name: column.value.name,
  isDelimited: true,
});

export const isHashCall = (value: Value): value is Call =>
  value.kind === 'call' && value.definition?.hash !== undefined;

const isTracedHash = (traced: Traced): traced is Traced<Call> => isHashCall(traced.value);

const isConstant = (expr: Expr): boolean =>
  expr.kind === 'literal' ||
  expr.kind === 'word' ||
  (expr.kind === 'cast' && isConstant(expr.operand)) ||
  (isCall(expr, 'chr', 'char') && expr.args.every(isConstant));

const PICKS_FIRST = wordSet('coalesce first_value last_value max_by min_by');

/** What an expression only recodes or picks: the operand of a cast, of `upper` or `hex`, or the results of a CASE. */
function wrappedBy(traced: Traced): Traced[] {
  const { value } = traced;
  const varying = (exprs: readonly Expr[]): Traced[] =>
    beside(
      traced,
      exprs.filter((expr) => !isConstant(expr)),
    );
  if (value.kind === 'cast') return varying([value.operand]);
  if (value.kind === 'case') return varying(resultsOf(value));
  if (value.kind !== 'call') return originalsOf(traced);
  if (value.name === 'if') return varying(value.args.slice(1));
  if (PICKS_FIRST.has(value.name)) return varying(value.args.slice(0, 1));
  const isOperator = value.name !== '||' && !/^[\w.]+$/.test(value.name);
  const operands = isOperator || value.type?.family === 'boolean' ? [] : varying(value.args);
  return operands.length === 1 ? operands : [];
}

/** `here` stays within the value's own SQL. */
type Reach = 'here' | 'upstream';

/** The steps from a column back to the hashes that it holds, and those hashes. */
export const pathToHashes = (column: Traced, reach: Reach = 'upstream'): Traced[] =>
  trace([column], (step) => (isHashCall(step.value) || (reach === 'here' && isStored(step)) ? [] : wrappedBy(step)));

const isOfModel = (step: Traced): step is Traced<Stored> => isStored(step) && !step.value.table.script;

/** The answer for a model's column is remembered, so that no chain of models is followed twice. */
function leadsToHash(column: Traced, mayAsk: (model: Node) => boolean): boolean {
  const steps = trace([column], (step) => (isHashCall(step.value) || isOfModel(step) ? [] : wrappedBy(step)));
  const isHashInModel = ({ value: { table, key } }: Traced<Stored>): boolean =>
    table.node !== undefined && !table.isThis && mayAsk(table.node) && columnHoldsHash(table.node, key);
  return steps.some(isTracedHash) || steps.filter(isOfModel).some(isHashInModel);
}

const columnHoldsHash: (node: Node, key: string) => boolean = columnQuery((node, key) => {
  if (!mayHoldHash(node)) return false;
  const isParent = (model: Node): boolean => canAskParent(node, model);
  return writersInModel(node, { name: key, key }).some((writer) => leadsToHash(writer, isParent));
}, Object.is);

export const holdsHash = (column: Traced): boolean => leadsToHash(column, () => true);

/** None unless the value is a hash. A union of sources gives one for each. */
export const recipesOf = (column: Traced, reach: Reach = 'upstream'): Recipe[] =>
  pathToHashes(column, reach).filter(isTracedHash).map(recipeOfCall);

/** Values that are joined to one text. */
interface JoinedText {
  readonly call: Call;
  readonly parts: readonly Expr[];
  /** Between every two parts. */
  readonly delimiter?: Expr | undefined;
  readonly nulls: Recipe['nulls'];
}

const TRANSACT_SQL_PLUS: Concatenation = { of: 'arguments', skipsNullIn: [] };

function joinedTextIn({ dialect }: Sql, call: Value): JoinedText | undefined {
  if (call.kind !== 'call') return undefined;
  const joiner = call.name === '+' && dialect.syntax.transactSql ? TRANSACT_SQL_PLUS : call.definition?.concatenation;
  if (!joiner) return undefined;
  const skips = skipsNull(joiner, dialect);
  if (joiner.of === 'arguments') return { call, parts: call.args, nulls: skips ? 'empty' : 'spread' };
  const [first, ...rest] = call.args;
  if (joiner.of === 'delimited') return { call, parts: rest, delimiter: first, nulls: skips ? 'skipped' : 'spread' };
  const [delimiter, filler] = rest;
  return isCall(first, 'array')
    ? { call, parts: first.args, delimiter, nulls: filler ? 'empty' : 'skipped' }
    : undefined;
}

function textOf(sql: Sql, expr: Expr): string {
  if (expr.kind === 'literal') return expr.value;
  if (expr.kind === 'cast' && isConstant(expr)) return textOf(sql, expr.operand);
  return sql.sql.slice(expr.start, expr.end).replace(/\s+/g, ' ');
}

function inputOf({ lowered }: Traced, value: Expr, isDelimited: boolean): HashInput {
  const written = findIn(value, 'column').map(({ nameSpan }) => lowered.sql.sql.slice(nameSpan.start, nameSpan.end));
  const [only, other] = new Set(written.map(unquoted));
  const readsOneColumn = only !== undefined && other === undefined && findIn(value, 'field').length === 0;
  return { lowered, value, name: readsOneColumn ? only : textOf(lowered.sql, value), isDelimited };
}

function hashedArgumentsOf({ definition, args }: Call): readonly Expr[] {
  if (definition?.hash?.of === 'all') return args;
  return definition?.hash?.of === 'second' ? args.slice(1) : args.slice(0, 1);
}

/** An argument may name it or its size, as in `hashbytes('MD5', x)` and `sha2(x, 512)`. */
function algorithmOf({ lowered: { sql }, value: call }: Traced<Call>): string {
  const hashed = hashedArgumentsOf(call);
  const choice = call.args.find((arg) => !hashed.includes(arg));
  const name = choice ? textOf(sql, choice).toLowerCase().replace(/^\d+$/, 'sha$&') : call.name;
  return (functionNamed(name, sql.dialect)?.hash?.algorithm ?? name).toUpperCase();
}

/** Printed, these keep their values apart and mark each NULL. */
const RECORDS = wordSet('row struct tuple array json_build_array jsonb_build_array');

function stepToJoinedText(step: Traced): Traced[] {
  const next = joinedTextIn(step.lowered.sql, step.value) || isHashCall(step.value) ? [] : wrappedBy(step);
  return next.length === 1 ? next : [];
}

function recipeOfCall(call: Traced<Call>): Recipe {
  const algorithm = algorithmOf(call);
  const hashed = hashedArgumentsOf(call.value);
  const steps = hashed.length === 1 ? trace(beside(call, hashed), stepToJoinedText) : [];
  const last = steps.at(-1) ?? call;
  const joined = joinedTextIn(last.lowered.sql, last.value);
  if (!joined) {
    const fields = last.value.kind === 'call' && RECORDS.has(last.value.name) ? last.value.args : undefined;
    const inputs = fields?.map((field) => inputOf(last, field, true)) ?? hashed.map((arg) => inputOf(call, arg, true));
    return { call, algorithm, inputs };
  }
  const calls = steps.flatMap(({ value }) => (value.kind === 'call' ? value : []));
  const casing = calls.map(({ name }) => name).find((name) => name === 'upper' || name === 'lower');
  // An aggregate leaves out the rows that are NULL.
  const isAggregated = calls.some(({ definition }) => definition?.role === 'aggregate');
  return { call, algorithm, casing, nulls: isAggregated ? undefined : joined.nulls, ...inputsOf(last, joined) };
}

function inputsOf(at: Traced, whole: JoinedText): Required<Pick<Recipe, 'inputs' | 'delimiter'>> {
  const { sql } = at.lowered;
  const inputs: HashInput[] = [];
  let firstDelimiter = whole.delimiter && textOf(sql, whole.delimiter);
  let between = '';
  const read = ({ call, parts, delimiter }: JoinedText): void => {
    for (const part of parts) {
      between += delimiter ? textOf(sql, delimiter) : '';
      const inner = delimiter ? undefined : joinedTextIn(sql, part);
      if (inner?.call.name === call.name) read(inner);
      else if (!delimiter && isConstant(part)) between += textOf(sql, part);
      else {
        if (inputs.length > 0 && between !== '') firstDelimiter ??= between;
        inputs.push(inputOf(at, part, between !== ''));
        between = '';
      }
    }
  };
  read(whole);
  return { inputs, delimiter: firstDelimiter ?? '' };
}

/** The select item or the assignment in which the hash is written. */
export function columnMaking(stored: Traced, { call }: Recipe): Traced<Computed> | undefined {
  return pathToHashes(stored)
    .filter((step): step is Traced<Computed> => step.value.kind === 'computed')
    .find(({ lowered, value }) => lowered === call?.lowered && encloses(value.expr, call.value));
}

/** False where an unknown or unread piece could hash, or fill, anything. */
export const isWhollyKnown = ({ call }: Recipe): boolean =>
  !call ||
  (findIn(call.value, 'opaque').length === 0 &&
    call.lowered.sql.map.marksIn(call.value).every(({ kind }) => kind !== 'assumed'));
