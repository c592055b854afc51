// What is remembered about an object lies on the object itself. V8 frees the values of a WeakMap only in a full
// collection, so each tree that was a key of one was copied twice and then filled the old generation.

/** A constructor that returns its argument makes a subclass put its private fields on that object. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- see above
class Adopted {
  constructor(owner: object) {
    return owner;
  }
}

/** Being private, the field is neither copied by a spread nor seen by a comparison. */
class Slots extends Adopted {
  /** Each slot, followed by its value. */
  #pairs: unknown[] | undefined;

  static of(owner: object): unknown[] | undefined {
    return #pairs in owner ? owner.#pairs : undefined;
  }

  static start(owner: object, pairs: unknown[]): void {
    new Slots(owner).#pairs = pairs;
  }
}

/** Leaves the values of the slots that were made with `isLasting`. */
export function emptySlotsOf(owner: object): void {
  const pairs = Slots.of(owner) ?? [];
  for (let index = pairs.length - 2; index >= 0; index -= 2) {
    const each = pairs[index] as Slot<object, unknown>;
    if (!each.isLasting) pairs.splice(index, 2);
  }
}

export const EMPTY = Symbol('empty');

/** Like a WeakMap, but a value lives as long as its owner even if the slot does not. So make each slot once. */
export class Slot<Owner extends object, Value> {
  constructor(readonly isLasting = false) {}

  get(owner: Owner): Value | typeof EMPTY {
    const pairs = Slots.of(owner);
    if (!pairs) return EMPTY;
    for (let index = 0; index < pairs.length; index += 2) if (pairs[index] === this) return pairs[index + 1] as Value;
    return EMPTY;
  }

  set(owner: Owner, value: Value): void {
    const pairs = Slots.of(owner);
    const index = pairs?.indexOf(this) ?? -1;
    if (!pairs) Slots.start(owner, [this, value]);
    else if (index < 0) pairs.push(this, value);
    else pairs[index + 1] = value;
  }
}

/** Gives each owner's value, which is made when it is first asked for. */
export function slot<Owner extends object, Value>(
  create: (owner: Owner) => Value,
  isLasting = false,
): (owner: Owner) => Value {
  const values = new Slot<Owner, Value>(isLasting);
  return (owner) => {
    const known = values.get(owner);
    if (known !== EMPTY) return known;
    const value = create(owner);
    values.set(owner, value);
    return value;
  };
}
