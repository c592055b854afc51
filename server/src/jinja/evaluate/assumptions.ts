// When an unknown decides a branch or loop, one way is run so that the output keeps its shape. What it prints is
// marked as assumed, and all that either way could have changed becomes unknown.
import type { Location } from '../../base/source-file';
import type { Unknown } from '../../base/unknown';
import { LimitError, spend, TemplateError } from '../errors';
import { MUTATORS } from '../library/collection-methods';
import { Namespace } from '../library/globals';
import type { Expression, Statement, SyntaxNode } from '../syntax/tree';
import { walk } from '../syntax/walk';
import { Dict, PySet } from '../values/collections';
import { placeholderText } from '../values/text';
import type { Value } from '../values/value';
import { compileExpression } from './expressions';
import { Macro } from './macro';
import { boundNames, type Evaluate, type Frame, type Scope } from './scope';
import type { Execute, Exit } from './statements';

const TESTS_OF_ABSENCE = new Set(['none', 'undefined', 'false', 'eq', 'equalto', 'sameas', 'in']);

/** An unknown is taken to exist, to be non-empty, and to equal nothing in particular. */
export function expectedTruth(node: Expression): boolean {
  switch (node.kind) {
    case 'unary':
      return node.operator !== 'not' || !expectedTruth(node.operand);
    case 'test':
      return TESTS_OF_ABSENCE.has(node.name.name) === node.negated;
    case 'compare':
      return node.steps.every(({ operator }) => ['!=', '>', '>=', 'not in'].includes(operator));
    case 'logical':
      return node.operator === 'and'
        ? expectedTruth(node.left) && expectedTruth(node.right)
        : expectedTruth(node.left) || expectedTruth(node.right);
    default:
      return true;
  }
}

export const FAILED = Symbol('failed');

/** Runs code that might not really run. So its errors are not reported, and what it mutates is doubted. */
export function attempt<Result>(frame: Frame, unknown: Unknown, run: Evaluate<Result>): Result | typeof FAILED {
  const { render } = frame;
  const outer = render.trial;
  const mutated: Value[] = [];
  render.trial = { unknown, depth: render.depth, mutated };
  try {
    return run(frame);
  } catch (error) {
    // A limit unwinds to the outermost assumption, or each level of a recursion would try its other way.
    if (error instanceof TemplateError && !(error instanceof LimitError && outer)) return FAILED;
    throw error;
  } finally {
    render.trial = outer;
    for (const collection of mutated) doubt(frame, collection, unknown);
  }
}

function doubt({ render }: Frame, value: Value | typeof FAILED, unknown: Unknown): void {
  if (Array.isArray(value) || value instanceof Dict || value instanceof PySet || value instanceof Namespace) {
    render.doubt(value, unknown);
  }
}

export type Effects = (frame: Frame, unknown: Unknown) => void;

/** The longest start of an expression that can be evaluated again with no effect, such as `a.b` of `a.b[f()]`. */
function pathOf(node: Expression): Expression | undefined {
  if (node.kind === 'name') return node;
  if (node.kind === 'call' && node.callee.kind === 'attribute') return pathOf(node.callee.object);
  if (node.kind !== 'attribute' && node.kind !== 'item') return undefined;
  const path = pathOf(node.object);
  const isFixed = node.kind === 'attribute' || node.key.kind === 'string' || node.key.kind === 'constant';
  return path === node.object && isFixed ? node : path;
}

const mutatedBy = (node: SyntaxNode): Expression | undefined =>
  node.kind === 'call' && node.callee.kind === 'attribute' && MUTATORS.has(node.callee.name.name)
    ? node.callee.object
    : undefined;

/** Whether a macro's own text changes a collection or namespace, which may then be one that it was handed. */
function mutatesAnything(macro: Macro): boolean {
  let found = false;
  walk(
    macro.node.body,
    (node) =>
      (found ||= Boolean(mutatedBy(node)) || (node.kind === 'set' && node.target.kind === 'attribute')) === false,
  );
  return found;
}

function leavesLoop(nodes: readonly SyntaxNode[]): boolean {
  return nodes.some((node) =>
    node.kind === 'if'
      ? node.branches.some(({ body }) => leavesLoop(body))
      : node.kind === 'break' || node.kind === 'continue',
  );
}

function effectOf(node: SyntaxNode, scope: Scope): Effects | undefined {
  const valueAt = (expression: Expression, frame: Frame, unknown: Unknown) => {
    const path = pathOf(expression);
    return path ? attempt(frame, unknown, compileExpression(path, scope)) : null;
  };
  if ((node.kind === 'set' || node.kind === 'set-block') && node.target.kind === 'attribute') {
    const { object, name } = node.target;
    return (frame, unknown) => {
      const namespace = valueAt(object, frame, unknown);
      if (namespace instanceof Namespace) namespace.values.set(name.name, unknown);
    };
  }
  if (node.kind !== 'call') return undefined;
  const mutated = mutatedBy(node);
  if (mutated) return (frame, unknown) => doubt(frame, valueAt(mutated, frame, unknown), unknown);
  if (node.callee.kind === 'name' && node.callee.name === 'return') {
    return ({ render }, unknown) => (render.macroDoubt ??= unknown);
  }
  return (frame, unknown) => {
    const callee = pathOf(node.callee) === node.callee ? valueAt(node.callee, frame, unknown) : null;
    if (!(callee instanceof Macro && mutatesAnything(callee))) return;
    for (const { value } of node.args.items) doubt(frame, valueAt(value, frame, unknown), unknown);
  };
}

const isStatementWithNames = (node: SyntaxNode): node is Statement => node.kind === 'if';

/** What running `nodes` in `scope` could change. */
export function compileEffects(nodes: readonly SyntaxNode[], scope: Scope): Effects {
  const effects: (Effects | undefined)[] = [];
  walk(nodes, (node) => effects.push(effectOf(node, scope)));
  spend(effects.length);
  const slots = boundNames(nodes.filter(isStatementWithNames)).map((name) => scope.slotOf(name));
  return (frame, unknown) => {
    for (const effect of effects) effect?.(frame, unknown);
    for (const slot of slots) frame.slots[slot] = unknown;
    if (leavesLoop(nodes)) frame.render.loopDoubt ??= unknown;
  };
}

interface Way {
  readonly run: Execute;
  readonly assumed: string;
}

/** Takes the first way that does not fail. */
export function runAssumed(
  frame: Frame,
  unknown: Unknown,
  location: Location,
  ways: readonly Way[],
  effects: Effects,
): Exit {
  const { render } = frame;
  const { output } = render;
  const start = output.pieces.length;
  try {
    for (const { run, assumed } of ways) {
      const exit = attempt(frame, unknown, run);
      if (exit === FAILED) output.discardFrom(start);
      else {
        render.assume(unknown, location, assumed);
        return exit;
      }
    }
    output.print(placeholderText(unknown), location, render.call);
    return undefined;
  } finally {
    output.markFrom(start, [{ kind: 'assumed', unknown }]);
    effects(frame, unknown);
  }
}
