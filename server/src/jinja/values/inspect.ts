import { Unknown } from '../../base/unknown';
import { checkLimit, fail, spend, spendOnText, Undecidable } from '../errors';
import { Dict, PySet } from './collections';
import { bare, isStr, sliceAll, Text, unknownOfPiece, type Str } from './text';
import { Float, Marked, NativeObject, Tuple, Undefined, unmarked, type Value } from './value';

/** What `map`, `select` and their kin give: always true, with no length, and used up by one pass. */
export class OnePass extends NativeObject {
  readonly typeName = 'generator';

  constructor(private rest: readonly Value[]) {
    super();
  }

  take(count = Infinity): readonly Value[] {
    const taken = this.rest.slice(0, count);
    spend(this.rest.length >> 4);
    this.rest = this.rest.slice(taken.length);
    return taken;
  }
}

export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (typeof value === 'boolean') return 'bool';
  if (isStr(value)) return 'str';
  if (typeof value !== 'object') return 'int';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Marked) return typeName(value.value);
  if (value instanceof NativeObject) return value.typeName;
  if (value instanceof Float) return 'float';
  if (value instanceof Tuple) return 'tuple';
  if (value instanceof Dict) return 'dict';
  if (value instanceof PySet) return 'set';
  return value instanceof Undefined ? 'Undefined' : 'unknown';
}

/** The unknown that a value is, or that a string holds. */
export function unknownOf(value: Value | undefined): Unknown | undefined {
  return value instanceof Text ? value.unknown : value instanceof Unknown ? value : undefined;
}

/** What a list, tuple, set or dict holds, keys included. */
export function contentsOf(value: Value): readonly Value[] {
  if (value instanceof Dict) return [...value.keys(), ...value.values()];
  return Array.isArray(value) || value instanceof Tuple || value instanceof PySet ? itemsOf(value) : [];
}

/** The first unknown at any depth. */
export function unknownIn(value: Value): Unknown | undefined {
  let found = unknownOf(value);
  for (const item of contentsOf(value)) found ??= unknownIn(item);
  return found;
}

/** Ends the operation as unknown if the value is, and fails if it is undefined. */
export function requireKnown(value: Value): void {
  if (value instanceof Undefined) fail(value.message);
  const unknown = unknownOf(value);
  if (unknown) throw new Undecidable(unknown);
}

/** A dict's value as a template may rely on it. */
export function lookUp(dict: Dict, key: Value): Value | undefined {
  if (!(key instanceof Undefined)) requireKnown(key);
  const value = dict.get(key);
  if (value === undefined && dict.unknownKey) throw new Undecidable(dict.unknownKey);
  return value;
}

export function truth(value: Value): boolean | Unknown {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (value instanceof Text) {
    return value.unknown
      ? value.pieces.some((piece) => piece.text && !unknownOfPiece(piece)) || value.unknown
      : value.value !== '';
  }
  if (value instanceof Unknown) return value;
  if (value instanceof Marked) return truth(value.value);
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof NativeObject && value.isTrue) return value.isTrue();
  return sizeOf(value) !== 0;
}

/** For native code, where an unknown makes the whole result unknown. */
export function isTrue(value: Value | undefined): boolean {
  const result = truth(value ?? null);
  if (result instanceof Unknown) throw new Undecidable(result);
  return result;
}

export function hasAstral(text: string): boolean {
  spendOnText(text.length);
  return /[\ud800-\udbff]/.test(text);
}

/** Python counts code points. */
export const lengthOfString = (text: string): number => (hasAstral(text) ? charactersOf(text).length : text.length);

export function charactersOf(text: Str): Str[] {
  requireKnown(text);
  const value = bare(text);
  const spans = [];
  spend(value.length);
  for (let start = 0, end; start < value.length; start = end) {
    end = start + ((value.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
    checkLimit('collectionSize', spans.push({ start, end }));
  }
  return sliceAll(text, spans);
}

/** `len()`, or nothing for a value that has no length. */
export function sizeOf(value: Value): number | undefined {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Undefined) return 0;
  requireKnown(value);
  if (isStr(value)) return lengthOfString(bare(value));
  if (value instanceof Dict) return value.size;
  if (value instanceof Tuple) return value.items.length;
  if (value instanceof PySet) return value.members.size;
  const object = unmarked(value);
  return object instanceof NativeObject ? object.items?.().length : undefined;
}

export const isIterable = (value: Value): boolean =>
  value instanceof OnePass || isStr(value) || sizeOf(value) !== undefined;

function listItems(value: Value): readonly Value[] | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Tuple) return value.items;
  if (value instanceof Dict) return value.keys();
  if (value instanceof PySet) return value.members.keys();
  if (value instanceof OnePass) return value.take();
  if (value instanceof Undefined) return [];
  if (value instanceof Marked) return listItems(value.value);
  if (value instanceof NativeObject) return value.items?.();
  requireKnown(value);
  return isStr(value) ? charactersOf(value) : undefined;
}

/** What a loop over the value gives. A list is not copied. */
export function itemsOf(value: Value): readonly Value[] {
  const items = listItems(value) ?? fail(`'${typeName(value)}' object is not iterable`);
  spend(items.length);
  return items;
}

export function unpack(value: Value, count: number): readonly Value[] {
  const items = itemsOf(value);
  if (items.length > count) fail(`too many values to unpack (expected ${count})`);
  if (items.length < count) fail(`not enough values to unpack (expected ${count}, got ${items.length})`);
  return items;
}
