// What it takes to tell an engine's exact types.
import type { Call, Literal } from '../expr';
import type { Value } from '../follow';
import type { SqlType } from './type';
import { writtenType } from './written-type';

/** Each answer is undefined where the exact type is not sure, or differs between the engine's versions. */
export interface TypeSystem {
  /** Its one name for a type, from any other. The words are in lower case, and the sizes are what brackets held. */
  readonly nameOf: (words: string, sizes: readonly number[]) => string | undefined;
  readonly ofLiteral: (form: Literal['form'], value: string) => SqlType | undefined;
  /** Of a value that is any one of these, as in a `CASE`. */
  readonly ofChoice: (values: readonly Value[]) => SqlType | undefined;
  readonly ofUnion: (columns: readonly Value[]) => SqlType | undefined;
  /** A column of `USING` has the type of its own side of the join, and not the one that both sides share. */
  readonly usingKeepsType: boolean;
  readonly ofCall: (call: Call) => SqlType | undefined;
}

/** Sizes make the names endless, so only so many are kept. */
const MOST_KEPT = 2000;
const typesByName = new Map<string, SqlType>();

export function exactType(name: string): SqlType;
export function exactType(name: string | undefined): SqlType | undefined;
export function exactType(name: string | undefined): SqlType | undefined {
  if (name === undefined) return undefined;
  const type = typesByName.get(name) ?? writtenType(name);
  if (typesByName.size < MOST_KEPT) typesByName.set(name, type);
  return type;
}

/** The exact name without its sizes, or the empty text. */
export function baseNameOf(value: Value | undefined): string {
  if (value?.kind === 'interval') return 'interval';
  const name = value?.type?.name ?? '';
  return name.includes('(') ? name.replace(/\([\d,]+\)/, '') : name;
}

export const isLiteral = (value: Value | undefined, form: Literal['form']): boolean =>
  value?.kind === 'literal' && value.form === form;

/** The last of `order` among the names. Undefined unless all of them are in it. */
export function widestOf(order: readonly string[], names: readonly string[]): string | undefined {
  return names.every((name) => order.includes(name)) ? order.findLast((name) => names.includes(name)) : undefined;
}

/** The first of the types that holds a whole number, each given with its bits. */
export function narrowestInteger(digits: string, types: Readonly<Record<string, number>>): string | undefined {
  const number = BigInt(digits);
  return Object.entries(types).find(([, bits]) => BigInt.asIntN(bits, number) === number)?.[0];
}

/** Whether `||` surely joins texts, since it also joins arrays, bytes and JSON. */
export function joinsTexts(operands: readonly Value[]): boolean {
  const families = operands.map(({ type }) => type?.family);
  const others = [undefined, 'array', 'binary', 'json', 'null', 'other'];
  return families.includes('text') && !families.some((family) => others.includes(family));
}

/** Of `date + 1` and `time + interval`, which are alike in the engines that have a type system here. */
export function movedTime({ spelling, args: [time], type }: Call): SqlType | undefined {
  const name = spelling === '+' || spelling === '-' ? baseNameOf(time) : '';
  if (name === 'date') return exactType(type?.family === 'date' ? 'date' : 'timestamp');
  return name === 'timestamp' || name === 'timestamptz' ? exactType(name) : undefined;
}

export const TESTS = new Set([
  ...['=', '<>', '<', '<=', '>', '>=', 'and', 'or', 'not', 'exists'],
  ...['in', 'between', 'like', 'ilike', 'similar to'].flatMap((test) => [test, `not ${test}`]),
  ...['null', 'true', 'false', 'distinct from'].flatMap((test) => [`is ${test}`, `is not ${test}`]),
]);
