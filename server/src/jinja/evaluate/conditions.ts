import { Unknown } from '../../base/unknown';
import type { Expression, IfStatement } from '../syntax/tree';
import { truth } from '../values/inspect';
import { Undefined } from '../values/value';
import { attempt, compileEffects, expectedTruth, runAssumed } from './assumptions';
import { compileExpression } from './expressions';
import type { Evaluate, Scope } from './scope';
import { compileBody, type Execute } from './statements';

export type Condition = Evaluate<boolean | Unknown>;

/** Three-valued: `unknown and false` is false, and `unknown or true` is true. */
export function compileCondition(node: Expression, scope: Scope): Condition {
  if (node.kind !== 'logical') {
    const evaluate = compileExpression(node, scope);
    return (frame) => truth(evaluate(frame));
  }
  const [left, right] = [compileCondition(node.left, scope), compileCondition(node.right, scope)];
  const decisive = node.operator === 'or';
  return (frame) => {
    const first = left(frame);
    if (first instanceof Unknown) return attempt(frame, first, right) === decisive ? decisive : first;
    return first === decisive ? first : right(frame);
  };
}

const NO_ELSE = new Undefined('the inline if-expression was false and has no else section');

export function compileConditional(node: Extract<Expression, { kind: 'conditional' }>, scope: Scope): Evaluate {
  const test = compileCondition(node.test, scope);
  const value = compileExpression(node.value, scope);
  const otherwise = node.otherwise ? compileExpression(node.otherwise, scope) : () => NO_ELSE;
  const location = scope.locate(node.test);
  return (frame) => {
    const holds = test(frame);
    if (!(holds instanceof Unknown)) return holds ? value(frame) : otherwise(frame);
    // The value is unknown, but the calls on one side are still made, as they would be in an if block.
    const expected = expectedTruth(node.test);
    attempt(frame, holds, expected ? value : otherwise);
    frame.render.assume(holds, location, describeBranch(expected));
    compileEffects([node], scope)(frame, holds);
    return holds;
  };
}

const describeBranch = (holds: boolean): string => `The condition is taken to be ${holds ? 'true' : 'false'}.`;

export function compileIf({ branches }: IfStatement, scope: Scope): Execute {
  const compiled = branches.map(({ test, body }) => ({
    test: test && { node: test, holds: compileCondition(test, scope), location: scope.locate(test) },
    body: compileBody(body, scope),
  }));
  const runFrom =
    (first: number): Execute =>
    (frame) => {
      for (let index = first, branch; (branch = compiled[index]); index++) {
        const { test, body } = branch;
        if (!test) return body(frame);
        const holds = test.holds(frame);
        if (holds === true) return body(frame);
        if (holds === false) continue;
        const ways = [
          { run: body, assumed: describeBranch(true) },
          { run: runFrom(index + 1), assumed: describeBranch(false) },
        ];
        const effects = compileEffects([{ kind: 'if', branches: branches.slice(index), start: 0, end: 0 }], scope);
        return runAssumed(frame, holds, test.location, expectedTruth(test.node) ? ways : ways.reverse(), effects);
      }
      return undefined;
    };
  return runFrom(0);
}
