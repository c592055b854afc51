// The `config` object.
import { fail } from '../../jinja/errors';
import { Dict } from '../../jinja/values/collections';
import { asString, expectString } from '../../jinja/values/convert';
import { unknownIn } from '../../jinja/values/inspect';
import { defineFunction } from '../../jinja/values/native';
import type { Call, Value } from '../../jinja/values/value';
import type { NodeKind } from '../../project/handles';
import type { ConfigValues } from '../config-merge';
import { Callable } from './callable';
import { configDict, copied } from './config-dict';
import { contextOf } from './context';

type LookUp = (kind: NodeKind, config: ConfigValues, key: string) => Value | undefined;

/** `config.get` knows the hooks as `pre_hook` and `post_hook`, and `model.config` with a hyphen. */
const setting: LookUp = (kind, config, key) =>
  /^(?:pre|post)-hook$/.test(key)
    ? undefined
    : configDict(kind, config, false).get(key.replace(/^(pre|post)_hook$/, '$1-hook'));

const metaSetting: LookUp = (kind, config, key) => {
  const meta = setting(kind, config, 'meta');
  return meta instanceof Dict ? meta.get(key) : undefined;
};

/** While dbt parses, every key reads as an empty string. */
function reader(name: string, lookUp: LookUp, isRequired: boolean): [string, Value] {
  function read([written = null, fallback = null]: readonly (Value | undefined)[], call: Call): Value {
    const { runtime } = contextOf(call);
    if (!runtime) return '';
    const unknown = unknownIn(written);
    if (unknown) return unknown;
    const key = expectString(written, 'a config key');
    const value = lookUp(runtime.node?.kind ?? 'model', runtime.config, key);
    if (value === undefined && isRequired) fail(`The model does not set the required config ${key}.`);
    return value === undefined ? fallback : value;
  }
  return [
    name,
    defineFunction(name, isRequired ? ['name', 'validator?'] : ['name', 'default?', 'validator?'], read, { raw: true }),
  ];
}

const persists = (name: string, what: string): [string, Value] => [
  name,
  defineFunction(name, [], (_, call) => {
    const docs = contextOf(call).runtime?.config.get('persist_docs');
    return (docs instanceof Dict && docs.get(what)) ?? false;
  }),
];

const SET = defineFunction(
  'set',
  ['name', 'value'],
  ([name = null, value = null], call) => {
    contextOf(call).configure(asString(name) ?? '', copied(value), call.location, call);
    return '';
  },
  { raw: true },
);

const METHODS = new Map([
  reader('get', setting, false),
  reader('require', setting, true),
  reader('meta_get', metaSetting, false),
  reader('meta_require', metaSetting, true),
  persists('persist_relation_docs', 'relation'),
  persists('persist_column_docs', 'columns'),
  ['set', SET],
]);

const MISUSE = 'config() takes either keyword arguments or one dict.';

function configure(_: unknown, call: Call): Value {
  const context = contextOf(call);
  if (context.runtime) return '';
  const { args, keywords } = call;
  const [options] = args;
  if (args.length + Math.min(keywords.size, 1) !== 1) fail(MISUSE);
  for (const [key, value] of keywords) context.configure(key, copied(value), call.locationOf(key), call);
  if (options instanceof Dict) {
    for (const [key, value] of options.entries())
      context.configure(asString(key) ?? '', copied(value), call.locationOf(0), call);
  } else if (options !== undefined) {
    context.doubts.add(unknownIn(options) ?? fail(MISUSE));
  }
  return '';
}

export const CONFIG = new Callable(defineFunction('config', ['*', '**'], configure, { raw: true }), (name) =>
  METHODS.get(name),
);
