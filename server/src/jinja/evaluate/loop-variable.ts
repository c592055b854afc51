import type { Unknown } from '../../base/unknown';
import { fail } from '../errors';
import { equals } from '../values/compare';
import { defineRoutines, methodOf } from '../values/native';
import { NativeObject, Tuple, Undefined, type Call, type Value } from '../values/value';

const LOOP_METHODS = defineRoutines<Loop>({
  carries: {
    cycle: [
      '*',
      (loop, _, { args }) =>
        args.length > 0 ? (args[loop.index % args.length] ?? null) : fail('no items for cycling given'),
    ],
    changed: [
      '*',
      (loop, _, { args }) => {
        const earlier = loop.lastSeen;
        return !equals(earlier, (loop.lastSeen = new Tuple(args)));
      },
    ],
  },
});

export class Loop extends NativeObject {
  readonly typeName = 'LoopContext';
  index = 0;
  lastSeen: Value = null;

  constructor(
    private readonly all: readonly Value[],
    private readonly depth: number,
    private readonly recurse: ((call: Call) => Value) | undefined,
    /** Set when the one item stands for any number of them. */
    private readonly unknown: Unknown | undefined,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const { index, all } = this;
    switch (name) {
      case 'last':
        return index === all.length - 1;
      case 'first':
        return index === 0;
      case 'index':
        return index + 1;
      case 'index0':
        return index;
      case 'revindex':
        return this.unknown ?? all.length - index;
      case 'revindex0':
        return this.unknown ?? all.length - index - 1;
      case 'length':
        return this.unknown ?? all.length;
      case 'depth':
        return this.depth + 1;
      case 'depth0':
        return this.depth;
      case 'previtem':
        return index > 0 ? all[index - 1] : new Undefined('there is no previous item');
      case 'nextitem':
        return index + 1 < all.length ? all[index + 1] : new Undefined('there is no next item');
      default:
        return methodOf(LOOP_METHODS, this, name);
    }
  }

  override call(call: Call): Value {
    return this.recurse ? this.recurse(call) : fail("The loop must have the 'recursive' marker to be called.");
  }
}
