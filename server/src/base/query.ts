// The one mechanism by which work is lazy and remembered. A query records the inputs and queries that it
// reads, and runs again only when it is asked for after one of them has changed.
import { Input, Result, type Same } from './cell';
import { slot } from './slots';

export { holdsBulk, Reads, sealInputs, untracked } from './cell';
export type { Input };

export const input = <Value>(initial: Value): Input<Value> => new Input(initial);

/** A query with no key. */
export function remembered<Value>(compute: () => Value, same?: Same<Value>): () => Value {
  const cell = new Result({ compute, same }, undefined, undefined);
  return () => cell.get();
}

/** For work on an immutable key, such as parsing a file. It must read no input or query. */
export function once<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new WeakMap<Key, Value>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Value;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** The key is a handle that outlives edits: a workspace, a project, a node or a script. */
export function query<Key extends object, Value>(
  compute: (key: Key) => Value,
  same?: Same<Value>,
): (key: Key) => Value {
  const recipe = { compute, same };
  const cellOf = slot((key: Key) => new Result(recipe, key, undefined));
  return (key) => cellOf(key).get();
}

/** A query with a second key, such as a run, a path or a name. */
export function queryBy<Key extends object, Name, Value>(
  compute: (key: Key, name: Name) => Value,
  same?: Same<Value>,
): (key: Key, name: Name) => Value {
  const cellsOf = slot<Key, Map<Name, Result<Key, Name, Value>>>(() => new Map());
  const recipe = { compute, same, release: (key: Key, name: Name) => cellsOf(key).delete(name) };
  return (key, name) => {
    const cells = cellsOf(key);
    let cell = cells.get(name);
    if (!cell) cells.set(name, (cell = new Result(recipe, key, name)));
    return cell.get();
  };
}

export const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

/** In the same order. */
export const sameMembers = <Item>(a: ReadonlySet<Item>, b: ReadonlySet<Item>): boolean => sameItems([...a], [...b]);
