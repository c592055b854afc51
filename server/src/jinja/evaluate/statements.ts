import type { Span } from '../../base/source-file';
import { Unknown } from '../../base/unknown';
import { fail, LimitError, TemplateError } from '../errors';
import { Namespace } from '../library/globals';
import type { Expression, FilterExpression, Statement } from '../syntax/tree';
import { unknownOf, unpack } from '../values/inspect';
import { str } from '../values/print';
import type { Value } from '../values/value';
import { compileArguments } from './arguments';
import { callValue, RETURN } from './call';
import { compileIf } from './conditions';
import { BLOCK_TEXT, compileExpression, compileUsed, placed } from './expressions';
import { inCall, templatePieces } from './literals';
import { compileFor } from './loops';
import { compileDefinition, Macro } from './macro';
import { frameIn, targetNames, type Evaluate, type Frame, type Scope } from './scope';
import { brokenAt, Output } from './state';

/** How a statement leaves the code around it, if it does. */
export type Exit = 'break' | 'continue' | 'return' | undefined;
export type Execute = Evaluate<Exit>;

type Node<Kind> = Extract<Statement, { kind: Kind }>;
type Use = (frame: Frame, value: Value) => void;

export function compileBody(body: readonly Statement[], scope: Scope): Execute {
  const steps = body.map((statement) => compileStatement(statement, scope));
  return (frame) => {
    const { render } = frame;
    let { doubtCount } = render;
    let exit: Exit;
    for (let index = 0, node; !exit && (node = body[index]); index++) {
      try {
        exit = steps[index]?.(frame);
      } catch (error) {
        printer(node, scope)(frame, render.settle(error, scope.locate(node)));
      }
      if (doubtCount !== render.doubtCount) render.spreadDoubts(frame.slots);
      doubtCount = render.doubtCount;
    }
    return exit;
  };
}

export function compileTarget(target: Expression, scope: Scope): Use {
  if (target.kind === 'name') {
    const slot = scope.slotOf(target.name);
    return (frame, value) => (frame.slots[slot] = value);
  }
  if (target.kind === 'tuple') {
    const parts = target.items.map((item) => compileTarget(item, scope));
    return (frame, value) => {
      const unknown = unknownOf(value);
      const items = unknown ? [] : unpack(value, parts.length);
      parts.forEach((assign, index) => assign(frame, unknown ?? items[index] ?? null));
    };
  }
  if (target.kind !== 'attribute') return () => undefined;
  const object = compileExpression(target.object, scope);
  return (frame, value) => {
    const namespace = object(frame);
    if (namespace instanceof Namespace) namespace.assign(target.name.name, value, frame.render);
    else if (!(namespace instanceof Unknown)) fail('cannot assign attribute on non-namespace object');
  };
}

function printer(node: Span, scope: Scope): Use {
  const site = scope.locate(node);
  return ({ render }, value) => {
    render.output.print(str(value), site, render.call);
    if (!render.call) render.result = value;
  };
}

/** Outside any macro, an error makes one value unknown and the render goes on, so the rest of a file still works. */
function using(evaluate: Evaluate, use: Use | undefined): Execute {
  return (frame) => {
    const { render } = frame;
    let value: Value;
    try {
      value = evaluate(frame);
    } catch (error) {
      const recoverable = error instanceof TemplateError && !(error instanceof LimitError);
      if (!recoverable || !error.location || render.call || render.trial) throw error;
      render.error ??= error;
      value = brokenAt(error.location);
    }
    use?.(frame, value);
    return undefined;
  };
}

/** Most macros end in a tag that only calls `return`. That is done without a throw, which is slow. */
function compileEvaluation(node: Expression, scope: Scope, use?: Use): Execute {
  const [argument, another] = node.kind === 'call' ? node.args.items : [];
  const isReturn = node.kind === 'call' && node.callee.kind === 'name' && node.callee.name === 'return';
  if (!isReturn || !argument || another || argument.keyword || argument.spread) {
    return using(compileExpression(node, scope), use);
  }
  const [callee, value] = [compileExpression(node.callee, scope), compileExpression(argument.value, scope)];
  return (frame) => {
    if (callee(frame) !== RETURN) return using(compileExpression(node, scope), use)(frame);
    frame.render.result = value(frame);
    return 'return';
  };
}

function compileCapture(
  body: readonly Statement[],
  filter: FilterExpression | undefined,
  scope: Scope,
  use: Use,
): Execute {
  const inner = scope.inner([BLOCK_TEXT], body);
  const run = compileBody(body, inner);
  const filtered = filter && compileExpression(filter, inner);
  const slot = inner.slotOf(BLOCK_TEXT);
  return (outer) => {
    const { render } = outer;
    const { output } = render;
    const frame = frameIn(outer);
    const captured = (render.output = new Output());
    try {
      const exit = run(frame);
      if (exit) return exit;
    } finally {
      render.output = output;
    }
    const text = (frame.slots[slot] = captured.toText());
    use(outer, filtered ? filtered(frame) : text);
    return undefined;
  };
}

function compileWith({ bindings, body }: Node<'with'>, scope: Scope): Execute {
  const inner = scope.inner(
    bindings.flatMap(({ target }) => targetNames(target)),
    body,
  );
  const compiled = bindings.map(
    ({ target, value }) => [compileTarget(target, inner), compileExpression(value, scope)] as const,
  );
  const run = compileBody(body, inner);
  return (outer) => {
    const frame = frameIn(outer);
    for (const [assign, value] of compiled) assign(frame, value(outer));
    return run(frame);
  };
}

function compileClosure(node: Node<'macro' | 'call-block'>, scope: Scope): Evaluate {
  const compiled = compileDefinition(node, scope);
  return (frame) => new Macro(node, () => compiled, frame);
}

function compileCallBlock(node: Node<'call-block'>, scope: Scope): Evaluate {
  if (node.call.kind !== 'call') return placed(node.call, scope, undefined);
  const callee = compileUsed(node.call.callee, scope, 'call');
  const makeCall = compileArguments(node.call, node.call.args, scope);
  const caller = compileClosure(node, scope);
  return placed(node.call, scope, (frame) => {
    const [target, call] = [callee(frame), makeCall(frame)];
    return callValue(target, { ...call, keywords: new Map(call.keywords).set('caller', caller(frame)) });
  });
}

function compileLoad(node: Node<'load'>, scope: Scope): Execute {
  const { name } = node.tag;
  const unknown = new Unknown(
    'unsupported',
    name,
    `{% ${name} %} needs another template, which is not loaded.`,
    scope.locate(node),
  );
  const uses = node.names.length > 0 ? node.names.map((bound) => compileTarget(bound, scope)) : [printer(node, scope)];
  return using(
    () => unknown,
    (frame, value) => uses.forEach((use) => use(frame, value)),
  );
}

function compileStatement(node: Statement, scope: Scope): Execute {
  switch (node.kind) {
    case 'text': {
      const pieces = templatePieces(node, scope);
      const site = scope.locate(node);
      return ({ render }) => {
        for (const piece of pieces) render.output.add(inCall(piece, render.call), site);
        return undefined;
      };
    }
    case 'output':
      return compileEvaluation(node.value, scope, printer(node, scope));
    case 'do':
      return compileEvaluation(node.value, scope);
    case 'set':
      return compileEvaluation(node.value, scope, compileTarget(node.target, scope));
    case 'if':
      return compileIf(node, scope);
    case 'for':
      return compileFor(node, scope);
    case 'set-block':
      return compileCapture(node.body, node.filter, scope, compileTarget(node.target, scope));
    case 'filter-block':
      return compileCapture(node.body, node.filter, scope, printer(node, scope));
    case 'with':
      return compileWith(node, scope);
    case 'macro':
      return using(compileClosure(node, scope), compileTarget(node.name, scope));
    case 'call-block':
      return using(compileCallBlock(node, scope), printer(node, scope));
    case 'load':
      return compileLoad(node, scope);
    case 'block': {
      const { name } = node.tag;
      if (name === 'block') return compileCapture(node.body, undefined, scope, printer(node, scope));
      return ({ render }) =>
        render.environment.blockTags?.has(name) ? undefined : fail(`Encountered unknown tag '${name}'.`);
    }
    case 'break':
    case 'continue':
      return () => node.kind;
    case 'error':
      return () => undefined;
  }
}
