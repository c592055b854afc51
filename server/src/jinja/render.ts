import { encloses, type Location } from '../base/source-file';
import { callChain, SourceMap } from '../base/source-map';
import type { Unknown } from '../base/unknown';
import { LimitError, stepsSpent, TemplateError, withBudget } from './errors';
import { callAt, callValue, RETURNING } from './values/call';
import { Frame, locateIn } from './evaluate/frame';
import { textOfCall } from './evaluate/macro';
import { Render, type Assumption, type Environment, type RenderError } from './values/render-state';
import { execute } from './evaluate/statements';
import type { BlockStatement, Statement, Template } from './syntax/tree';
import { str } from './values/print';
import { unknownOfPiece, type Str } from './values/text';
import type { Call, Value } from './values/value';
import { skipSpace, skipSpaceBack } from './white-space';

export interface Rendered {
  readonly text: string;
  readonly map: SourceMap;
  /** For a template that is a single `{{ }}`, the value of its expression; otherwise the text, with its origins. */
  readonly value: Value;
  /** Those whose placeholders are in the text. */
  readonly unknowns: readonly Unknown[];
  readonly assumptions: readonly Assumption[];
  /** The syntax errors, or else the first error in running. The text is then as much as could be made. */
  readonly errors: readonly RenderError[];
  /** How much of its budget it took. */
  readonly steps: number;
}

interface RenderOptions {
  /** Renders only the body of this block. */
  readonly block?: BlockStatement;
  /** As if the white space around the source had been removed. */
  readonly strip?: boolean;
}

function errorsOf({ error, quietFailure }: Render, source: Location): RenderError[] {
  if (!error) return [];
  const { message, location = source } = error;
  const calls = callChain(error.call);
  return quietFailure && /'None(?:Type)?'/.test(message)
    ? [
        {
          message: `${quietFailure.message} The template then fails: ${message}`,
          location: quietFailure.location,
          calls,
        },
      ]
    : [{ message, location, calls }];
}

/** `work` says whether it left its value in `Render.result`. */
function run(environment: Environment, source: Location, work: (state: Render) => boolean): Rendered {
  const state = new Render(environment);
  const { output } = state;
  let hasResult = false;
  let steps = 0;
  try {
    withBudget(() => {
      try {
        hasResult = work(state);
      } finally {
        steps = stepsSpent();
      }
    });
  } catch (error) {
    if (error === RETURNING) hasResult = true;
    else if (error instanceof TemplateError) state.error ??= error;
    // The stack overflowed, as it does on a list that holds itself.
    else if (error instanceof RangeError) state.error ??= new LimitError('Values or calls nest too deep to evaluate.');
    else throw error;
  }
  const text = output.toText();
  const { assumptions, result } = state;
  return {
    text: text.value,
    map: new SourceMap(source, output.pieces, output.sites ?? []),
    value: hasResult ? result : text,
    unknowns: text.unknown ? [...new Set(output.pieces.flatMap((piece) => unknownOfPiece(piece) ?? []))] : [],
    assumptions: [...assumptions.values()],
    errors: errorsOf(state, source),
    steps,
  };
}

function stripped({ source: { value } }: Template, body: readonly Statement[]): Statement[] {
  const start = skipSpace(value, 0);
  const end = skipSpaceBack(value, 0, value.length);
  return body
    .filter((node) => node.end > start && node.start < end)
    .map((node) =>
      node.kind === 'text' && (node.start < start || node.end > end)
        ? { kind: 'text', start: Math.max(node.start, start), end: Math.min(node.end, end) }
        : node,
    );
}

/** Never throws for anything that a template does. */
export function render(template: Template, environment: Environment, { block, strip }: RenderOptions = {}): Rendered {
  const whole = (block ?? template).body;
  const body = strip ? stripped(template, whole) : whole;
  const source = locateIn(template, block?.bodySpan ?? { start: 0, end: template.source.value.length });
  const rendered = run(environment, source, (state) => {
    const exit = execute(body, new Frame(state, template));
    return exit === 'return' || (body.length === 1 && body[0]?.kind === 'output');
  });
  const errors = template.errors
    .filter((error) => !block || encloses(block, error))
    .map((error) => ({ message: error.message, location: locateIn(template, error), calls: [] }));
  return errors.length > 0 ? { ...rendered, errors } : rendered;
}

/**
 * Renders a template from inside a native function, with the budget and the globals of the running render.
 * `name` stands for it in the chain of calls.
 */
export function renderWithin(template: Template, call: Call, name = 'render'): Str {
  const [problem] = template.errors;
  if (problem) throw new TemplateError(problem.message, locateIn(template, problem));
  return textOfCall(name, call, () => execute(template.body, new Frame(call.render, template)));
}

/** Calls a macro from outside any render. `location` stands for the place of the call. */
export function renderCall(
  callee: Value,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value> | undefined,
  environment: Environment,
  location: Location,
): Rendered {
  return run(environment, location, (state) => {
    const value = callValue(callee, callAt(location, state, args, keywords));
    state.result = value;
    state.output.print(str(value), location, undefined);
    return true;
  });
}
