import { Unknown } from '../../base/unknown';
import { fail, spend } from '../errors';
import type { ForStatement } from '../syntax/tree';
import { equals } from '../values/compare';
import { itemsOf } from '../values/inspect';
import { defineRoutines, methodOf } from '../values/native';
import { NativeObject, Tuple, Undefined, type Call, type Value } from '../values/value';
import { compileEffects, runAssumed } from './assumptions';
import { RETURNING } from './call';
import { compileCondition } from './conditions';
import { compileExpression } from './expressions';
import { inMacroCall } from './macro';
import { frameIn, targetNames, type Frame, type Scope } from './scope';
import { compileBody, compileTarget, type Execute, type Exit } from './statements';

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

/** The `loop` variable. */
class Loop extends NativeObject {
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

export function compileFor(node: ForStatement, scope: Scope): Execute {
  const source = compileExpression(node.items, scope);
  const location = scope.locate(node.items);
  const inner = scope.inner(['loop', ...targetNames(node.target)], node.body);
  const loopSlot = inner.slotOf('loop');
  const assign = compileTarget(node.target, inner);
  const filter = node.filter && compileCondition(node.filter, inner);
  const body = compileBody(node.body, inner);
  const otherwise = compileBody(node.otherwise, scope.inner([], node.otherwise));

  const frameFor = (outer: Frame, item: Value): Frame => {
    spend(1);
    const frame = frameIn(outer);
    assign(frame, outer.render.trusted(item));
    return frame;
  };

  function runTurns(outer: Frame, items: readonly Value[], depth: number, unknown?: Unknown): Exit {
    const { render } = outer;
    const recurse = node.recursive
      ? (call: Call) =>
          inMacroCall('loop', call, () => {
            if (run(outer, call.args[0] ?? null, depth + 1) === 'return') throw RETURNING;
            return render.output.toText();
          })
      : undefined;
    const loop = new Loop(items, depth, recurse, unknown);
    const outerDoubt = render.loopDoubt;
    const start = render.output.pieces.length;
    let exit: Exit;
    let ranToEnd = false;
    let frame = outer;
    takeLoopDoubt(outer, undefined);
    // A list that the body extends is read as it grows, as in Python.
    for (; loop.index < items.length && exit !== 'break' && exit !== 'return'; loop.index++) {
      frame = frameFor(outer, items[loop.index] ?? null);
      frame.slots[loopSlot] = loop;
      exit = body(frame);
      ranToEnd ||= exit === undefined;
    }
    const doubt = takeLoopDoubt(outer, outerDoubt);
    if (doubt) {
      render.output.markFrom(start, [{ kind: 'assumed', unknown: doubt }]);
      compileEffects(node.body, inner)(frame, doubt);
      render.loopDoubt = outerDoubt;
    }
    if (exit === 'return') return exit;
    return ranToEnd ? undefined : otherwise(frameIn(outer));
  }

  function run(outer: Frame, value: Value, depth: number): Exit {
    let items: readonly Value[];
    let unknown: Unknown | undefined;
    let assumed = 'The loop is shown with one turn, for any number of items.';
    try {
      items = itemsOf(value);
    } catch (error) {
      items = [(unknown = outer.render.settle(error, location))];
    }
    if (filter && !unknown) {
      assumed = 'Items that the condition may or may not keep are taken to be kept.';
      items = items.filter((item) => {
        const keeps = filter(frameFor(outer, item));
        if (keeps instanceof Unknown) unknown ??= keeps;
        return keeps;
      });
    }
    if (!unknown) return runTurns(outer, items, depth);
    const way = { run: () => runTurns(outer, items, depth, unknown), assumed };
    return runAssumed(outer, unknown, location, [way], compileEffects([node], scope));
  }

  return (frame) => run(frame, source(frame), 0);
}

function takeLoopDoubt({ render }: Frame, replacement: Unknown | undefined): Unknown | undefined {
  const doubt = render.loopDoubt;
  render.loopDoubt = replacement;
  return doubt;
}
