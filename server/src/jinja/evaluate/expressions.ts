import { Unknown } from '../../base/unknown';
import { applyFilter } from '../library/filters';
import { applyTest } from '../library/tests';
import type { CallExpression, Expression, FilterExpression } from '../syntax/tree';
import { arithmetic, signed } from '../values/arithmetic';
import { Dict } from '../values/collections';
import { COMPARISONS } from '../values/compare';
import { truth } from '../values/inspect';
import { str } from '../values/print';
import { concat } from '../values/text';
import { Float, Tuple, Undefined, type Value } from '../values/value';
import { attributeOf, itemOf, sliceOf } from './access';
import { compileArguments } from './arguments';
import { compileCondition, compileConditional } from './conditions';
import { callValue } from './call';
import { compileString } from './literals';
import type { Evaluate, Frame, Scope } from './scope';
import { brokenAt } from './state';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** The variable that holds a block's text while the block's filters run. No template can spell its name. */
export const BLOCK_TEXT = ' block';

function compileName(name: string, scope: Scope, use?: 'attribute' | 'call'): Evaluate {
  const lookUp = scope.lookUp(name);
  return (frame) => {
    const value = lookUp(frame);
    if (value !== undefined) return frame.render.trusted(value);
    return (use && frame.render.environment.missing?.(name, use)) ?? new Undefined(`'${name}' is undefined`);
  };
}

export const compileUsed = (node: Expression, scope: Scope, use: 'attribute' | 'call'): Evaluate =>
  node.kind === 'name' ? compileName(node.name, scope, use) : compileExpression(node, scope);

/** For an operand that is only looked at, so that a literal need not remember its place. */
function compileInspected(node: Expression, scope: Scope): Evaluate {
  const untraced = node.kind === 'string' && node.closed && !scope.template.source.unknown;
  return untraced ? () => node.value : compileExpression(node, scope);
}

function compileAll(nodes: readonly (Expression | undefined)[], scope: Scope): Evaluate<Value[]> {
  const compiled = nodes.map((node) => (node ? compileExpression(node, scope) : () => null));
  return (frame) => compiled.map((evaluate) => evaluate(frame));
}

function compileCall(node: CallExpression, scope: Scope): Evaluate {
  const callee = compileUsed(node.callee, scope, 'call');
  const call = compileArguments(node, node.args, scope);
  return (frame) => callValue(callee(frame), call(frame));
}

function compileFilter(node: FilterExpression, scope: Scope): Evaluate {
  const input = node.input ? compileExpression(node.input, scope) : compileName(BLOCK_TEXT, scope);
  const call = compileArguments(node, node.args, scope);
  const { name } = node.name;
  return (frame) => applyFilter(name, input(frame), call(frame));
}

function compileTest(node: Node<'test'>, scope: Scope): Evaluate {
  const input = compileExpression(node.input, scope);
  const call = compileArguments(node, node.args, scope);
  const { name, negated } = node;
  return (frame) => applyTest(name.name, input(frame), call(frame)) !== negated;
}

function compileComparison(node: Node<'compare'>, scope: Scope): Evaluate {
  const first = compileInspected(node.left, scope);
  const steps = node.steps.map(({ operator, right }) => ({
    holds: COMPARISONS[operator],
    right: compileInspected(right, scope),
  }));
  return (frame) => {
    let left = first(frame);
    for (const { holds, right } of steps) if (!holds(left, (left = right(frame)))) return false;
    return true;
  };
}

function compileLogical(node: Node<'logical'>, scope: Scope): Evaluate {
  const [left, right] = [compileExpression(node.left, scope), compileExpression(node.right, scope)];
  const decisive = node.operator === 'or';
  return (frame) => {
    const value = left(frame);
    const holds = truth(value);
    return holds === decisive ? value : holds instanceof Unknown ? holds : right(frame);
  };
}

function compileUnary({ operator, operand }: Node<'unary'>, scope: Scope): Evaluate {
  if (operator !== 'not') {
    const number = compileExpression(operand, scope);
    return (frame) => signed(operator, number(frame));
  }
  const condition = compileCondition(operand, scope);
  return (frame) => {
    const holds = condition(frame);
    return holds instanceof Unknown ? holds : !holds;
  };
}

/** The expressions that can fail, or meet an unknown deep in an operand. */
function compileOperation(node: Expression, scope: Scope): Evaluate | undefined {
  switch (node.kind) {
    case 'attribute': {
      const object = compileUsed(node.object, scope, 'attribute');
      const { name } = node.name;
      return name ? (frame) => attributeOf(object(frame), name, frame.render) : undefined;
    }
    case 'item': {
      const [object, key] = [compileExpression(node.object, scope), compileInspected(node.key, scope)];
      return (frame) => itemOf(object(frame), key(frame), frame.render);
    }
    case 'slice': {
      const [object, bounds] = [compileExpression(node.object, scope), compileAll(node.bounds, scope)];
      return (frame) => sliceOf(object(frame), bounds(frame), frame.render);
    }
    case 'dict': {
      const entries = node.entries.map(
        ({ key, value }) => [compileExpression(key, scope), compileExpression(value, scope)] as const,
      );
      return (frame) => new Dict(entries.map(([key, value]) => [key(frame), value(frame)]));
    }
    case 'arithmetic': {
      const [left, right] = [compileExpression(node.left, scope), compileExpression(node.right, scope)];
      const { operator } = node;
      return (frame) => arithmetic(operator, left(frame), right(frame));
    }
    case 'concat': {
      const parts = compileAll(node.items, scope);
      return (frame) => concat(parts(frame).map(str));
    }
    case 'call':
      return node.args.closed ? compileCall(node, scope) : undefined;
    case 'filter':
      return compileFilter(node, scope);
    case 'test':
      return compileTest(node, scope);
    case 'compare':
      return compileComparison(node, scope);
    case 'unary':
      return compileUnary(node, scope);
    default:
      return undefined;
  }
}

/** Gives the errors of `evaluate` the place of `node`. Half-typed code has no `evaluate`, and is unknown. */
export function placed(node: Expression, scope: Scope, evaluate: Evaluate | undefined): Evaluate {
  if (!evaluate) return () => brokenAt(scope.locate(node));
  return (frame: Frame) => {
    try {
      return evaluate(frame);
    } catch (error) {
      return frame.render.settle(error, scope.locate(node));
    }
  };
}

export function compileExpression(node: Expression, scope: Scope): Evaluate {
  switch (node.kind) {
    case 'name':
      return compileName(node.name, scope);
    case 'string':
      return node.closed ? compileString(node, scope) : placed(node, scope, undefined);
    case 'constant':
    case 'float': {
      const value = node.kind === 'float' ? new Float(node.value) : node.value;
      return () => value;
    }
    case 'list':
      return compileAll(node.items, scope);
    case 'tuple': {
      const items = compileAll(node.items, scope);
      return (frame) => new Tuple(items(frame));
    }
    case 'logical':
      return compileLogical(node, scope);
    case 'conditional':
      return compileConditional(node, scope);
    default:
      return placed(node, scope, compileOperation(node, scope));
  }
}
