// How DuckDB brings numbers of different types to one.
import type { Value } from '../follow';
import type { SqlType } from './type';
import { exactType, widestOf } from './type-system';

export const MOST_DIGITS = 38;
/** A decimal of up to this many digits is held in 64 bits. */
const MOST_SHORT_DIGITS = 18;

const INTEGERS = ['tinyint', 'smallint', 'integer', 'bigint', 'hugeint'];
const DIGITS_OF_INTEGERS = [3, 5, 10, 19, MOST_DIGITS];
const SMALL_INTEGER_LIMITS: Readonly<Partial<Record<string, number>>> = { tinyint: 128, smallint: 32768 };

export const decimalOf = (precision: number, scale: number): SqlType | undefined =>
  precision > MOST_DIGITS || scale > precision ? undefined : exactType(`decimal(${precision},${scale})`);

/** An operand, or the result of those to the left of an operator. */
interface Operand {
  readonly type: SqlType | undefined;
  /** Present for a whole number that is written out. */
  readonly literal?: number | undefined;
}

const operandOf = (value: Value): Operand => ({
  type: value.type,
  literal: value.kind === 'literal' && value.type?.family === 'integer' ? Number(value.value) : undefined,
});

interface Digits {
  readonly whole: number;
  readonly scale: number;
}

function digitsOf({ type }: Operand): Digits | undefined {
  const whole = DIGITS_OF_INTEGERS[INTEGERS.indexOf(type?.name ?? '')];
  if (whole !== undefined) return { whole, scale: 0 };
  if (type?.family !== 'decimal' || type.name === undefined || type.precision === undefined) return undefined;
  const { precision, scale = 0 } = type;
  return { whole: precision - scale, scale };
}

const isFloat = ({ type }: Operand): boolean => type?.name === 'float' || type?.name === 'double';

/** A literal takes a smaller integer's type if it fits that. */
function fitsInto({ literal }: Operand, { type, literal: other }: Operand): boolean {
  const limit = SMALL_INTEGER_LIMITS[type?.name ?? ''];
  return literal !== undefined && other === undefined && limit !== undefined && -limit <= literal && literal < limit;
}

/** Where either is a decimal and neither a float, `ofDecimals` decides. */
function combined(
  left: Operand,
  right: Operand,
  ofDecimals: (left: Digits, right: Digits) => SqlType | undefined,
): SqlType | undefined {
  const names = [left, right].map(({ type }) => type?.name ?? '');
  if (![left, right].every((each) => isFloat(each) || digitsOf(each))) return undefined;
  if (isFloat(left) || isFloat(right)) return exactType(names.includes('double') ? 'double' : 'float');
  if (fitsInto(left, right)) return right.type;
  if (fitsInto(right, left)) return left.type;
  const leftDigits = digitsOf(left);
  const rightDigits = digitsOf(right);
  return exactType(widestOf(INTEGERS, names)) ?? (leftDigits && rightDigits && ofDecimals(leftDigits, rightDigits));
}

function foldedOver(
  values: readonly Value[],
  combine: (left: Operand, right: Operand) => SqlType | undefined,
): SqlType | undefined {
  const [first, ...rest] = values.map(operandOf);
  if (!first || !(isFloat(first) || digitsOf(first))) return undefined;
  return rest.reduce((left, right) => ({ type: combine(left, right) }), first).type;
}

function holdingBoth(a: Digits, b: Digits, carry = 0): SqlType | undefined {
  const scale = Math.max(a.scale, b.scale);
  return decimalOf(Math.max(a.whole, b.whole) + scale + carry, scale);
}

/** Of a value that is any one of these numbers. */
export function widerNumber(values: readonly Value[]): SqlType | undefined {
  const isSmall = ({ type }: Value): boolean => (type?.name ?? '') in SMALL_INTEGER_LIMITS;
  // Whether a literal fits a small integer then hangs on the order in which the engine meets them.
  if (values.length > 2 && values.some(isSmall) && values.some(({ kind }) => kind === 'literal')) return undefined;
  return foldedOver(values, (left, right) => combined(left, right, holdingBoth));
}

const precisionOf = ({ whole, scale }: Digits): number => whole + scale;

const areShort = (a: Digits, b: Digits): boolean => Math.max(precisionOf(a), precisionOf(b)) <= MOST_SHORT_DIGITS;

/** Versions differ in whether a sum of two short decimals may be a long one. */
function ofSum(a: Digits, b: Digits): SqlType | undefined {
  const precision = Math.max(a.whole, b.whole) + Math.max(a.scale, b.scale) + 1;
  if (areShort(a, b) && precision > MOST_SHORT_DIGITS) return undefined;
  return holdingBoth(a, b, precision > MOST_DIGITS ? 0 : 1);
}

function ofProduct(a: Digits, b: Digits): SqlType | undefined {
  const scale = a.scale + b.scale;
  const most = areShort(a, b) && scale < MOST_SHORT_DIGITS ? MOST_SHORT_DIGITS : MOST_DIGITS;
  return decimalOf(Math.min(precisionOf(a) + precisionOf(b), most), scale);
}

/** Of `+`, `-`, `*`, `/` or `%` over numbers, from the left. */
export function ofArithmetic(operator: string, operands: readonly Value[]): SqlType | undefined {
  return foldedOver(operands, (left, right) => {
    if (operator === '%') return combined(left, right, holdingBoth);
    if (operator !== '/') return combined(left, right, operator === '*' ? ofProduct : ofSum);
    const type = combined(left, right, () => exactType('double'));
    return type && (type.name === 'float' ? type : exactType('double'));
  });
}
