// Python's format specification, which `format()` reads and `%` builds.
import { checkLimit, fail } from '../errors';
import { charactersOf, lengthOfString, typeName } from './inspect';
import { floatRepr, isInt, isNegative, scaleAndRound, toDouble, type Numeric } from './numbers';
import { bare, concat, type Str } from './text';

export interface FormatSpec {
  readonly fill: string;
  readonly align: string | undefined;
  readonly sign: string;
  readonly alternate: boolean;
  readonly width: number;
  readonly grouping: string;
  readonly precision: number | undefined;
  readonly type: string;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ]?)(#?)(0?)(\d*)([,_]?)(?:\.(\d+))?([a-zA-Z%]?)$/su;

export function parseSpec(text: string, numeric: boolean): FormatSpec {
  const [, fill, align, sign = '', alternate, zero, width, grouping = '', precision, type = ''] =
    SPEC.exec(text) ?? fail(`Invalid format specifier '${text}'`);
  return {
    fill: fill ?? (zero ? '0' : ' '),
    align: align ?? (zero && numeric ? '=' : undefined),
    sign,
    alternate: alternate === '#',
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  };
}

export function pad(text: Str, width: number, fill: string, leftShare: (missing: number) => number): Str {
  checkLimit('textLength', width);
  const missing = width > 0 ? width - lengthOfString(bare(text)) : 0;
  if (missing <= 0) return text;
  const left = leftShare(missing);
  return concat([fill.repeat(left), text, fill.repeat(missing - left)]);
}

const aligned = (text: Str, { width, fill }: FormatSpec, align: string): Str =>
  pad(text, width, fill, (missing) => (align === '<' ? 0 : align === '^' ? missing >> 1 : missing));

export function formatText(text: Str, spec: FormatSpec): Str {
  const cut = spec.precision === undefined ? text : concat(charactersOf(text).slice(0, spec.precision));
  return aligned(cut, spec, spec.align ?? '<');
}

export function fixed(size: number, places: number): string {
  const digits = String(scaleAndRound(size, places)).padStart(places + 1, '0');
  return places > 0 ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

function scientific(size: number, places: number): [mantissa: string, exponent: number] {
  let exponent = Number(size.toExponential(100).split('e')[1]);
  let digits = String(scaleAndRound(size, places - exponent)).padEnd(places + 1, '0');
  if (digits.length > places + 1) [digits, exponent] = [digits.slice(0, -1), exponent + 1];
  return [places > 0 ? `${digits.charAt(0)}.${digits.slice(1)}` : digits, exponent];
}

const exponentText = (exponent: number): string =>
  `e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;

function floatDigits(size: number, { type, precision, alternate }: FormatSpec): string {
  if (!Number.isFinite(size) || (type === '' && precision === undefined))
    return floatRepr(size) + (type === '%' ? '%' : '');
  const places = precision ?? 6;
  const point = (digits: string) => (alternate && !digits.includes('.') ? `${digits}.` : digits);
  if (type === '%') return `${point(fixed(size * 100, places))}%`;
  if (type === 'f' || type === 'F') return point(fixed(size, places));
  const isGeneral = type !== 'e' && type !== 'E';
  const significant = Math.max(places, 1);
  const [mantissa, exponent] = scientific(size, isGeneral ? significant - 1 : places);
  const trim = (digits: string) =>
    isGeneral && !alternate && digits.includes('.') ? digits.replace(/\.?0*$/, '') : point(digits);
  if (!isGeneral || exponent < -4 || exponent >= significant - Number(type === '')) {
    return trim(mantissa) + exponentText(exponent);
  }
  const digits = trim(fixed(size, significant - 1 - exponent));
  return type === '' && !digits.includes('.') ? `${digits}.0` : digits;
}

const RADIXES = new Map(Object.entries({ '': 10, d: 10, n: 10, b: 2, o: 8, x: 16, X: 16 }));

function group(digits: string, separator: string, every: number): string {
  const groups = [];
  for (let end = digits.length; end > 0; end -= every) groups.push(digits.slice(Math.max(end - every, 0), end));
  return groups.reverse().join(separator);
}

export function formatNumber(value: Numeric, spec: FormatSpec): Str {
  const { type, grouping, width } = spec;
  checkLimit('textLength', Math.max(width, spec.precision ?? 0));
  if (type === 'c' && isInt(value)) {
    if (Number(value) < 0 || Number(value) > 0x10ffff) fail('%c arg not in range(0x110000)');
    return aligned(String.fromCodePoint(Number(value)), spec, spec.align ?? '>');
  }
  const radix = isInt(value) ? RADIXES.get(type) : undefined;
  if (!radix && !'eEfFgGn%'.includes(type))
    fail(`Unknown format code '${type}' for object of type '${typeName(value)}'`);
  const digits =
    isInt(value) && radix
      ? BigInt(value)
          .toString(radix)
          .replace('-', '')
          .padStart(spec.precision ?? 0, '0')
      : floatDigits(Math.abs(toDouble(value)), spec);
  const sign = isNegative(toDouble(value)) ? '-' : spec.sign.replace('-', '');
  const prefix = sign + (spec.alternate && radix && radix !== 10 ? `0${type}` : '');
  let whole = radix ? digits : (/^\d*/.exec(digits)?.[0] ?? '');
  const rest = digits.slice(whole.length);
  if (grouping) {
    const every = radix && radix !== 10 ? 4 : 3;
    const room = spec.align === '=' && spec.fill === '0' ? width - prefix.length - rest.length : 0;
    whole = group(whole.padStart(room - Math.floor((room - 1) / (every + 1)), '0'), grouping, every);
  }
  const body = /[A-Z]/.test(type) ? (whole + rest).toUpperCase() : whole + rest;
  if (spec.align !== '=') return aligned(prefix + body, spec, spec.align ?? '>');
  return prefix + bare(aligned(body, { ...spec, width: width - prefix.length }, '>'));
}
