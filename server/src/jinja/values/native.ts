import { NO_MARKS } from '../../base/source-map';
import { Unknown } from '../../base/unknown';
import { fail, spendOnText, Undecidable } from '../errors';
import { unknownOf } from './inspect';
import { ownMarks, withMarks } from './marks';
import { bare, isStr, mergeMarks } from './text';
import { NativeObject, unmarked, type Call, type Value } from './value';

/** One for each named parameter. An optional one that was left out is `undefined`. */
export type Bound = readonly (Value | undefined)[];

export interface Routine<Self> {
  readonly name: string;
  /** As in `['name', 'default?', '*', '**']`. With `*` or `**`, the body reads the extra arguments from the call. */
  readonly parameters: readonly string[];
  readonly body: (self: Self, args: Bound, call: Call) => Value;
  /**
   * `computes`: an unknown in any operand is the result, and the operands' marks go onto the result.
   * `carries`: the body moves its operands' parts into the result, marks and placeholders included.
   * `mutates`: as `carries`, and it changes its subject.
   * `raw`: the body takes even a subject that is unknown.
   */
  readonly flow: 'computes' | 'carries' | 'mutates' | 'raw';
}

export const NO_KEYWORDS: ReadonlyMap<string, Value> = new Map();

function bind({ name, parameters }: Pick<Routine<never>, 'name' | 'parameters'>, { args, keywords }: Call) {
  const bound: (Value | undefined)[] = [];
  let keywordsTaken = 0;
  for (const parameter of parameters) {
    if (parameter.startsWith('*')) continue;
    const optional = parameter.endsWith('?');
    let value = args[bound.length];
    const named = keywords.size > 0 ? keywords.get(optional ? parameter.slice(0, -1) : parameter) : undefined;
    if (named !== undefined) {
      if (value !== undefined) fail(`${name}() got multiple values for argument '${parameter.replace('?', '')}'`);
      keywordsTaken++;
      value = named;
    }
    if (value === undefined && !optional) fail(`${name}() is missing the required argument '${parameter}'`);
    bound.push(value);
  }
  if (args.length > bound.length && !parameters.includes('*')) {
    fail(`${name}() takes at most ${bound.length} positional arguments, but ${args.length} were given`);
  }
  if (keywordsTaken < keywords.size && !parameters.includes('**')) {
    const stray = [...keywords.keys()].find((key) => !parameters.includes(key) && !parameters.includes(`${key}?`));
    fail(`${name}() got an unexpected keyword argument '${stray ?? ''}'`);
  }
  return bound;
}

function compute<Self extends Value>(routine: Routine<Self>, self: Self, call: Call): Value {
  let marks = NO_MARKS;
  for (const operand of [self, ...call.args, ...call.keywords.values()]) {
    const unknown = unknownOf(operand);
    if (unknown) return unknown;
    marks = mergeMarks(marks, ownMarks(operand));
  }
  const bound = bind(routine, call);
  if (marks.length === 0) return routine.body(self, bound, call);
  const args = bound.map((value) => (value === undefined ? value : unmarked(value)));
  return withMarks(routine.body(unmarked(self) as Self, args, call), marks);
}

export function runRoutine<Self extends Value>(routine: Routine<Self>, self: Self, call: Call): Value {
  const { flow } = routine;
  if (isStr(self)) spendOnText(bare(self).length);
  if (flow === 'computes') return compute(routine, self, call);
  if (flow !== 'raw' && self instanceof Unknown) return self;
  if (flow === 'mutates') call.render.noteMutation(self);
  try {
    return routine.body(self, bind(routine, call), call);
  } catch (error) {
    if (flow === 'mutates' && error instanceof Undecidable) call.render.doubt(self, error.unknown);
    throw error;
  }
}

/** A function, or a method with its subject. */
class NativeFunction<Self extends Value> extends NativeObject {
  readonly typeName = 'function';

  constructor(
    private readonly routine: Routine<Self>,
    private readonly self: Self,
  ) {
    super();
  }

  override call(call: Call): Value {
    return runRoutine(this.routine, this.self, call);
  }

  override repr(): string {
    return `<function ${this.routine.name}>`;
  }
}

/**
 * By default an unknown argument is the result, arguments come unmarked, and their marks go onto the result.
 * With `raw`, the body gets them as they are.
 */
export function defineFunction(
  name: string,
  parameters: readonly string[],
  body: (args: Bound, call: Call) => Value,
  options?: { readonly raw?: boolean },
): NativeObject {
  const flow = options?.raw ? 'raw' : 'computes';
  return new NativeFunction({ name, parameters, flow, body: (_, args, call) => body(args, call) }, null);
}

type Definitions<Self> = Record<string, readonly [parameters: string, body: Routine<Self>['body']]>;

export type Routines<Self> = ReadonlyMap<string, Routine<Self>>;

/** A table of methods or filters, grouped by flow. Parameters are separated by spaces, and so are a name's aliases. */
export function defineRoutines<Self>(
  groups: Partial<Record<Routine<Self>['flow'], Definitions<Self>>>,
): Routines<Self> {
  const routines = new Map<string, Routine<Self>>();
  for (const flow of ['computes', 'carries', 'mutates', 'raw'] as const) {
    for (const [names, [parameters, body]] of Object.entries(groups[flow] ?? {})) {
      for (const name of names.split(' ')) {
        routines.set(name, { name, parameters: parameters.split(' ').filter(Boolean), body, flow });
      }
    }
  }
  return routines;
}

export function methodOf<Self extends Value>(routines: Routines<Self>, self: Self, name: string): Value | undefined {
  const routine = routines.get(name);
  return routine && new NativeFunction(routine, self);
}

/** Something that is called and also has attributes, as a class does. */
export function defineClass(constructor: NativeObject, attributes: Attributes): NativeObject {
  return Object.assign(defineObject('type', attributes), { call: (call: Call) => constructor.call?.(call) ?? null });
}

type Attributes = Readonly<Record<string, Value>> | ((name: string) => Value | undefined);

class AttributeBag extends NativeObject {
  constructor(
    readonly typeName: string,
    private readonly attributes: Attributes,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (typeof this.attributes === 'function') return this.attributes(name);
    return Object.hasOwn(this.attributes, name) ? this.attributes[name] : undefined;
  }
}

export const defineObject = (typeName: string, attributes: Attributes): NativeObject =>
  new AttributeBag(typeName, attributes);
