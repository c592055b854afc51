// Operators, and the functions whose treatment of NULL or of whole numbers differs from engine to engine.
import { valueTraitsOf } from '../../dialects/value-traits';
import { isCall, numberIn, type Call, type Expr } from '../../semantic/expr';
import { skipsNull } from '../../semantic/functions/catalogue';
import {
  BOOLEAN,
  DECIMAL,
  FLOAT,
  INTEGER,
  INTERVAL,
  isNumeric,
  isTemporal,
  TEXT,
  TIMESTAMP,
} from '../../semantic/types/type';
import { unsupported } from '../not-run';
import { forNames, type CallPrinter } from './call-printer';
import { convertedExpr } from './exact/conversions';
import { exactArithmetic } from './exact/decimals';
import { stringIn } from './exact/literals';
import { printAs, printExpr } from './expression';
import { collated, columnAt, type Printer } from './printer';
import { printQuery, reshaped } from './query';
import { as, converted, inSharedType, quoted, sharedType, type Printed } from './values';

const truth = (sql: string): Printed => ({ sql: `(${sql})`, type: BOOLEAN });

const printArgs = (printer: Printer, args: readonly Expr[]): Printed[] => args.map((arg) => printExpr(printer, arg));

const cellsOf = (expr: Expr): readonly Expr[] => (isCall(expr, 'row', 'tuple') ? expr.args : [expr]);

const ORDERINGS = ['<', '<=', '>', '>='];

/** Values of which the order counts, in the type that they share. */
function printOrdered(printer: Printer, args: readonly Expr[]): ReturnType<typeof inSharedType> {
  const { sqls, type } = inSharedType(printArgs(printer, args));
  return { sqls: sqls.map((sql) => collated(printer, sql, type)), type };
}

/** Of two values, or of two rows cell by cell: in DuckDB's own comparison of rows, a NULL is a value like any other. */
function printComparison(printer: Printer, left: Expr, operator: string, right: Expr): string {
  const others = cellsOf(right);
  const pairs =
    cellsOf(left).length === others.length
      ? cellsOf(left).map((cell, index) => [cell, others[index] ?? cell])
      : [[left, right]];
  const sides = pairs.map(
    (pair) =>
      (ORDERINGS.includes(operator) ? printOrdered(printer, pair) : inSharedType(printArgs(printer, pair))).sqls,
  );
  const test = (pair: readonly string[], by = operator): string => `(${pair.join(` ${by} `)})`;
  const isNegative = operator === '<>' || operator === 'is distinct from';
  if (isNegative || operator === '=' || operator === 'is not distinct from')
    return `(${sides.map((pair) => test(pair)).join(isNegative ? ' or ' : ' and ')})`;
  // The first cells that are not equal decide.
  const arms = sides.slice(0, -1).map((pair) => `when ${test(pair, '=')} is not true then ${test(pair)}`);
  const last = test(sides.at(-1) ?? []);
  return arms.length > 0 ? `case ${arms.join(' ')} else ${last} end` : last;
}

const comparison: CallPrinter = (printer, { name, args: [left, right] }) => {
  if (!left || !right) return undefined;
  if (!isCall(right, 'any', 'all', 'some')) return truth(printComparison(printer, left, name, right));
  const [values] = right.args;
  if (!values) return undefined;
  const value = printExpr(printer, left);
  const rows =
    values.kind === 'subquery'
      ? reshaped(printQuery(printer, values.query), [value.type])
      : `select unnest(${printAs(printer, values, { family: 'array', element: value.type })})`;
  const compared = ORDERINGS.includes(name) ? collated(printer, value.sql, value.type) : value.sql;
  return truth(`${compared} ${name} ${right.name} (${rows})`);
};

const between: CallPrinter = (printer, { name, args }) => {
  const [value = '', low = '', high = ''] = printOrdered(printer, args).sqls;
  return truth(`${value} ${name} ${low} and ${high}`);
};

const unlessNull = (value: string, test: string): string => `case when ${value} is not null then ${test} end`;

const membership: CallPrinter = (printer, { name, args: [tested, ...items] }) => {
  const [first] = items;
  if (!tested || !first) return undefined;
  const negation = name === 'not in' ? 'not ' : '';
  if (first.kind === 'subquery' && items.length === 1) return truth(negation + printInQuery(printer, tested, first));
  if (isCall(first, 'unnest') && first.args[0]) {
    const value = printExpr(printer, tested);
    return truth(
      `${negation}list_contains(${printAs(printer, first.args[0], { family: 'array', element: value.type })}, ${value.sql})`,
    );
  }
  if (cellsOf(tested).length > 1)
    return truth(`${negation}(${items.map((item) => printComparison(printer, tested, '=', item)).join(' or ')})`);
  const [value = '', ...list] = inSharedType(printArgs(printer, [tested, ...items])).sqls;
  const isIn = `(${value} in (${list.join(', ')}))`;
  const skipsNull = valueTraitsOf(printer.surroundings.dialect).inSkipsNull;
  return truth(negation + (skipsNull ? unlessNull(value, `(${isIn} is true)`) : isIn));
};

function printInQuery(printer: Printer, tested: Expr, { query }: Extract<Expr, { kind: 'subquery' }>): string {
  const rows = printQuery(printer, query);
  const cells = printArgs(printer, rows.types.length > 1 ? cellsOf(tested) : [tested]);
  const types = cells.map(({ type }, index) => sharedType([type, rows.types[index] ?? type]));
  const values = cells.map((cell, index) => converted(cell, types[index] ?? cell.type));
  const list = `(${reshaped(rows, types)})`;
  const { inSkipsNull } = valueTraitsOf(printer.surroundings.dialect);
  if (values.length === 1 && !inSkipsNull) return `(${values.join()} in ${list})`;
  const alias = printer.newName('r');
  const matches = values.map((value, index) => `${alias}.${columnAt(index)} = ${value}`).join(' and ');
  // With no match, it is NULL if any row's match is.
  if (!inSkipsNull) return `(true in (select ${matches} from ${list} as ${alias}))`;
  const exists = `exists (select 1 from ${list} as ${alias} where ${matches})`;
  return values.length === 1 ? unlessNull(values.join(), exists) : exists;
}

const connective: CallPrinter = (printer, { name, args }) =>
  truth(args.map((arg) => printAs(printer, arg, BOOLEAN)).join(` ${name} `));

const nullTest: CallPrinter = (printer, { name, args: [value] }) =>
  value && truth(`${printExpr(printer, value).sql} ${name}`);

const truthTest: CallPrinter = (printer, { name, args: [value] }) =>
  value && truth(`${printAs(printer, value, BOOLEAN)} ${name}`);

const pattern: CallPrinter = (printer, { name, args }) => {
  if (args.some((arg) => isCall(arg, 'any', 'all'))) return undefined;
  const usualEscape = valueTraitsOf(printer.surroundings.dialect).backslashEscapesInLike ? quoted('\\') : undefined;
  const [value = '', like = '', escape = usualEscape] = args.map((arg, index) => {
    const text = index > 0 ? stringIn(arg) : undefined;
    return text === undefined ? printAs(printer, arg, TEXT) : quoted(text);
  });
  return truth(`${value} ${name} ${like}${escape === undefined ? '' : ` escape ${escape}`}`);
};

const asNumber = (value: Printed): Printed =>
  isNumeric(value.type) ? value : as(value, ['boolean', 'null'].includes(value.type.family) ? INTEGER : FLOAT);

const printDivisor = ({ surroundings: { zeroStandIn } }: Printer, sql: string): string =>
  zeroStandIn === undefined ? `nullif(${sql}, 0)` : `nonzero(${sql}, ${zeroStandIn})`;

function printTimeStep(printer: Printer, operator: string, left: Printed, right: Printed): Printed | undefined {
  const isInterval = ({ type }: Printed): boolean => type.family === 'interval';
  if (isInterval(left) && !isTemporal(right.type)) {
    const other = converted(right, operator === '+' || operator === '-' ? INTERVAL : FLOAT);
    return {
      sql: `(${left.sql} ${operator} ${operator === '/' ? printDivisor(printer, other) : other})`,
      type: INTERVAL,
    };
  }
  if (operator === '*' && isInterval(right)) return printTimeStep(printer, operator, right, left);
  if (operator !== '+' && operator !== '-') return undefined;
  if (!isTemporal(left.type) && !isInterval(right)) return undefined;
  if (isTemporal(right.type)) {
    const areDates = left.type.family === 'date' && right.type.family === 'date';
    const { sqls } = inSharedType([left, right]);
    const distance = { sql: `(${sqls.join(' - ')})`, type: areDates ? INTEGER : INTERVAL };
    return valueTraitsOf(printer.surroundings.dialect).addsSecondsToTimes ? as(distance, INTEGER) : distance;
  }
  if (left.type.family === 'date' && !isInterval(right))
    return { sql: `(${left.sql} ${operator} cast(${converted(right, INTEGER)} as integer))`, type: left.type };
  const countsSeconds = !isInterval(right) && valueTraitsOf(printer.surroundings.dialect).addsSecondsToTimes;
  const distance = countsSeconds ? `to_seconds(${converted(right, FLOAT)})` : converted(right, INTERVAL);
  return { sql: `(${converted(left, TIMESTAMP)} ${operator} ${distance})`, type: TIMESTAMP };
}

const LONG_NUMBER = /\d{10}/;

export function printStep(printer: Printer, operator: string, left: Printed, right: Printed): Printed {
  const timeStep = printTimeStep(printer, operator, left, right);
  if (timeStep) return timeStep;
  const { dialect } = printer.surroundings;
  const joinsText =
    operator === '+' && dialect.syntax.transactSql && left.type.family === 'text' && right.type.family === 'text';
  if (joinsText) return { sql: `(${left.sql} || ${right.sql})`, type: TEXT };
  // Engines have wider integers than ours, and products with 1e18 are common where amounts are scaled.
  const { exact } = printer.surroundings;
  const mayOverflow = !exact && operator === '*' && [left, right].some(({ sql }) => LONG_NUMBER.test(sql));
  const { sqls, type } = inSharedType([mayOverflow ? as(left, FLOAT) : asNumber(left), asNumber(right)]);
  const [a = '', b = ''] = sqls;
  if (exact) return exactArithmetic(printer, operator, a, b, type);
  if (operator === '%') return { sql: `(${a} % ${printDivisor(printer, b)})`, type };
  if (operator !== '/' && operator !== 'div') return { sql: `(${a} ${operator} ${b})`, type };
  const { zeroStandIn } = printer.surroundings;
  const sql = zeroStandIn === undefined ? `(${a} / nullif(${b}, 0))` : `quotient(${a}, ${b}, ${zeroStandIn})`;
  const isWhole = operator === 'div' || (type.family === 'integer' && valueTraitsOf(dialect).dividesWholeNumbers);
  return isWhole ? { sql: `cast(trunc(${sql}) as bigint)`, type: INTEGER } : { sql, type: FLOAT };
}

const arithmetic: CallPrinter = (printer, { name, args }) => {
  // Some whole numbers are of a type with fractions, such as Postgres's `extract`, and are divided as that.
  const [first, ...rest] = args.map((arg) => {
    const value = printExpr(printer, arg);
    const hasFractions = arg.type?.family === 'decimal' || arg.type?.family === 'float';
    const isDecimal = printer.surroundings.exact && arg.type?.family === 'decimal';
    return name === '/' && hasFractions && value.type.family === 'integer'
      ? as(value, isDecimal ? DECIMAL : FLOAT)
      : value;
  });
  if (!first) return undefined;
  if (rest.length > 0) return rest.reduce((left, right) => printStep(printer, name, left, right), first);
  const value = first.type.family === 'interval' ? first : asNumber(first);
  return { ...value, sql: `(- ${value.sql})` };
};

const leavesNullOut = (printer: Printer, { definition }: Call): boolean =>
  definition?.concatenation !== undefined && skipsNull(definition.concatenation, printer.surroundings.dialect);

const concatenation: CallPrinter = (printer, call) => {
  const values = printArgs(printer, call.args);
  if (values.every(({ type }) => type.family === 'array')) {
    const { sqls, type } = inSharedType(values);
    return { sql: `(${sqls.join(' || ')})`, type };
  }
  const texts = call.args.map((arg, index) =>
    convertedExpr(printer, arg, values[index] ?? printExpr(printer, arg), TEXT),
  );
  return {
    sql: leavesNullOut(printer, call) ? `concat(${texts.join(', ')})` : `(${texts.join(' || ')})`,
    type: TEXT,
  };
};

const separated: CallPrinter = (printer, call) => {
  const [separator = "''", ...texts] = call.args.map((arg) => printAs(printer, arg, TEXT));
  const sql = leavesNullOut(printer, call)
    ? `concat_ws(${separator}, ${texts.join(', ')})`
    : `(${texts.join(` || ${separator} || `)})`;
  return { sql, type: TEXT };
};

const LONGEST_PADDING = 1000;

/** Engines agree only where the length is positive and the padding is not empty. */
const padded: CallPrinter = (printer, { name, args: [value, length, padding] }) => {
  const count = length && numberIn(length);
  const filler = padding?.kind === 'literal' && padding.form !== 'null' ? padding.value : '';
  if (!value || !count || !Number.isInteger(count) || count < 0 || count > LONGEST_PADDING || filler === '')
    return undefined;
  return { sql: `${name}(${printAs(printer, value, TEXT)}, ${count}, ${quoted(filler)})`, type: TEXT };
};

/** DuckDB's `least` and `greatest` take no notice of a collation, so each text is led by its sort key. */
function extremeByLanguage(name: string, texts: readonly string[]): string {
  const keyed = texts.map(
    (text) => `case when ${text} is not null then {k: icu_sort_key(${text}, 'en_us'), v: ${text}} end`,
  );
  return `${name}(${keyed.join(', ')}).v`;
}

const extreme: CallPrinter = (printer, { name, args, spelling }) => {
  const { sqls, type } = inSharedType(printArgs(printer, args));
  const isByLanguage = printer.surroundings.exact?.sortsByLanguage && type.family === 'text';
  const sql = isByLanguage ? extremeByLanguage(name, sqls) : `${name}(${sqls.join(', ')})`;
  if (valueTraitsOf(printer.surroundings.dialect).greatestSkipsNull || spelling.endsWith('ignore_nulls'))
    return { sql, type };
  return { sql: `case when ${sqls.map((each) => `${each} is not null`).join(' and ')} then ${sql} end`, type };
};

/** `multiIf(c1, v1, c2, v2, otherwise)` and `decode(x, k1, v1, k2, v2, otherwise)`. */
function printChoices(printer: Printer, choices: readonly Expr[], test: (when: Expr) => string): Printed {
  const hasOtherwise = choices.length % 2 === 1;
  const isResult = (index: number): boolean => index % 2 === 1 || index === choices.length - 1;
  const { sqls, type } = inSharedType(
    printArgs(
      printer,
      choices.filter((_, index) => isResult(index)),
    ),
  );
  const arms = choices
    .filter((_, index) => !isResult(index))
    .map((when, index) => `when ${test(when)} then ${sqls[index] ?? 'null'}`);
  return { sql: `case ${arms.join(' ')}${hasOtherwise ? ` else ${sqls.at(-1) ?? 'null'}` : ''} end`, type };
}

const choice: CallPrinter = (printer, { args }) =>
  args.length > 1 ? printChoices(printer, args, (when) => printAs(printer, when, BOOLEAN)) : undefined;

const decode: CallPrinter = (printer, { args: [subject, ...choices] }) =>
  subject && choices.length > 1
    ? printChoices(printer, choices, (when) => printComparison(printer, subject, 'is not distinct from', when))
    : undefined;

export const OPERATOR_PRINTERS: Readonly<Record<string, CallPrinter>> = {
  ...forNames(['=', '<>', '<', '<=', '>', '>=', 'is distinct from', 'is not distinct from'], comparison),
  ...forNames(['between', 'not between'], between),
  ...forNames(['in', 'not in'], membership),
  ...forNames(['and', 'or'], connective),
  ...forNames(['is null', 'is not null'], nullTest),
  ...forNames(['is true', 'is not true', 'is false', 'is not false'], truthTest),
  ...forNames(['like', 'not like', 'ilike', 'not ilike'], pattern),
  ...forNames(['+', '-', '*', '/', '%', 'div'], arithmetic),
  mod: (printer, call) => (call.args.length === 2 ? arithmetic(printer, { ...call, name: '%' }) : undefined),
  ...forNames(['||', 'concat'], concatenation),
  ...forNames(['greatest', 'least'], extreme),
  ...forNames(['if', 'multiif'], choice),
  ...forNames(['lpad', 'rpad'], padded),
  concat_ws: separated,
  decode,
  not: (printer, { args: [value] }) => value && truth(`not ${printAs(printer, value, BOOLEAN)}`),
  exists: (printer, { args: [rows] }: Call) =>
    rows?.kind === 'subquery' ? truth(`exists (${printQuery(printer, rows.query).sql})`) : undefined,
  '(+)': () => {
    throw unsupported('An outer join by (+)');
  },
};
