// The one mechanism by which work is lazy and remembered. A query records the inputs and queries that it
// reads, and runs again only when it is asked for after one of them has changed.
import { Input, Result, type QueryOptions, type Recipe } from './cell';
import { slot } from './slots';

export { holdsBulk } from './bulk';
export { forgetIfSealed, sealInputs } from './cell';
export { once } from './once';
export { Reads } from './reads';
export { untracked, withoutReads } from './tracking';
export type { Input };

/**
 * What a query is keyed by: an object that outlives edits, such as a workspace, a project, a node or a script. A file
 * or a tree would be kept alive by what the query read, so work on those takes `once`. The compiler accepts only a
 * type that extends this one.
 */
export interface Handle {
  readonly outlivesEdits?: true;
}

export const input = <Value>(initial: Value): Input<Value> => new Input(initial);

/** A query with no key. */
export function remembered<Value>(compute: () => Value, options?: QueryOptions<Value>): () => Value {
  const cell = new Result(recipeOf(compute, options), undefined, undefined);
  return () => cell.get();
}

export function query<Key extends Handle, Value>(
  compute: (key: Key) => Value,
  options?: QueryOptions<Value>,
): (key: Key) => Value {
  const recipe = recipeOf<Key, undefined, Value>(compute, options);
  const cellOf = slot((key: Key) => new Result(recipe, key, undefined));
  return (key) => cellOf(key).get();
}

/** A query with a second key, such as a run, a path or a name. */
export function queryBy<Key extends Handle, Name, Value>(
  compute: (key: Key, name: Name) => Value,
  options?: QueryOptions<Value>,
): (key: Key, name: Name) => Value {
  const cellsOf = slot<Key, Map<Name, Result<Key, Name, Value>>>(() => new Map(), options?.givesIdentity);
  const recipe = recipeOf(compute, options, (key, name) => cellsOf(key).delete(name));
  return (key, name) => {
    const cells = cellsOf(key);
    let cell = cells.get(name);
    if (!cell) {
      cell = new Result(recipe, key, name);
      cells.set(name, cell);
    }
    return cell.get();
  };
}

/** All recipes have one shape, which keeps the engine's access to them fast. */
function recipeOf<Key, Name, Value>(
  compute: (key: Key, name: Name) => Value,
  { same, retain = false }: QueryOptions<Value> = {},
  release?: (key: Key, name: Name) => void,
): Recipe<Key, Name, Value> {
  return { compute, same, retain, release };
}

export const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

/** In the same order. */
export const sameMembers = <Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): boolean => sameItems([...a], [...b]);
