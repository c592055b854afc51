// Which collections a piece of code may change, read from its syntax alone.
import { once } from '../../base/query';
import { reachable } from '../../base/reachable';
import { MUTATORS } from '../library/collection-methods';
import type { Expression, Parameter, SyntaxNode } from '../syntax/tree';
import { walk } from '../syntax/walk';

/** The longest start of an expression that can be evaluated again with no effect, such as `a.b` of `a.b[f()]`. */
export function pathOf(node: Expression): Expression | undefined {
  if (node.kind === 'name') return node;
  if (node.kind === 'call' && node.callee.kind === 'attribute') return pathOf(node.callee.object);
  if (node.kind !== 'attribute' && node.kind !== 'item') return undefined;
  const path = pathOf(node.object);
  const isFixed = node.kind === 'attribute' || node.key.kind === 'string' || node.key.kind === 'constant';
  return path === node.object && isFixed ? node : path;
}

function variableOf(node: Expression): string | undefined {
  const path = pathOf(node);
  if (path?.kind === 'attribute' || path?.kind === 'item') return variableOf(path.object);
  return path?.kind === 'name' ? path.name : undefined;
}

export const namesIn = (target: Expression): string[] =>
  target.kind === 'tuple' ? target.items.flatMap(namesIn) : target.kind === 'name' ? [target.name] : [];

export const mutatedBy = (node: SyntaxNode): Expression | undefined =>
  node.kind === 'call' && node.callee.kind === 'attribute' && MUTATORS.has(node.callee.name.name)
    ? node.callee.object
    : undefined;

/** The parts of an expression whose very objects its value may be or hold. */
function sharedBy(node: Expression | undefined): Expression[] {
  if (!node) return [];
  switch (node.kind) {
    case 'list':
    case 'tuple':
      return node.items.flatMap(sharedBy);
    case 'conditional':
      return [node.value, node.otherwise].flatMap(sharedBy);
    case 'logical':
      return [node.left, node.right].flatMap(sharedBy);
    default:
      return [node];
  }
}

/** Makes the function that gives an expression with all that it may be another name for, by what `nodes` bind. */
export function aliasesIn(nodes: readonly SyntaxNode[]): (expression: Expression) => ReadonlySet<Expression> {
  const bound = new Map<string | undefined, Expression[]>();
  const bind = (target: Expression, value: Expression): void => {
    for (const name of namesIn(target)) bound.set(name, [...(bound.get(name) ?? []), ...sharedBy(value)]);
  };
  walk(nodes, (node) => {
    if (node.kind === 'set') bind(node.target, node.value);
    else if (node.kind === 'for') bind(node.target, node.items);
    else if (node.kind === 'with') for (const { target, value } of node.bindings) bind(target, value);
  });
  return (expression) => reachable([expression], (each) => bound.get(variableOf(each)) ?? []);
}

interface ArgumentUse {
  readonly mutates: boolean;
  /** What it calls with one of them. */
  readonly handedTo: readonly Expression[];
}

/** What a macro's own text does with its arguments. */
export const argumentUseOf = once(
  ({ body, parameters }: { body: readonly SyntaxNode[]; parameters: readonly Parameter[] }): ArgumentUse => {
    const given = new Set<string | undefined>(['varargs', 'kwargs', ...parameters.map(({ name }) => name.name)]);
    const aliasesOf = aliasesIn(body);
    const isGiven = (expression: Expression): boolean =>
      [...aliasesOf(expression)].some((each) => given.has(variableOf(each)));
    let mutates = false;
    const handedTo: Expression[] = [];
    walk(body, (node) => {
      const changed = node.kind === 'set' && node.target.kind === 'attribute' ? node.target.object : mutatedBy(node);
      if (changed) mutates ||= isGiven(changed);
      else if (node.kind === 'call' && node.args.items.some(({ value }) => isGiven(value)))
        handedTo.push(...aliasesOf(node.callee));
    });
    return { mutates, handedTo };
  },
);
