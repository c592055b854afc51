// `var`, and `render`, by which a string becomes a template.
import { queryBy } from '../../base/query';
import { Unknown } from '../../base/unknown';
import { renderWithin } from '../../jinja/render';
import { parseText } from '../../jinja/syntax/parse';
import { expectString } from '../../jinja/values/convert';
import { unknownIn } from '../../jinja/values/inspect';
import { withMarks } from '../../jinja/values/marks';
import { defineFunction } from '../../jinja/values/native';
import { bare, isStr, textFrom } from '../../jinja/values/text';
import type { Call, Value } from '../../jinja/values/value';
import type { Package } from '../../project/handles';
import { varsOf } from '../../project/vars';
import { valueOfYaml } from '../../project/yaml/values';
import { Callable } from './callable';
import { contextOf } from './context';

export const holdsJinja = (text: string): boolean => /\{[{%#]/.test(text);

function rendered(value: Value, call: Call): Value {
  if (!isStr(value) || !holdsJinja(bare(value))) return value;
  return renderWithin(parseText(typeof value === 'string' ? textFrom(value, call.location) : value), call);
}

export const RENDER = defineFunction('render', ['string'], ([text = null], call) => rendered(text, call), {
  raw: true,
});

const varNamed = queryBy((pkg: Package, name: string) => varsOf(pkg).get(name)?.value);

function read([written = null, fallback]: readonly (Value | undefined)[], call: Call): Value {
  const unknown = unknownIn(written);
  if (unknown) return unknown;
  const name = expectString(written, "a var's name");
  const yaml = varNamed(contextOf(call).package, name);
  const value = yaml ? rendered(valueOfYaml(yaml), call) : fallback;
  // Not an error, since a healthy project may pass it with --vars on every run.
  if (value === undefined)
    return new Unknown('environment', `var ${name}`, `The var ${name} is not set, and has no default.`, call.location);
  return withMarks(value, [{ kind: 'var', name }]);
}

const READ = defineFunction('var', ['var_name', 'default?'], read, { raw: true });

const HAS_VAR = defineFunction('has_var', ['var_name'], ([name = null], call) => {
  return varNamed(contextOf(call).package, expectString(name, "a var's name")) !== undefined;
});

export const VAR = new Callable(READ, (name) => (name === 'has_var' ? HAS_VAR : undefined));
