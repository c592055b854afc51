// The names that every dbt template has, in YAML files and in SQL alike.
import { createHash } from 'node:crypto';
import { once, query } from '../../base/query';
import { Unknown } from '../../base/unknown';
import { LimitError, TemplateError } from '../../jinja/errors';
import { RETURN } from '../../jinja/evaluate/call';
import { datetimeModule, utcDateTime } from '../../jinja/modules/datetime';
import { ITERTOOLS_MODULE } from '../../jinja/modules/itertools';
import { PYTZ_MODULE } from '../../jinja/modules/pytz';
import { RE_MODULE } from '../../jinja/modules/re';
import { Dict, PySet } from '../../jinja/values/collections';
import { expectString } from '../../jinja/values/convert';
import { itemsOf } from '../../jinja/values/inspect';
import { withMarks } from '../../jinja/values/marks';
import { defineFunction } from '../../jinja/values/native';
import { Tuple, type Call, type NativeObject, type Value } from '../../jinja/values/value';
import type { Workspace } from '../workspace';
import { FROM_JSON, FROM_YAML, TO_JSON, TO_YAML } from './serialization';

/** The release of dbt whose behaviour we follow. */
const DBT_VERSION = '1.12.8';

const SECRET_PREFIX = 'DBT_ENV_SECRET';

function environmentVariable(workspace: Workspace, name: string, fallback: Value | undefined, call: Call): Value {
  const unknown = (cause: 'secret' | 'environment', reason: string): Unknown =>
    new Unknown(cause, `env_var ${name}`, reason, call.location);
  if (name.startsWith(SECRET_PREFIX)) return unknown('secret', `${name} is a secret, so it is never read.`);
  const { variables } = workspace.environment.get();
  if (!variables) return unknown('environment', `${name} is not read, because the workspace is not trusted.`);
  const value = variables.get(name) ?? fallback ?? null;
  if (value === null) return unknown('environment', `The environment variable ${name} is not set.`);
  return withMarks(value, [{ kind: 'env', name }]);
}

function orDefault(work: () => Value, fallback: Value = null): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateError && !(error instanceof LimitError)) return fallback;
    throw error;
  }
}

function zipped(iterables: readonly Value[]): Value {
  const [first = [], ...others] = iterables.map((iterable) => itemsOf(iterable));
  const length = Math.min(first.length, ...others.map((items) => items.length));
  return first.slice(0, length).map((item, index) => new Tuple([item, ...others.map((items) => items[index] ?? null)]));
}

function missingValues(wanted: Value, present: Value): Value {
  if (!(wanted instanceof Dict && present instanceof Dict)) return new Dict();
  const fold = (value: Value): string => expectString(value, 'a grant').toLowerCase();
  const held = new Map(present.entries().map(([key, values]) => [fold(key), new Set(itemsOf(values).map(fold))]));
  const missing = wanted.entries().map(([key, values]) => {
    return [key, itemsOf(values).filter((value) => !held.get(fold(key))?.has(fold(value)))] as const;
  });
  return new Dict(missing.filter(([key, values]) => values.length > 0 || !held.has(fold(key))));
}

const SILENT = defineFunction('log', ['*', '**'], () => '', { raw: true });

const CONSTANTS = new Map<string, Value>([
  ['dbt_version', DBT_VERSION],
  ['return', RETURN],
  ['log', SILENT],
  ['print', SILENT],
  ['thread_id', new Unknown('environment', 'thread_id', 'Only a run knows which thread builds a node.')],
  ['fromjson', FROM_JSON],
  ['tojson', TO_JSON],
  ['fromyaml', FROM_YAML],
  ['toyaml', TO_YAML],
  [
    'set',
    defineFunction('set', ['value', 'default?'], ([value = null, fallback]) =>
      orDefault(() => new PySet(itemsOf(value)), fallback),
    ),
  ],
  ['set_strict', defineFunction('set_strict', ['value'], ([value = null]) => new PySet(itemsOf(value)))],
  [
    'zip',
    defineFunction('zip', ['*', '**'], (_, call) => orDefault(() => zipped(call.args), call.keywords.get('default'))),
  ],
  ['zip_strict', defineFunction('zip_strict', ['*'], (_, call) => zipped(call.args))],
  [
    'diff_of_two_dicts',
    defineFunction('diff_of_two_dicts', ['dict_a', 'dict_b'], ([a = null, b = null]) => missingValues(a, b)),
  ],
  [
    'local_md5',
    defineFunction('local_md5', ['value'], ([value = null]) =>
      createHash('md5').update(expectString(value, 'the value')).digest('hex'),
    ),
  ],
]);

const nowOf = query((workspace: Workspace) => workspace.environment.get().now);

const envVarOf = once((workspace: Workspace) =>
  defineFunction(
    'env_var',
    ['var', 'default?'],
    ([name = null, fallback], call) =>
      name instanceof Unknown ? name : environmentVariable(workspace, expectString(name, 'the name'), fallback, call),
    { raw: true },
  ),
);

const datetimeOf = once((workspace: Workspace) => datetimeModule(() => nowOf(workspace)));

/** The clock and the environment are read only where a template asks for them. */
export function baseGlobal(workspace: Workspace, name: string): Value | undefined {
  switch (name) {
    case 'env_var':
      return envVarOf(workspace);
    case 'run_started_at':
      return withMarks(utcDateTime(nowOf(workspace)), [{ kind: 'clock', name }]);
    case 'invocation_id':
      return withMarks(workspace.environment.get().invocationId, [{ kind: 'random', name }]);
    case 'modules':
      return new Dict([
        ['pytz', PYTZ_MODULE],
        ['datetime', datetimeOf(workspace)],
        ['re', RE_MODULE],
        ['itertools', ITERTOOLS_MODULE],
      ]);
    default:
      return CONSTANTS.get(name);
  }
}

/** Outside YAML, dbt's conversion filters change nothing. */
export const TEXT_FILTERS: ReadonlyMap<string, NativeObject> = new Map([
  ...['as_text', 'as_bool', 'as_native', 'as_number'].map(
    (name) => [name, defineFunction(name, ['value'], ([value = null]) => value, { raw: true })] as const,
  ),
  ['is_list', defineFunction('is_list', ['value'], ([value]) => Array.isArray(value))],
]);
