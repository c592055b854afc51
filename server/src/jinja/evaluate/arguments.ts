import { fail } from '../errors';
import type { Arguments, Expression } from '../syntax/tree';
import { Dict } from '../values/collections';
import { expectString } from '../values/convert';
import { itemsOf, requireKnown, typeName } from '../values/inspect';
import type { Call, Value } from '../values/value';
import { makeCall, type CallSite } from './call';
import { compileExpression } from './expressions';
import type { Evaluate, Scope } from './scope';

function addKeyword(keywords: Map<string, Value>, name: string, value: Value): void {
  if (keywords.has(name)) fail(`got multiple values for keyword argument '${name}'`);
  keywords.set(name, value);
}

function spreadKeywords(keywords: Map<string, Value>, mapping: Value): void {
  requireKnown(mapping);
  if (!(mapping instanceof Dict)) fail(`argument after ** must be a mapping, not ${typeName(mapping)}`);
  for (const [key, value] of mapping.entries()) addKeyword(keywords, expectString(key, 'a keyword'), value);
}

/** `node` is the whole call, filter or test. */
export function compileArguments(node: Expression, args: Arguments | undefined, scope: Scope): Evaluate<Call> {
  const items = args?.items ?? [];
  const site: CallSite = {
    location: scope.locate(node),
    locationOf(argument) {
      const item =
        typeof argument === 'number'
          ? items.filter(({ keyword, spread }) => !keyword && !spread)[argument]
          : items.find(({ keyword }) => keyword?.name === argument);
      return scope.locate((item ?? items.find(({ spread }) => spread))?.value ?? node);
    },
  };
  const compiled = items.map(({ keyword, spread, value }) => ({
    name: keyword?.name,
    spread,
    evaluate: compileExpression(value, scope),
  }));
  return (frame) => {
    let positional: Value[] = [];
    let keywords: Map<string, Value> | undefined;
    for (const { name, spread, evaluate } of compiled) {
      const value = evaluate(frame);
      if (name !== undefined) addKeyword((keywords ??= new Map<string, Value>()), name, value);
      else if (spread === '**') spreadKeywords((keywords ??= new Map<string, Value>()), value);
      else if (spread === '*') positional = [...positional, ...itemsOf(value)];
      else positional.push(value);
    }
    return makeCall(frame.render, site, positional, keywords);
  };
}
