// The one mechanism by which work is lazy and remembered. A query records the inputs and queries that it
// reads, and runs again only when it is asked for after one of them has changed.
import { computed, signal } from 'alien-signals';

export interface Input<Value> {
  get(): Value;
  set(value: Value): void;
}

/** Never set an input from inside a query. */
export function input<Value>(initial: Value): Input<Value> {
  const cell = signal(initial);
  return { get: () => cell(), set: (value) => cell(value) };
}

/** When it holds, the earlier result is kept, and what read it does not run again. */
type Same<Value> = (earlier: Value, later: Value) => boolean;

/** Remembered like a result, because the library would otherwise answer with the value from before the throw. */
class Thrown {
  constructor(readonly error: unknown) {}
}

/** A query with no key. */
export function remembered<Value>(compute: () => Value, same?: Same<Value>): () => Value {
  let running = false;
  const cell = computed<Value | Thrown>((earlier) => {
    running = true;
    try {
      const later = compute();
      return earlier !== undefined && !(earlier instanceof Thrown) && same?.(earlier, later) ? earlier : later;
    } catch (error) {
      return new Thrown(error);
    } finally {
      running = false;
    }
  });
  return () => {
    if (running) throw new Error('A query depends on itself.');
    const result = cell();
    if (result instanceof Thrown) throw result.error;
    return result;
  };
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
  const cellOf = once((key: Key) => remembered(() => compute(key), same));
  return (key) => cellOf(key)();
}

/** A query with a second key, such as a run, a path or a name. */
export function queryBy<Key extends object, Name, Value>(
  compute: (key: Key, name: Name) => Value,
  same?: Same<Value>,
): (key: Key, name: Name) => Value {
  const cellsOf = once<Key, Map<Name, () => Value>>(() => new Map());
  return (key, name) => {
    const cells = cellsOf(key);
    let cell = cells.get(name);
    if (!cell) cells.set(name, (cell = remembered(() => compute(key, name), same)));
    return cell();
  };
}

export const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);
