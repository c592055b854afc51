// In YAML, and only there, dbt's `as_…` filters turn text into the Python value that it spells.
import { render } from '../../jinja/render';
import { parseText } from '../../jinja/syntax/parse';
import { defineFunction } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare, textFrom } from '../../jinja/values/text';
import type { Call, NativeObject, Value } from '../../jinja/values/value';

const LITERALS = new Set(['constant', 'float', 'string', 'list', 'tuple', 'dict', 'unary']);

function literalIn([value = null]: readonly (Value | undefined)[], { location }: Call): Value {
  const template = parseText(textFrom(`{{ ${bare(str(value))} }}`, location));
  const [output, ...rest] = template.body;
  const isLiteral =
    template.errors.length === 0 && rest.length === 0 && output?.kind === 'output' && LITERALS.has(output.value.kind);
  return isLiteral ? render(template, { global: () => undefined }).value : value;
}

export const NATIVE_FILTERS: ReadonlyMap<string, NativeObject> = new Map([
  ...['as_bool', 'as_number', 'as_native'].map((name) => [name, defineFunction(name, ['value'], literalIn)] as const),
  ['as_text', defineFunction('as_text', ['value'], ([value = null]) => str(value))],
]);
