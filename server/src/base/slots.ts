// What is remembered about a handle lies on the handle itself. With a WeakMap for each query, lookups and
// their cost to the garbage collector took a quarter of a large check.

/** A constructor that returns its argument makes a subclass put its private fields on that object. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- see above
class Adopted {
  constructor(handle: object) {
    return handle;
  }
}

/** Being private, the field is neither copied by a spread nor seen by a comparison. */
class Slots extends Adopted {
  /** Each slot's owner, followed by its value. */
  readonly #pairs: unknown[] = [];

  static of(handle: object): unknown[] {
    return (#pairs in handle ? handle : new Slots(handle)).#pairs;
  }
}

/** Like `once`, for the few kinds of key that very many functions remember something about. */
export function slot<Handle extends object, Value>(create: (handle: Handle) => Value): (handle: Handle) => Value {
  return (handle) => {
    const pairs = Slots.of(handle);
    for (let index = 0; index < pairs.length; index += 2) if (pairs[index] === create) return pairs[index + 1] as Value;
    const value = create(handle);
    pairs.push(create, value);
    return value;
  };
}
