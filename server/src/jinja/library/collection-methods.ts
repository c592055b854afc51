import { checkLimit, fail, spend } from '../errors';
import type { ArithmeticOperator } from '../operators';
import { invoke } from '../values/call';
import { difference } from '../values/arithmetic';
import { Dict, PySet, type Entry } from '../values/collections';
import { equals, isSubset, sorted } from '../values/compare';
import { expectInt } from '../values/convert';
import { isTrue, itemsOf, lookUp, requireKnown, typeName, unpack } from '../values/inspect';
import { defineRoutines, type Bound, type Routine } from '../values/native';
import { repr } from '../values/print';
import { NativeObject, Tuple, type Call, type Value } from '../values/value';

/** A method that gives `None`. */
const procedure =
  <Self>(change: (self: Self, args: Bound, call: Call) => unknown): Routine<Self>['body'] =>
  (self, args, call) => {
    change(self, args, call);
    return null;
  };

function indexOf(sequence: Value, [wanted = null, start = 0]: Bound): number {
  const items = itemsOf(sequence);
  const from = expectInt(start) < 0 ? items.length + expectInt(start) : expectInt(start);
  const index = items.findIndex((item, position) => position >= from && equals(item, wanted));
  return index < 0 ? fail(`${repr(wanted)} is not in ${typeName(sequence)}`) : index;
}

const countOf = (sequence: Value, [wanted = null]: Bound): number =>
  itemsOf(sequence).filter((item) => equals(item, wanted)).length;

const SEARCHES = { index: ['value start?', indexOf], count: ['value', countOf] } as const;

export const TUPLE_METHODS = defineRoutines<Tuple>({ carries: SEARCHES });

function append(list: Value[], items: readonly Value[]): void {
  checkLimit('collectionSize', list.length + items.length);
  for (const item of items) list.push(item);
}

function splice(list: Value[], index: number, removed: number, ...added: Value[]): Value | undefined {
  checkLimit('collectionSize', list.length + added.length);
  spend((index < 0 ? -index : list.length - index) >> 6);
  return list.splice(index, removed, ...added)[0];
}

function sort(list: Value[], [key = null, reverse]: Bound, call: Call): void {
  const keyOf = (item: Value) => (key === null ? item : invoke(key, [item], undefined, call));
  sorted(list, keyOf, isTrue(reverse)).forEach((item, index) => (list[index] = item));
}

export const LIST_METHODS = defineRoutines<Value[]>({
  carries: { ...SEARCHES, copy: ['', (list) => [...itemsOf(list)]] },
  mutates: {
    append: ['object', procedure((list, [item = null]) => append(list, [item]))],
    extend: ['iterable', procedure((list, [items = null]) => append(list, [...itemsOf(items)]))],
    insert: [
      'index object',
      procedure((list, [index, item = null]) => splice(list, Math.min(expectInt(index), list.length), 0, item)),
    ],
    remove: ['value', procedure((list, args) => splice(list, indexOf(list, args), 1))],
    clear: ['', procedure((list) => list.splice(0))],
    reverse: ['', procedure((list) => itemsOf(list.reverse()))],
    sort: ['key? reverse?', procedure(sort)],
    pop: [
      'index?',
      (list, [index = -1]) => {
        if (list.at(expectInt(index)) === undefined)
          fail(list.length > 0 ? 'pop index out of range' : 'pop from empty list');
        return splice(list, expectInt(index), 1) ?? null;
      },
    ],
  },
});

/** What `keys()`, `values()` and `items()` give. */
class DictView extends NativeObject {
  constructor(
    readonly typeName: string,
    private readonly values: Value[],
  ) {
    super();
  }

  override items(): readonly Value[] {
    return this.values;
  }

  override operate(operator: ArithmeticOperator, other: Value, reflected: boolean): Value | undefined {
    if (operator !== '-') return undefined;
    return reflected ? difference(setOf(other), setOf(this)) : difference(setOf(this), setOf(other));
  }

  override equalityKey(): string {
    return this.values.map(repr).sort().join();
  }

  override repr(): string {
    return `${this.typeName}(${repr(this.values)})`;
  }
}

export const pairsOf = (dict: Dict): Tuple[] => dict.entries().map((entry) => new Tuple(entry));

/** The arguments of `dict()` and `update()`: a dict or pairs, and then keywords. */
export function entriesGiven({ args, keywords }: Call): Entry[] {
  if (args.length > 1) fail(`expected at most 1 argument, got ${args.length}`);
  const [source = []] = args;
  requireKnown(source);
  const entries = source instanceof Dict ? source.entries() : itemsOf(source).map((pair) => unpack(pair, 2) as Entry);
  return [...entries, ...keywords];
}

export const DICT_METHODS = defineRoutines<Dict>({
  carries: {
    get: [
      'key default?',
      (dict, [key = null, fallback = null], { render }) => {
        const value = lookUp(dict, key);
        return value === undefined ? fallback : render.trusted(value);
      },
    ],
    keys: ['', (dict) => new DictView('dict_keys', dict.keys())],
    values: [
      '',
      (dict, _, { render }) =>
        new DictView(
          'dict_values',
          dict.values().map((value) => render.trusted(value)),
        ),
    ],
    items: ['', (dict) => new DictView('dict_items', pairsOf(dict))],
    copy: ['', (dict) => new Dict(dict.entries())],
    fromkeys: [
      'iterable value?',
      (_, [keys = null, value = null]) => new Dict(itemsOf(keys).map((key) => [key, value])),
    ],
  },
  mutates: {
    update: ['* **', procedure((dict, _, call) => entriesGiven(call).map(([key, value]) => dict.set(key, value)))],
    clear: ['', procedure((dict) => dict.clear())],
    setdefault: [
      'key default?',
      (dict, [key = null, fallback = null]) => {
        if (lookUp(dict, key) === undefined) dict.set(key, fallback);
        return dict.get(key) ?? null;
      },
    ],
    pop: [
      'key default?',
      (dict, [key = null, fallback]) => {
        const value = lookUp(dict, key);
        if (dict.delete(key)) return value ?? null;
        return fallback === undefined ? fail(`KeyError: ${repr(key)}`) : fallback;
      },
    ],
    popitem: [
      '',
      (dict) => {
        const last = dict.entries().at(-1) ?? fail('popitem(): dictionary is empty');
        dict.delete(last[0]);
        return new Tuple(last);
      },
    ],
  },
});

const setOf = (items: Value | undefined): PySet => new PySet(itemsOf(items ?? null));
const union = (a: PySet, b: PySet): PySet => new PySet([...itemsOf(a), ...itemsOf(b)]);
const intersection = (a: PySet, b: PySet): PySet => difference(a, difference(a, b));
const folding = (combine: typeof union) => (set: PySet, _: Bound, call: Call) =>
  call.args.map(setOf).reduce(combine, setOf(set));

export const SET_METHODS = defineRoutines<PySet>({
  carries: {
    'union copy': ['*', folding(union)],
    intersection: ['*', folding(intersection)],
    difference: ['*', folding(difference)],
    symmetric_difference: ['other', folding((a, b) => union(difference(a, b), difference(b, a)))],
    issubset: ['other', (set, [other]) => isSubset(set, setOf(other))],
    issuperset: ['other', (set, [other]) => isSubset(setOf(other), set)],
    isdisjoint: ['other', (set, [other]) => intersection(set, setOf(other)).members.size === 0],
  },
  mutates: {
    add: ['element', procedure(({ members }, [item = null]) => members.set(item, null))],
    update: [
      '*',
      procedure(({ members }, _, { args }) => args.flatMap(itemsOf).map((item) => members.set(item, null))),
    ],
    discard: ['element', procedure(({ members }, [item = null]) => members.delete(item))],
    remove: [
      'element',
      procedure(({ members }, [item = null]) => members.delete(item) || fail(`KeyError: ${repr(item)}`)),
    ],
    clear: ['', procedure(({ members }) => members.clear())],
    pop: [
      '',
      ({ members }) => {
        const [first = fail('pop from an empty set')] = members.keys();
        members.delete(first);
        return first;
      },
    ],
  },
});

/** The names of the methods that change a collection. */
export const MUTATORS: ReadonlySet<string> = new Set(
  [...LIST_METHODS.values(), ...DICT_METHODS.values(), ...SET_METHODS.values()]
    .filter(({ flow }) => flow === 'mutates')
    .map(({ name }) => name),
);
