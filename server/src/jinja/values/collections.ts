import { Unknown } from '../../base/unknown';
import { checkLimit, fail, spend, spendOnText, Undecidable } from '../errors';
import { Text } from './text';
import { Float, Marked, NativeObject, Tuple, Undefined, type Value } from './value';

type Key = string | number | bigint | null | NativeObject;

let objectsNumbered = 0;
const objectNumbers = new WeakMap<NativeObject, number>();

/** Keys that stand for other values start with a NUL, so a string that does gets a second one. */
function stringKey(text: string): string {
  spendOnText(text.length);
  return text.startsWith('\0') ? `\0${text}` : text;
}

function spelled(key: Key): string {
  if (!(key instanceof NativeObject)) return typeof key === 'string' ? `${key.length}'${key}` : String(key);
  if (!objectNumbers.has(key)) objectNumbers.set(key, objectsNumbered++);
  return `#${objectNumbers.get(key) ?? 0}`;
}

/** Values that Python finds equal, such as `1`, `1.0` and `True`, have the same key. */
function keyOf(value: Value): Key {
  if (typeof value === 'string') return stringKey(value);
  if (typeof value === 'boolean') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Text) return stringKey(value.value);
  if (value instanceof Marked) return keyOf(value.value);
  if (value instanceof Unknown) throw new Undecidable(value);
  if (value instanceof Undefined) return '\0undefined';
  if (value instanceof NativeObject) return value.equalityKey ? `\0${value.typeName} ${value.equalityKey()}` : value;
  if (value instanceof Float) {
    return Number.isInteger(value.value) && !Number.isSafeInteger(value.value) ? BigInt(value.value) : value.value;
  }
  if (value instanceof Tuple) {
    spend(value.items.length);
    const key = `\0(${value.items.map((item) => spelled(keyOf(item))).join()})`;
    checkLimit('textLength', key.length);
    return key;
  }
  return fail(`unhashable type: '${Array.isArray(value) ? 'list' : value instanceof Dict ? 'dict' : 'set'}'`);
}

export function isHashable(value: Value): boolean {
  if (!(value instanceof Tuple)) return !(Array.isArray(value) || value instanceof Dict || value instanceof PySet);
  spend(value.items.length);
  return value.items.every(isHashable);
}

export type Entry = readonly [key: Value, value: Value];

/** Read only through its methods, so that a subclass may fill itself on first use. */
export class Dict {
  private readonly byKey = new Map<Key, Entry>();

  /** Set once a key holds an unknown, which may then equal any key that seems to be missing. */
  unknownKey: Unknown | undefined;

  constructor(entries?: Iterable<Entry>) {
    if (entries) for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.byKey.size;
  }

  get(key: Value): Value | undefined {
    return this.byKey.get(keyOf(key))?.[1];
  }

  has(key: Value): boolean {
    return this.byKey.has(keyOf(key));
  }

  set(key: Value, value: Value): this {
    const hashed = keyOf(key);
    if (key instanceof Text) this.unknownKey ??= key.unknown;
    this.byKey.set(hashed, [this.byKey.get(hashed)?.[0] ?? key, value]);
    checkLimit('collectionSize', this.byKey.size);
    return this;
  }

  delete(key: Value): boolean {
    return this.byKey.delete(keyOf(key));
  }

  clear(): void {
    this.byKey.clear();
  }

  entries(): Entry[] {
    spend(this.size);
    return [...this.byKey.values()];
  }

  keys(): Value[] {
    return this.entries().map(([key]) => key);
  }

  values(): Value[] {
    return this.entries().map(([, value]) => value);
  }
}

/** Keeps the order of insertion. Python's order for strings changes from one process to the next. */
export class PySet {
  readonly members = new Dict();

  constructor(items: Iterable<Value> = []) {
    for (const item of items) this.members.set(item, null);
  }
}
