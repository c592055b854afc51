import type { Location } from '../../base/source-file';
import type { MacroCall } from '../../base/source-map';
import { Unknown } from '../../base/unknown';
import { fail, spend } from '../errors';
import { typeName } from '../values/inspect';
import { withMarks } from '../values/marks';
import { defineFunction, NO_KEYWORDS } from '../values/native';
import { Marked, NativeObject, Undefined, type Call, type Value } from '../values/value';
import type { Render } from './state';

/** The place in a template that a call is made from. */
export type CallSite = Pick<Call, 'location' | 'locationOf'>;

export const siteAt = (location: Location): CallSite => ({ location, locationOf: () => location });

export function makeCall(render: Render, site: CallSite, args: readonly Value[], keywords = NO_KEYWORDS): Call {
  return { args, keywords, location: site.location, locationOf: site.locationOf, parent: render.call, render };
}

export function callValue(callee: Value, call: Call): Value {
  spend(1);
  if (callee instanceof NativeObject && callee.call) return callee.call(call);
  if (callee instanceof Unknown) return callee;
  if (callee instanceof Marked) return withMarks(callValue(callee.value, call), callee.marks);
  if (callee instanceof Undefined) return call.render.environment.chainableUndefined ? callee : fail(callee.message);
  return fail(`'${typeName(callee)}' object is not callable`);
}

/** Calls a macro or function from inside a native function that got `from`. */
export function invoke(
  callee: Value,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value> | undefined,
  from: Call,
): Value {
  return callValue(callee, makeCall(from.render, siteAt(from.location), args, keywords));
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
