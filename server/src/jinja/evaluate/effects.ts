// What code could change if it ran, read from its syntax, for code that an unknown may or may not let run.
import { once } from '../../base/query';
import type { Unknown } from '../../base/unknown';
import { spend } from '../errors';
import { MUTATORS } from '../library/collection-methods';
import { Namespace } from '../library/globals';
import type { Expression, SyntaxNode } from '../syntax/tree';
import { walk } from '../syntax/walk';
import { Dict, PySet } from '../values/collections';
import type { Value } from '../values/value';
import { attempt, FAILED } from './assumptions';
import { evaluate } from './expressions';
import type { Frame } from './frame';
import { Macro } from './macro';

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
const mutatesAnything = once((definition: SyntaxNode): boolean => {
  let found = false;
  walk([definition], (node) => {
    found ||= mutatedBy(node) !== undefined || (node.kind === 'set' && node.target.kind === 'attribute');
  });
  return found;
});

/** The statements that share the scope around them, which is all but those inside a loop or block. */
const inSameScope = (nodes: readonly SyntaxNode[]): SyntaxNode[] =>
  nodes.flatMap((node) => (node.kind === 'if' ? node.branches.flatMap(({ body }) => inSameScope(body)) : node));

function namesBoundBy(node: SyntaxNode): string[] {
  const namesIn = (target: Expression): string[] =>
    target.kind === 'tuple' ? target.items.flatMap(namesIn) : target.kind === 'name' ? [target.name] : [];
  if (node.kind === 'set' || node.kind === 'set-block') return namesIn(node.target);
  return node.kind === 'macro' ? [node.name.name] : [];
}

function doubtMutations(node: SyntaxNode, frame: Frame, unknown: Unknown): void {
  const { render } = frame;
  const valueAt = (expression: Expression): Value => {
    const path = pathOf(expression);
    const value = path ? attempt(render, unknown, () => evaluate(path, frame)) : null;
    return value === FAILED ? null : value;
  };
  const doubt = (expression: Expression): void => {
    const value = valueAt(expression);
    if (Array.isArray(value) || [Dict, PySet, Namespace].some((type) => value instanceof type))
      render.doubt(value, unknown);
  };
  if ((node.kind === 'set' || node.kind === 'set-block') && node.target.kind === 'attribute') {
    const namespace = valueAt(node.target.object);
    if (namespace instanceof Namespace) namespace.values.set(node.target.name.name, unknown);
  }
  if (node.kind !== 'call') return;
  const mutated = mutatedBy(node);
  if (mutated) doubt(mutated);
  else if (node.callee.kind === 'name' && node.callee.name === 'return') render.macroDoubt ??= unknown;
  else {
    const callee = valueAt(node.callee);
    if (callee instanceof Macro && mutatesAnything(callee.node)) for (const { value } of node.args.items) doubt(value);
  }
}

/** Makes unknown all that running `nodes` in `frame` could change. */
export function doubtEffects(nodes: readonly SyntaxNode[], frame: Frame, unknown: Unknown): void {
  walk(nodes, (node) => {
    spend(1);
    doubtMutations(node, frame, unknown);
  });
  for (const node of inSameScope(nodes)) {
    for (const name of namesBoundBy(node)) frame.set(name, unknown);
    if (node.kind === 'break' || node.kind === 'continue') frame.render.loopDoubt ??= unknown;
  }
}
