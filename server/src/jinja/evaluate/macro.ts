import { once } from '../../base/query';
import { encloses } from '../../base/source-file';
import { checkLimit, fail, TemplateError } from '../errors';
import type { BlockStatement, Statement, Template } from '../syntax/tree';
import { Dict } from '../values/collections';
import { markText } from '../values/text';
import { NativeObject, Tuple, Undefined, type Call, type Value } from '../values/value';
import { RETURNING } from './call';
import { compileExpression } from './expressions';
import { Scope, type Frame } from './scope';
import { Output } from './state';
import { compileBody } from './statements';

type Definition = Extract<Statement, { kind: 'macro' | 'call-block' }> | BlockStatement;

/** Runs `work` one call deeper, with an output of its own. */
export function inMacroCall<Result>(name: string, { render, location, parent }: Call, work: () => Result): Result {
  const { output, call, depth } = render;
  checkLimit('callDepth', depth + 1);
  render.depth++;
  render.call = { name, location, parent };
  render.output = new Output();
  try {
    return work();
  } finally {
    render.depth = depth;
    render.call = call;
    render.output = output;
  }
}

const SPECIAL_NAMES = ['caller', 'varargs', 'kwargs'];
const NO_CALLER = new Undefined('No caller defined');

export function compileDefinition(node: Definition, outer: Scope) {
  const names = node.parameters.map(({ name }) => name.name);
  const scope = outer.inner([...names, ...SPECIAL_NAMES], node.body);
  const body = compileBody(node.body, scope);
  const parameters = node.parameters.map(({ name: { name }, fallback }) => ({
    name,
    slot: scope.slotOf(name),
    missing: new Undefined(`parameter '${name}' was not provided`),
    fallback: fallback && compileExpression(fallback, scope),
  }));
  // A macro takes a caller or extra arguments only if its body reads them.
  const [caller, varargs, kwargs] = SPECIAL_NAMES.map((name) =>
    scope.read.has(name) && !names.includes(name) ? scope.slotOf(name) : undefined,
  );
  return { scope, body, parameters, caller, varargs, kwargs };
}

type Compiled = ReturnType<typeof compileDefinition>;

function bindArguments(name: string, { parameters, caller, varargs, kwargs }: Compiled, call: Call) {
  const { args, keywords } = call;
  const slots: Frame['slots'] = [];
  parameters.forEach((parameter, index) => {
    slots[parameter.slot] = index < args.length ? args[index] : keywords.get(parameter.name);
  });
  if (caller !== undefined) slots[caller] = keywords.get('caller') ?? NO_CALLER;
  const extra = kwargs === undefined ? undefined : (slots[kwargs] = new Dict());
  for (const [key, value] of keywords) {
    if (key === 'caller' && caller !== undefined) continue;
    if (parameters.findIndex((parameter) => parameter.name === key) >= args.length) continue;
    if (!extra) fail(`macro '${name}' takes no keyword argument '${key}'`);
    extra.set(key, value);
  }
  if (varargs !== undefined) slots[varargs] = new Tuple(args.slice(parameters.length));
  else if (args.length > parameters.length)
    fail(`macro '${name}' takes not more than ${parameters.length} argument(s)`);
  return slots;
}

export class Macro extends NativeObject {
  readonly typeName = 'Macro';
  readonly name: string;

  /** A macro that a running template defines has that template's frame as `closure`, and lets `return` pass. */
  constructor(
    readonly node: Definition,
    private readonly compiled: () => Compiled,
    private readonly closure?: Frame,
  ) {
    super();
    this.name = node.kind === 'call-block' ? 'caller' : node.name.name;
  }

  override call(call: Call): Value {
    const compiled = this.compiled();
    const { render } = call;
    const frame = { render, slots: bindArguments(this.name, compiled, call), parent: this.closure };
    return inMacroCall(this.name, call, () => {
      if (!this.closure) return this.runToReturn(compiled, frame);
      if (run(compiled, frame) === 'return') throw RETURNING;
      return render.output.toText();
    });
  }

  private runToReturn(compiled: Compiled, frame: Frame): Value {
    const { render } = frame;
    const outerDoubt = render.macroDoubt;
    let returned = true;
    let doubt;
    render.macroDoubt = undefined;
    try {
      returned = run(compiled, frame) === 'return';
    } catch (error) {
      if (error !== RETURNING) throw error;
    } finally {
      [doubt, render.macroDoubt] = [render.macroDoubt as typeof outerDoubt, outerDoubt];
    }
    if (returned) return doubt ?? render.result;
    const text = render.output.toText();
    if (!doubt) return text;
    // A macro that prints nothing is called for the value that it may have returned.
    return text.value.trim() ? markText(text, [{ kind: 'assumed', unknown: doubt }]) : doubt;
  }

  override attribute(name: string): Value | undefined {
    if (name === 'arguments') return new Tuple(this.node.parameters.map((parameter) => parameter.name.name));
    return name === 'name' ? this.name : undefined;
  }

  override repr(): string {
    return `<Macro '${this.name}'>`;
  }
}

function run({ parameters, body }: Compiled, frame: Frame) {
  const { slots } = frame;
  for (const { slot, fallback, missing } of parameters) {
    if (slots[slot] !== undefined) continue;
    // A default that names its own parameter finds it undefined, and not the global of that name.
    slots[slot] = missing;
    if (fallback) slots[slot] = fallback(frame);
  }
  return body(frame);
}

const macrosIn = once((template: Template) =>
  once((node: Definition): Macro => {
    const compile = once((scope: Scope) => {
      const problem = template.errors.find((error) => encloses(node, error));
      if (!problem) return compileDefinition(node, scope);
      throw new TemplateError(problem.message, scope.locate(problem));
    });
    const scope = new Scope(template, []);
    return new Macro(node, () => compile(scope));
  }),
);

/**
 * A macro or custom block as a value that any render may call. It sees the globals of that render, and nothing
 * else of its own file. Its body is compiled on the first call.
 */
export const macroOf = (template: Template, node: Definition): Macro => macrosIn(template)(node);
