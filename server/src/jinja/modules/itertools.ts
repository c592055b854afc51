import { checkLimit, fail, spend, unsupported } from '../errors';
import { invoke } from '../values/call';
import { arithmetic, sizedList } from '../values/arithmetic';
import { expectInt, optionalInt } from '../values/convert';
import { isTrue, itemsOf, OnePass } from '../values/inspect';
import { defineFunction, defineObject, type Bound } from '../values/native';
import { Tuple, type Call, type Value } from '../values/value';

/** Every row of `length` items in which each next index is one that `choices` allows after those before it. */
function arrangements(
  length: number,
  choices: (chosen: readonly number[]) => readonly (readonly [number, Value])[],
): Tuple[] {
  if (length < 0) fail('r must be non-negative');
  const rows: Tuple[] = [];
  const extend = (chosen: readonly number[], row: readonly Value[]): void => {
    spend(row.length + 1);
    if (row.length === length) checkLimit('collectionSize', rows.push(new Tuple(row)));
    else for (const [index, item] of choices(chosen)) extend([...chosen, index], [...row, item]);
  };
  extend([], []);
  return rows;
}

function choosing(allows: (index: number, chosen: readonly number[]) => boolean) {
  return ([iterable = null, length]: Bound): Tuple[] => {
    const pool = [...itemsOf(iterable).entries()];
    return arrangements(optionalInt(length) ?? pool.length, (chosen) => {
      spend(pool.length);
      return pool.filter(([index]) => allows(index, chosen));
    });
  };
}

function product(_: Bound, { args, keywords }: Call): Tuple[] {
  const pools = args.map((iterable) => [...itemsOf(iterable).entries()]);
  return arrangements(
    pools.length * expectInt(keywords.get('repeat') ?? 1),
    ({ length }) => pools[length % pools.length] ?? [],
  );
}

function accumulate([iterable = null, combine = null, initial = null]: Bound, call: Call): Value[] {
  let total: Value | undefined;
  const step = (a: Value, b: Value) =>
    combine === null ? arithmetic('+', a, b) : invoke(combine, [a, b], undefined, call);
  return [...(initial === null ? [] : [initial]), ...itemsOf(iterable)].map(
    (item) => (total = total === undefined ? item : step(total, item)),
  );
}

function islice([iterable = null, first, second, step]: Bound): Value[] {
  const [start = 0, stop] = second === undefined ? [0, optionalInt(first)] : [optionalInt(first), optionalInt(second)];
  return itemsOf(iterable)
    .slice(start, stop)
    .filter((_, index) => index % (optionalInt(step) ?? 1) === 0);
}

/** Rows across several iterables, as long as the longest. */
function zipLongest(_: Bound, { args, keywords }: Call): Tuple[] {
  const columns = args.map(itemsOf);
  const length = Math.max(0, ...columns.map((column) => column.length));
  spend(length * columns.length);
  const cell = (column: readonly Value[], row: number) =>
    (row < column.length ? column[row] : keywords.get('fillvalue')) ?? null;
  return Array.from({ length }, (__, row) => new Tuple(columns.map((column) => cell(column, row))));
}

const endless = (): never => unsupported('endless iterator', 'Iterators that never end are not evaluated.');

const ITERATORS: Record<string, [parameters: string[], items: (args: Bound, call: Call) => readonly Value[]]> = {
  count: [['*', '**'], endless],
  cycle: [['iterable'], endless],
  repeat: [
    ['object', 'times?'],
    ([item = null, times]) => (times === undefined ? endless() : itemsOf(arithmetic('*', [item], times))),
  ],
  accumulate: [['iterable', 'func?', 'initial?'], accumulate],
  chain: [['*'], (_, { args }) => sizedList(args.flatMap(itemsOf))],
  compress: [
    ['data', 'selectors'],
    ([data = null, selectors = null]) => {
      const kept = itemsOf(selectors);
      return itemsOf(data).filter((_, index) => isTrue(kept[index]));
    },
  ],
  islice: [['iterable', 'start', 'stop?', 'step?'], islice],
  starmap: [
    ['function', 'iterable'],
    ([callee = null, rows = null], call) => itemsOf(rows).map((row) => invoke(callee, itemsOf(row), undefined, call)),
  ],
  zip_longest: [['*', '**'], zipLongest],
  product: [['*', '**'], product],
  permutations: [['iterable', 'r?'], choosing((index, chosen) => !chosen.includes(index))],
  combinations: [['iterable', 'r'], choosing((index, chosen) => index > (chosen.at(-1) ?? -1))],
  combinations_with_replacement: [['iterable', 'r'], choosing((index, chosen) => index >= (chosen.at(-1) ?? 0))],
};

const tee = defineFunction('tee', ['iterable', 'n?'], ([iterable = null, count = 2]) => {
  const items = itemsOf(iterable);
  return new Tuple(itemsOf(arithmetic('*', [null], count)).map(() => new OnePass(items)));
});

export const ITERTOOLS_MODULE = defineObject('module', {
  tee,
  ...Object.fromEntries(
    Object.entries(ITERATORS).map(([name, [parameters, items]]) => [
      name,
      defineFunction(name, parameters, (args, call) => new OnePass(items(args, call))),
    ]),
  ),
});
