import { fail } from '../errors';
import { signed } from '../values/arithmetic';
import { compare } from '../values/compare';
import { expectInt, expectNumber, expectString } from '../values/convert';
import { fixed } from '../values/format-spec';
import { isTrue, requireKnown, typeName } from '../values/inspect';
import { defineRoutines, type Bound } from '../values/native';
import {
  intOf,
  isInt,
  isNegative,
  isNumeric,
  parseFloatText,
  parseIntText,
  round,
  toDouble,
  truncate,
} from '../values/numbers';
import { bare, isStr } from '../values/text';
import { Float, NativeObject, type Value } from '../values/value';

function floatOf(value: Value): number | undefined {
  requireKnown(value);
  return isStr(value) ? parseFloatText(bare(value)) : isNumeric(value) ? toDouble(value) : undefined;
}

function toInt(value: Value, [fallback = 0, base = 10]: Bound): Value {
  if (isInt(value)) return intOf(BigInt(value));
  const exact = isStr(value) ? parseIntText(bare(value), expectInt(base)) : undefined;
  if (exact !== undefined) return exact;
  const number = floatOf(value) ?? NaN;
  return Number.isFinite(number) ? truncate(number) : fallback;
}

function toFloat(value: Value, [fallback = new Float(0)]: Bound): Value {
  const number = floatOf(value);
  return number === undefined ? fallback : new Float(number);
}

function rounded(value: Value, [precision = 0, method = 'common']: Bound): Value {
  requireKnown(value);
  if (!isNumeric(value)) return fail(`type ${typeName(value)} cannot be rounded`);
  const way = expectString(method);
  if (way === 'common') return round(value, expectInt(precision));
  if (way !== 'ceil' && way !== 'floor') return fail('method must be common, ceil or floor');
  const scale = 10 ** expectInt(precision);
  return new Float((Math[way](toDouble(value) * scale) + 0) / scale);
}

function absolute(value: Value): Value {
  const negative =
    value instanceof NativeObject ? compare(value, signed('-', value)) < 0 : isNegative(expectNumber(value));
  return signed(negative ? '-' : '+', value);
}

function fileSize(value: Value, [binary]: Bound): string {
  const bytes = floatOf(value) ?? fail('the size must be a number');
  const base = isTrue(binary) ? 1024 : 1000;
  if (bytes < base) return bytes === 1 ? '1 Byte' : `${truncate(bytes)} Bytes`;
  let power = 1;
  while (power < 8 && bytes >= base ** (power + 1)) power++;
  const unit = base === 1024 ? `${'KMGTPEZY'.charAt(power - 1)}iB` : `${'kMGTPEZY'.charAt(power - 1)}B`;
  return `${Number.isFinite(bytes) ? fixed((base * bytes) / base ** (power + 1), 1) : 'inf'} ${unit}`;
}

export const NUMBER_FILTERS = defineRoutines<Value>({
  computes: {
    int: ['default? base?', toInt],
    float: ['default?', toFloat],
    round: ['precision? method?', rounded],
    abs: ['', absolute],
    filesizeformat: ['binary?', fileSize],
  },
});
