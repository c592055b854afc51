import { Unknown } from '../../base/unknown';
import { spend, unsupported } from '../errors';
import { applyFilter } from '../library/filters';
import { applyTest } from '../library/tests';
import type { Expression } from '../syntax/tree';
import { arithmetic, signed } from '../values/arithmetic';
import { Dict } from '../values/collections';
import { COMPARISONS } from '../values/compare';
import { truth } from '../values/inspect';
import { str } from '../values/print';
import { concat } from '../values/text';
import { Float, Tuple, Undefined, type Value } from '../values/value';
import { attributeOf, itemOf, sliceOf } from '../library/access';
import { evaluateArguments } from './arguments';
import { callValue } from '../values/call';
import { evaluateConditional, holds } from './conditions';
import type { Frame } from './frame';
import { stringAt } from './literals';
import { brokenAt } from '../values/render-state';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** The variable that holds a block's text while the block's filters run. No template can spell its name. */
export const BLOCK_TEXT = ' block';

function variable(name: string, frame: Frame, use?: 'attribute' | 'call'): Value {
  const value = frame.get(name);
  if (value !== undefined) return frame.render.trusted(value);
  return (use && frame.render.environment.missing?.(name, use)) ?? new Undefined(`'${name}' is undefined`);
}

export const evaluateFor = (use: 'attribute' | 'call', node: Expression, frame: Frame): Value =>
  node.kind === 'name' ? variable(node.name, frame, use) : evaluate(node, frame);

/** Python's `\N{EN DASH}`, which takes Unicode's table of names. */
const namesCharacter = ({ value }: Node<'string'>): boolean => value.includes('\\N{');

/** For an operand that is only looked at, so that a literal need not remember its place. */
const inspected = (node: Expression, frame: Frame): Value =>
  node.kind === 'string' && node.closed && !frame.template.source.unknown && !namesCharacter(node)
    ? node.value
    : evaluate(node, frame);

const evaluateAll = (nodes: readonly (Expression | undefined)[], frame: Frame): Value[] =>
  nodes.map((node) => (node ? evaluate(node, frame) : null));

function comparison(node: Node<'compare'>, frame: Frame): boolean {
  let left = inspected(node.left, frame);
  for (const { operator, right } of node.steps) {
    if (!COMPARISONS[operator](left, (left = inspected(right, frame)))) return false;
  }
  return true;
}

function logical({ operator, left, right }: Node<'logical'>, frame: Frame): Value {
  const value = evaluate(left, frame);
  const isTrue = truth(value);
  if (isTrue instanceof Unknown) return isTrue;
  return isTrue === (operator === 'or') ? value : evaluate(right, frame);
}

function unary({ operator, operand }: Node<'unary'>, frame: Frame): Value {
  if (operator !== 'not') return signed(operator, evaluate(operand, frame));
  const isTrue = holds(operand, frame);
  return isTrue instanceof Unknown ? isTrue : !isTrue;
}

const dict = ({ entries }: Node<'dict'>, frame: Frame): Dict =>
  new Dict(entries.map(({ key, value }) => [evaluate(key, frame), evaluate(value, frame)]));

/** Nothing for code that is half-typed. It holds no closure, for which each call would allocate a scope. */
function valueOf(node: Expression, frame: Frame): Value | undefined {
  switch (node.kind) {
    case 'name':
      return variable(node.name, frame);
    case 'string':
      if (namesCharacter(node))
        unsupported('named character', 'A character that is given by its name is not looked up.');
      return node.closed ? stringAt(node, frame) : undefined;
    case 'call':
      return node.args.closed
        ? callValue(evaluateFor('call', node.callee, frame), evaluateArguments(node, frame))
        : undefined;
    case 'attribute':
      return node.name.name
        ? attributeOf(evaluateFor('attribute', node.object, frame), node.name.name, frame.render)
        : undefined;
    case 'constant':
      return node.value;
    case 'filter':
      return applyFilter(
        node.name.name,
        node.input ? evaluate(node.input, frame) : variable(BLOCK_TEXT, frame),
        evaluateArguments(node, frame),
      );
    case 'test':
      return applyTest(node.name.name, evaluate(node.input, frame), evaluateArguments(node, frame)) !== node.negated;
    case 'item':
      return itemOf(evaluate(node.object, frame), inspected(node.key, frame), frame.render);
    case 'compare':
      return comparison(node, frame);
    case 'unary':
      return unary(node, frame);
    case 'logical':
      return logical(node, frame);
    case 'concat':
      return concat(evaluateAll(node.items, frame).map(str));
    case 'list':
      return evaluateAll(node.items, frame);
    case 'arithmetic':
      return arithmetic(node.operator, evaluate(node.left, frame), evaluate(node.right, frame));
    case 'conditional':
      return evaluateConditional(node, frame);
    case 'dict':
      return dict(node, frame);
    case 'tuple':
      return new Tuple(evaluateAll(node.items, frame));
    case 'slice':
      return sliceOf(evaluate(node.object, frame), evaluateAll(node.bounds, frame), frame.render);
    case 'float':
      return new Float(node.value);
    case 'error':
      return undefined;
  }
}

export function evaluate(node: Expression, frame: Frame): Value {
  try {
    spend(1);
    const value = valueOf(node, frame);
    return value === undefined ? brokenAt(frame.locate(node)) : value;
  } catch (error) {
    return frame.render.settle(error, frame.locate(node));
  }
}
