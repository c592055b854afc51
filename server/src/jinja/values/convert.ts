import { Unknown } from '../../base/unknown';
import { fail } from '../errors';
import { Dict, PySet } from './collections';
import { itemsOf, OnePass, requireKnown, typeName } from './inspect';
import { intOf, isInt, isNumeric, toDouble } from './numbers';
import { str } from './print';
import { bare, isStr, Text, type Str } from './text';
import { Float, Marked, NativeObject, Tuple, Undefined, unmarked, type Value } from './value';

/** A value with its origins and Python's finer types left behind. */
type Data = null | boolean | number | string | Unknown | Data[] | Map<string, Data>;

const VALUE_CLASSES = [Text, Float, Tuple, Dict, PySet, Undefined, Unknown, Marked, NativeObject];

/** Maps and plain objects become dicts. Template values inside stay as they are. */
export function fromData(data: unknown): Value {
  if (typeof data === 'string' || typeof data === 'boolean') return data;
  if (typeof data === 'number') return Number.isSafeInteger(data) ? data + 0 : new Float(data);
  if (typeof data === 'bigint') return intOf(data);
  if (typeof data !== 'object' || data === null) return null;
  if (Array.isArray(data)) return data.map(fromData);
  if (VALUE_CLASSES.some((type) => data instanceof type)) return data as Value;
  const entries: [unknown, unknown][] = data instanceof Map ? [...data] : Object.entries(data);
  return new Dict(entries.map(([key, item]) => [fromData(key), fromData(item)]));
}

/** A string that holds an unknown becomes that unknown, and an object becomes its text. */
export function toData(marked: Value): Data {
  const value = unmarked(marked);
  if (value === null || typeof value === 'boolean' || value instanceof Unknown) return value;
  if (value instanceof Undefined) return null;
  if (isNumeric(value)) return toDouble(value);
  if (value instanceof Dict) return new Map(value.entries().map(([key, item]) => [bare(str(key)), toData(item)]));
  if (!isStr(value) && (!(value instanceof NativeObject) || value.items || value instanceof OnePass)) {
    return itemsOf(value).map(toData);
  }
  const text = str(value);
  return typeof text === 'string' ? text : (text.unknown ?? text.value);
}

export const asString = (value: Value | undefined): string | undefined => (isStr(value) ? bare(value) : undefined);

function asNumber(value: Value | undefined): number | undefined {
  const number = unmarked(value ?? null);
  return isNumeric(number) ? toDouble(number) : undefined;
}

function refuse(value: Value, what: string, type: string): never {
  requireKnown(value);
  return fail(`${what} must be ${type}, not ${typeName(value)}`);
}

export function expectStr(value: Value | undefined, what = 'argument'): Str {
  return isStr(value) ? value : refuse(value ?? null, what, 'str');
}

export const expectString = (value: Value | undefined, what?: string): string => bare(expectStr(value, what));

export function expectInt(value: Value | undefined, what = 'argument'): number {
  const number = unmarked(value ?? null);
  return isInt(number) ? Number(number) : refuse(number, what, 'an integer');
}

export function expectNumber(value: Value | undefined, what = 'argument'): number {
  return asNumber(value) ?? refuse(value ?? null, what, 'a number');
}

/** For an argument that may be left out or be `None`. */
export const optionalInt = (value: Value | undefined): number | undefined =>
  value === undefined || value === null ? undefined : expectInt(value);
