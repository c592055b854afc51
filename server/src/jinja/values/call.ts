import type { Location } from '../../base/source-file';
import { Unknown } from '../../base/unknown';
import { fail, spend } from '../errors';
import { typeName } from './inspect';
import { withMarks } from './marks';
import { defineFunction, NO_KEYWORDS } from './native';
import { Marked, NativeObject, Undefined, type Call, type Value } from './value';
import type { Render } from './render-state';

/** A call that no template wrote out, so that its arguments have no places of their own. */
export function callAt(location: Location, render: Render, args: readonly Value[], keywords = NO_KEYWORDS): Call {
  return { args, keywords, location, locationOf: () => location, parent: render.call, render };
}

export function callValue(callee: Value, call: Call): Value {
  spend(1);
  if (callee instanceof NativeObject && callee.call) return callee.call(call);
  if (callee instanceof Unknown) return callee;
  if (callee instanceof Marked) return withMarks(callValue(callee.value, call), callee.marks);
  if (callee instanceof Undefined)
    return call.render.environment.chainableUndefined && !callee.strict ? callee : fail(callee.message);
  return fail(`'${typeName(callee)}' object is not callable`);
}

/** Calls a macro or function from inside a native function that got `from`. */
export function invoke(
  callee: Value,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value> | undefined,
  from: Call,
): Value {
  return callValue(callee, callAt(from.location, from.render, args, keywords));
}

/** Unwinds to the macro that is running. The value travels in `Render.result`, so one object serves every return. */
export const RETURNING = new Error('A macro returns.');

/** A function that ends the running macro, and gives its caller a value in place of text. */
export const RETURN = defineFunction(
  'return',
  ['data'],
  ([value = null], { render }) => {
    render.result = value;
    throw RETURNING;
  },
  { raw: true },
);
