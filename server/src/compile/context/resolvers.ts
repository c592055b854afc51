// `ref` and `source`: reads their arguments, and leaves the answer to the pass.
import type { Location } from '../../base/source-file';
import { fail } from '../../jinja/errors';
import { expectString } from '../../jinja/values/convert';
import { truth, unknownIn } from '../../jinja/values/inspect';
import { defineFunction } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare, Text } from '../../jinja/values/text';
import type { Call, Value } from '../../jinja/values/value';
import { Callable } from './callable';
import { unsupported } from './unknowns';
import { contextOf, outermost, type Target } from './context';

/** A name that was passed through macros is traced to its literal. A computed one stands at the call. */
function nameLocation(call: Call, index: number): Location {
  const name = call.args[index];
  const literal =
    name instanceof Text && name.pieces.length === 1 && name.pieces[0]?.verbatim ? name.location : undefined;
  if (!literal) return call.parent ? outermost(call) : call.locationOf(index);
  const { file, start, end } = literal;
  const isQuoted = /['"]/.test(file.text.charAt(end)) && file.text[start - 1] === file.text[end];
  return isQuoted ? { file, start: start - 1, end: end + 1 } : literal;
}

function resolver(name: string, targetOf: (names: string[], call: Call) => Target): Value {
  function refer(_: unknown, call: Call): Value {
    const context = contextOf(call);
    const unknown = unknownIn([...call.args, ...call.keywords.values()]);
    if (unknown) {
      context.doubts.add(unknown);
      return unknown;
    }
    const names = call.args.map((argument) => expectString(argument, `an argument of ${name}()`));
    const target = targetOf(names, call);
    return context.refer({
      target,
      location: nameLocation(call, names.length - 1),
      sourceLocation: target.kind === 'source' ? nameLocation(call, 0) : undefined,
      assumed: call.render.assumed !== undefined,
      call: outermost(call),
    });
  }
  // Some packages reach dbt's own objects through its attributes.
  return new Callable(defineFunction(name, ['*', '**'], refer, { raw: true }), (inner) =>
    unsupported(`${name}.${inner}`),
  );
}

export const REF = resolver('ref', (names, { keywords }) => {
  const name = names.at(-1);
  if (name === undefined || names.length > 2) return fail("ref() takes a model's name, or a package's and a model's.");
  const version = [keywords.get('version'), keywords.get('v')].find((value) => value !== undefined && truth(value));
  return { kind: 'ref', name, package: names.at(-2), version: version === undefined ? undefined : bare(str(version)) };
});

export const SOURCE = resolver('source', ([sourceName, name, ...extra]) => {
  if (sourceName === undefined || name === undefined || extra.length > 0)
    fail("source() takes a source's name and a table's.");
  return { kind: 'source', sourceName, name };
});
