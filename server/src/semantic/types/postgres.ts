// Postgres's types, from version 14 on: https://www.postgresql.org/docs/current/typeconv.html
import { byWord, wordSet } from '../../base/word-set';
import type { Call, Expr, Literal } from '../expr';
import type { Value } from '../follow';
import type { SqlType } from './type';
import {
  baseNameOf,
  exactType,
  isLiteral,
  joinsTexts,
  movedTime,
  narrowestInteger,
  TESTS,
  widestOf,
  type TypeSystem,
} from './type-system';

const DOUBLE = 'double precision';
const INTEGERS = ['smallint', 'integer', 'bigint'];
const NUMBERS = [...INTEGERS, 'numeric', 'real', DOUBLE];
const TIMES = ['date', 'timestamp', 'timestamptz'];
const TEXTS = ['text', 'varchar', 'char', 'bpchar'];

const NAMES: ReadonlyMap<string, string> = new Map([
  ...byWord({
    smallint: 'smallint int2 smallserial',
    integer: 'integer int int4 serial',
    bigint: 'bigint int8 bigserial',
    numeric: 'numeric decimal dec',
    real: 'real float4',
    [DOUBLE]: 'float8',
    boolean: 'boolean bool',
  }),
  ...[...TEXTS, ...TIMES, DOUBLE, 'time', 'interval', 'uuid', 'json', 'jsonb', 'bytea'].map(
    (name) => [name, name] as const,
  ),
  ['character varying', 'varchar'],
  ['character', 'char'],
  ['timestamp without time zone', 'timestamp'],
  ['timestamp with time zone', 'timestamptz'],
]);

function nameOf(words: string, sizes: readonly number[]): string | undefined {
  const [size, scale = 0] = sizes;
  if (words === 'float') return size !== undefined && size <= 24 ? 'real' : DOUBLE;
  const name = NAMES.get(words);
  if (size === undefined) return name === 'char' ? 'char(1)' : name;
  return name && (name === 'numeric' ? `numeric(${size},${scale})` : `${name}(${size})`);
}

function ofLiteral(form: Literal['form'], value: string): SqlType | undefined {
  if (form !== 'number') return exactType({ string: 'text', boolean: 'boolean', null: undefined }[form]);
  if (/^-?\d{1,9}$/.test(value)) return exactType('integer');
  if (/^-?\d{1,30}$/.test(value)) return exactType(narrowestInteger(value, { integer: 32, bigint: 64 }) ?? 'numeric');
  return /^-?[\d.]+(?:e[+-]?\d+)?$/i.test(value) ? exactType('numeric') : undefined;
}

/** A literal in quotes has no type of its own, and takes that of what is beside it. */
const isUntyped = (value: Value): boolean => isLiteral(value, 'string') || isLiteral(value, 'null');

/** A bare `char` would be `char(1)`. */
const withoutSize = (name: string): SqlType | undefined =>
  name === '' ? undefined : exactType(name.replace(/^char\b/, 'bpchar'));

/** A size is kept only where all have the same. */
function ofChoice(values: readonly Value[]): SqlType | undefined {
  const typed = values.filter((value) => !isUntyped(value));
  const [first] = typed;
  if (!first) return values.some((value) => isLiteral(value, 'string')) ? exactType('text') : undefined;
  const name = first.type?.name;
  const isSame = typed.length === values.length && typed.every(({ type }) => type?.name === name);
  if (name !== undefined && isSame) return first.type;

  const names = typed.map(baseNameOf);
  // Each kind of text converts to the others, so the first stays.
  if (widestOf(TEXTS, names) ?? new Set(names).size === 1) return withoutSize(baseNameOf(first));
  return exactType(widestOf(NUMBERS, names) ?? widestOf(TIMES, names));
}

const RESULTS = byWord({
  bigint: 'count row_number rank dense_rank nextval',
  integer: 'ntile char_length character_length octet_length strpos position ascii array_length cardinality',
  [DOUBLE]: 'percent_rank cume_dist date_part pi corr covar_pop covar_samp regr_slope regr_intercept',
  numeric: 'extract to_number div',
  boolean: 'bool_and bool_or every starts_with',
  text: `concat concat_ws md5 initcap replace translate split_part left right lpad rpad repeat to_char to_hex format
    regexp_replace array_to_string encode chr json_extract_path_text jsonb_extract_path_text ->> #>>`,
  'text[]': 'string_to_array regexp_split_to_array regexp_match',
  date: 'current_date to_date make_date',
  timestamp: 'localtimestamp make_timestamp',
  timestamptz: 'current_timestamp now clock_timestamp statement_timestamp transaction_timestamp to_timestamp',
  interval: 'make_interval',
  uuid: 'gen_random_uuid',
  json: 'to_json row_to_json json_agg json_build_object json_build_array json_object_agg',
  jsonb: 'to_jsonb jsonb_agg jsonb_build_object jsonb_build_array jsonb_object_agg',
  bytea: 'sha256 sha512 decode',
});

/** These also take bytes or a range, and then give something else. */
const TEXT_OF_TEXT = wordSet('upper lower trim ltrim rtrim btrim substring substr reverse string_agg');

const SUMS = { smallint: 'bigint', integer: 'bigint', bigint: 'numeric', numeric: 'numeric', real: 'real' };
const MEANS = { smallint: 'numeric', integer: 'numeric', bigint: 'numeric', numeric: 'numeric', real: DOUBLE };
const OF_FLOATS = { smallint: DOUBLE, integer: DOUBLE, bigint: DOUBLE, numeric: 'numeric', real: DOUBLE };

/** For functions of one argument, by its type. A double or an interval stays what it is. */
const RESULTS_BY_ARGUMENT: ReadonlyMap<string, Readonly<Record<string, string>>> = new Map([
  ['sum', SUMS],
  ...[...wordSet('avg stddev stddev_pop stddev_samp variance var_pop var_samp')].map((name) => [name, MEANS] as const),
  ...[...wordSet('round trunc floor ceil ceiling sign sqrt exp ln log')].map((name) => [name, OF_FLOATS] as const),
]);

function ofCall(call: Call): SqlType | undefined {
  const { spelling, args } = call;
  if (call.name === 'date_add') return movedTime(call);
  if (TESTS.has(spelling)) return exactType('boolean');
  if (RESULTS.has(spelling)) return exactType(RESULTS.get(spelling));
  const first = baseNameOf(args[0]);
  if (TEXT_OF_TEXT.has(spelling)) return TEXTS.includes(first) ? exactType('text') : undefined;
  const results = args.length === 1 ? RESULTS_BY_ARGUMENT.get(spelling) : undefined;
  if (results) return exactType(first === DOUBLE || first === 'interval' ? first : results[first]);
  return ofOtherCall(call, first);
}

function ofOtherCall({ spelling, args }: Call, first: string): SqlType | undefined {
  switch (spelling) {
    case '+':
    case '-':
    case '*':
    case '/':
    case '%':
    case 'mod':
      return exactType(args.slice(1).reduce((left, right) => operated(spelling, left, right), operandName(args[0])));
    case '||':
      return joinsTexts(args) ? exactType('text') : undefined;
    case 'coalesce':
    case 'greatest':
    case 'least':
      return ofChoice(args);
    case 'nullif':
      return ofNullif(args);
    case 'min':
    case 'max':
      return first === 'varchar' ? exactType('text') : withoutSize(first);
    case 'lag':
    case 'lead':
      return args[2] && !isUntyped(args[2]) && baseNameOf(args[2]) !== first ? undefined : withoutSize(first);
    case 'first_value':
    case 'last_value':
    case 'nth_value':
    case 'abs':
      return withoutSize(first);
    case 'array_agg':
      return first === '' || first.endsWith(']') ? undefined : withoutSize(`${first}[]`);
    case 'round':
    case 'trunc':
      return exactType('numeric');
    case 'length':
      return TEXTS.includes(first) ? exactType('integer') : undefined;
    case 'random':
      return args.length === 0 ? exactType(DOUBLE) : undefined;
    case 'age':
      return TIMES.includes(first) ? exactType('interval') : undefined;
    case 'date_trunc':
      return exactType(TRUNCATED[baseNameOf(args[1])]);
    case 'at time zone':
      return exactType(IN_OTHER_ZONE[first]);
    case '->':
    case '#>':
      return first === 'json' || first === 'jsonb' ? exactType(first) : undefined;
    default:
      return undefined;
  }
}

type ByName = Readonly<Partial<Record<string, string>>>;

const TRUNCATED: ByName = { date: 'timestamptz', timestamp: 'timestamp', timestamptz: 'timestamptz' };
const IN_OTHER_ZONE: ByName = { timestamp: 'timestamptz', timestamptz: 'timestamp' };

const operandName = (operand: Expr | undefined): string | undefined =>
  operand && !isUntyped(operand) ? baseNameOf(operand) || undefined : undefined;

function operated(operator: string, left: string | undefined, operand: Expr): string | undefined {
  const right = operandName(operand);
  if (left === undefined || right === undefined) return undefined;
  const number = widestOf(NUMBERS, [left, right]);
  if (number) return number === 'real' && left !== right ? DOUBLE : number;
  const time = operator === '-' ? widestOf(TIMES, [left, right]) : undefined;
  if (time) return time === 'date' ? 'integer' : 'interval';
  return widestOf([...NUMBERS, 'interval'], [left, right]);
}

/** The first argument, as the `=` that compares the two takes it. */
function ofNullif([value, other]: readonly Expr[]): SqlType | undefined {
  const name = operandName(value);
  if (!value || !other || name === undefined) return undefined;
  const names = [name, isUntyped(other) ? name : baseNameOf(other)];
  if (widestOf(['varchar', 'text'], names)) return exactType('text');
  const staysAsItIs = names[1] === name || widestOf(NUMBERS, names) === name || widestOf(INTEGERS, names);
  return staysAsItIs ? value.type : undefined;
}

function ofUnion(columns: readonly Value[]): SqlType | undefined {
  const values = columns.map((column) => (column.kind === 'computed' && isUntyped(column.expr) ? column.expr : column));
  const type = ofChoice(values);
  // Arms are joined two at a time, and two literals make a text.
  return values.slice(0, 2).every(isUntyped) && type?.name !== 'text' ? undefined : type;
}

export const POSTGRES_TYPES: TypeSystem = { nameOf, ofLiteral, ofChoice, ofUnion, usingKeepsType: false, ofCall };
