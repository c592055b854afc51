// The `config` object, and a node's config as templates read it.
import { fail, spend } from '../../jinja/errors';
import { Dict } from '../../jinja/values/collections';
import { asString, expectString, fromData } from '../../jinja/values/convert';
import { unknownIn } from '../../jinja/values/inspect';
import { defineFunction } from '../../jinja/values/native';
import type { Call, Value } from '../../jinja/values/value';
import type { ConfigValues } from '../config-merge';
import { Callable } from './callable';
import { contextOf } from './context';
import { LazyDict } from './lazy-dict';

const UNSET = 'alias schema database group incremental_strategy batch_size begin full_refresh unique_key event_time';

/** The keys that every model has. So `config.get('unique_key', 'id')` gives None, and not the default. */
const DEFAULTS = new Map<string, unknown>([
  ...UNSET.split(' ').map((key) => [key, null] as const),
  ...['tags', 'packages', 'pre-hook', 'post-hook'].map((key) => [key, []] as const),
  ...['meta', 'persist_docs', 'quoting', 'column_types', 'grants'].map((key) => [key, {}] as const),
  ['lookback', 1],
  ['on_schema_change', 'ignore'],
  ['on_configuration_change', 'apply'],
  ['docs', { show: true }],
  ['contract', { enforced: false, alias_types: true }],
]);

const STEPS_PER_COPY = 32;

/** Containers are copied, since a template may change them. */
function copied(value: Value): Value {
  spend(STEPS_PER_COPY);
  if (Array.isArray(value)) return value.map(copied);
  return value instanceof Dict ? new Dict(value.entries().map(([key, item]) => [key, copied(item)])) : value;
}

function configValue(config: ConfigValues, key: string): Value | undefined {
  const value = config.get(key);
  return value !== undefined ? copied(value) : DEFAULTS.has(key) ? fromData(DEFAULTS.get(key)) : undefined;
}

export const configDict = (config: ConfigValues, omitsNone: boolean): Dict =>
  new LazyDict(
    () => new Set([...config.keys(), ...DEFAULTS.keys()]),
    (key) => (omitsNone ? (configValue(config, key) ?? undefined) : configValue(config, key)),
  );

function metaValue(config: ConfigValues, key: string): Value | undefined {
  const meta = configValue(config, 'meta');
  return meta instanceof Dict ? meta.get(key) : undefined;
}

/** While dbt parses, every key reads as an empty string. */
function reader(name: string, lookUp: typeof configValue, isRequired: boolean): [string, Value] {
  function read([written = null, fallback = null]: readonly (Value | undefined)[], call: Call): Value {
    const { runtime } = contextOf(call);
    if (!runtime) return '';
    const unknown = unknownIn(written);
    if (unknown) return unknown;
    const key = expectString(written, 'a config key');
    const value = lookUp(runtime.config, key.replace(/^(pre|post)_hook$/, '$1-hook'));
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
  reader('get', configValue, false),
  reader('require', configValue, true),
  reader('meta_get', metaValue, false),
  reader('meta_require', metaValue, true),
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
