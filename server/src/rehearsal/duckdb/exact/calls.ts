// Calls that real rows need printed with more care than made-up ones, and that a spelling alone cannot give.
import { exactTraitsOf } from '../../../dialects/exact-traits';
import { valueTraitsOf } from '../../../dialects/value-traits';
import { isCall, type Call } from '../../../semantic/expr';
import { BOOLEAN, DECIMAL, FLOAT, INTEGER, TEXT } from '../../../semantic/types/type';
import { forNames, type CallPrinter } from '../call-printer';
import { printAs, printExpr } from '../expression';
import { printStep } from '../operators';
import { standIn } from '../stand-ins';
import { converted } from '../values';
import { collectionPrinters } from './collections';
import { mayKeepQuotes } from './conversions';
import { roundedDecimal } from './decimals';
import { stringIn } from './literals';
import { guarded } from './macros';
import { firstMatchOf } from './pattern-spellings';
import { timePrinters } from './times';

const round: CallPrinter = (printer, { args: [number, digits, mode] }) => {
  const value = number && !mode ? printExpr(printer, number) : undefined;
  const scale = digits ? printAs(printer, digits, INTEGER) : 0;
  if (value?.type.family === 'decimal') return { sql: roundedDecimal(value.sql, scale), type: DECIMAL };
  const { dialect } = printer.surroundings;
  const roundsToEven = valueTraitsOf(dialect).floatsRoundToEvenIn?.includes('round');
  if (value?.type.family !== 'float' || !digits || roundsToEven || exactTraitsOf(dialect).roundsFloatsAsDuckDb)
    return undefined;
  // 0.125 is a float, and so a true half. 2.675 is only near one.
  const isNearHalf = `abs(nearest_decimal(${value.sql} * pow(10, ${scale})) % 1) = 0.5 and ${value.sql} * 1024 % 1 <> 0`;
  const rounded = `round(${value.sql}, cast(${scale} as integer))`;
  return { sql: guarded(rounded, isNearHalf, 'it rounds a float that lies all but halfway'), type: FLOAT };
};

/** A division that gives something else in place of an error. */
const safeDivision =
  (otherwise: string, takesNullForZero = false): CallPrinter =>
  (printer, { args }) => {
    const [dividend, divisor] = args.map((arg) => printExpr(printer, arg));
    if (!dividend || !divisor) return undefined;
    const { sql, type } = printStep(printer, '/', dividend, divisor);
    const isZero = `${converted(divisor, FLOAT)} = 0${takesNullForZero ? ` or ${divisor.sql} is null` : ''}`;
    return {
      sql: `case when ${dividend.sql} is null then null when ${isZero} then ${otherwise} else ${sql} end`,
      type,
    };
  };

const operator =
  (name: string): CallPrinter =>
  (printer, { args }) => {
    const [left, right] = args.map((arg) => printExpr(printer, arg));
    return left && right && printStep(printer, name, left, right);
  };

/** Bytes are not held, so a hash that gives them has a translation only under `to_hex`. */
const hexOfHash: CallPrinter = (printer, { args: [hash] }) => {
  if (!valueTraitsOf(printer.surroundings.dialect).hashesTextToBytes || !isCall(hash, 'md5', 'sha1', 'sha256'))
    return undefined;
  const [text] = hash.args;
  return text && { sql: `${hash.name}(${printAs(printer, text, TEXT)})`, type: TEXT };
};

const firstMatch: CallPrinter = (printer, { args: [text, pattern, ...others] }) => {
  const written = stringIn(pattern);
  if (!valueTraitsOf(printer.surroundings.dialect).extractsOnlyGroup || others.length > 0) return undefined;
  if (!text || written === undefined) return undefined;
  return { sql: firstMatchOf(printAs(printer, text, TEXT), written), type: TEXT };
};

/** `trim(a from b)` and `trim(b, a)` have their arguments in opposite orders. Only a literal shows which has the characters. */
const trim: CallPrinter = (printer, call) => {
  const [first, second] = call.args;
  const isClear = !second || (second.kind === 'literal' && first?.kind !== 'literal');
  return isClear ? undefined : standIn(printer, call, call.spelling);
};

/** To Postgres, a text in place of the position is a pattern. */
const substring: CallPrinter = (printer, call) =>
  call.args[1]?.type?.family === 'text' ? standIn(printer, call, call.spelling) : undefined;

const equality: CallPrinter = (printer, call) => {
  const { dialect } = printer.surroundings;
  const [left, right] = call.args.some((arg) => isCall(arg, 'row', 'tuple', 'any', 'all', 'some'))
    ? []
    : call.args.map((arg) => printExpr(printer, arg));
  if (!left || !right) return undefined;
  const families = [left.type.family, right.type.family].sort().join();
  if (families === 'json,text' && call.args.some((arg) => mayKeepQuotes(printer, arg)))
    return standIn(printer, call, 'the text of a json');
  if (families !== 'text,text' || !exactTraitsOf(dialect).ignoresTrailingBlanks) return undefined;
  const differsInBlanks = `${left.sql} <> ${right.sql} and rtrim(${left.sql}, ' ') = rtrim(${right.sql}, ' ')`;
  const reason = 'it compares texts that differ only in blanks at their ends';
  return { sql: guarded(`(${left.sql} ${call.name} ${right.sql})`, differsInBlanks, reason), type: BOOLEAN };
};

/** Postgres writes a boolean as `t` here, and as `true` in a cast. */
const concatenation: CallPrinter = (printer, call) =>
  call.args.some((arg) => printExpr(printer, arg).type.family === 'boolean')
    ? standIn(printer, call, 'the text of a boolean')
    : undefined;

const allPrinters = (): Readonly<Record<string, CallPrinter>> => ({
  round,
  trim,
  substring,
  safe_divide: safeDivision('null'),
  try_divide: safeDivision('null'),
  div0: safeDivision('0'),
  div0null: safeDivision('0', true),
  safe_add: operator('+'),
  safe_subtract: operator('-'),
  safe_multiply: operator('*'),
  to_hex: hexOfHash,
  regexp_extract: firstMatch,
  ...collectionPrinters(),
  ...timePrinters(),
  ...forNames(['=', '<>'], equality),
  ...forNames(['concat', 'concat_ws'], concatenation),
});

/** Built on first use, since the modules that it draws on import this one. */
let printers: ReadonlyMap<string, CallPrinter> | undefined;

export const exactPrinterOf = ({ name }: Call): CallPrinter | undefined =>
  (printers ??= new Map(Object.entries(allPrinters()))).get(name);
