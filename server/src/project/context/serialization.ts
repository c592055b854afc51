// fromjson, tojson, fromyaml and toyaml.
import { dump, DUMP_SCHEMA, realMapTag } from 'js-yaml';
import type { Location } from '../../base/source-file';
import { holdsPlaceholder, Unknown } from '../../base/unknown';
import { dumpJson, loadJson } from '../../jinja/modules/json';
import { expectString, toData } from '../../jinja/values/convert';
import { truth, unknownIn } from '../../jinja/values/inspect';
import { defineFunction, type Bound } from '../../jinja/values/native';
import { repr } from '../../jinja/values/print';
import { bare, isStr, type Str } from '../../jinja/values/text';
import type { Call, Value } from '../../jinja/values/value';
import { parseYamlString } from '../yaml/parse';
import type { Yaml, YamlScalar } from '../yaml/tree';
import { valueOfYaml } from '../yaml/values';

/** Reads YAML that a template holds as a string. Each value lies where it was written, or else at `call`. */
export function parseYamlText(text: Str, call: Location): Yaml | undefined {
  const { root, error } = parseYamlString({ path: call.file.path, text: bare(text) });
  if (error || typeof text === 'string') return error ? undefined : root && relocated(root, () => call, undefined);
  return root && relocated(root, (yaml) => text.locate(yaml) ?? call, text.unknown);
}

function relocated(root: Yaml, place: (yaml: Yaml) => Location, unknown: Unknown | undefined): Yaml {
  const scalar = (yaml: YamlScalar): YamlScalar => ({
    ...yaml,
    ...place(yaml),
    value: unknown && typeof yaml.value === 'string' && holdsPlaceholder(yaml.value) ? unknown : yaml.value,
  });
  function visit(yaml: Yaml): Yaml {
    if (yaml.kind === 'scalar') return scalar(yaml);
    if (yaml.kind === 'list') return { kind: 'list', items: yaml.items.map(visit), ...place(yaml) };
    const entries = [...yaml.entries].map(
      ([name, { key, value }]) => [name, { key: { ...key, ...place(key) }, value: visit(value) }] as const,
    );
    return { kind: 'map', entries: new Map(entries), ...place(yaml) };
  }
  return visit(root);
}

/** dbt's fromyaml hides the error, and the template fails far from the line that is wrong. */
function noteFailure(text: Str, call: Call): void {
  const { error } = parseYamlString({ path: call.location.file.path, text: bare(text) });
  if (!error) return;
  call.render.quietFailure = {
    message: `This YAML does not parse (${error.message}), so fromyaml gives None.`,
    location: (typeof text === 'string' ? undefined : text.locate(error.location)) ?? call.location,
  };
}

export const FROM_YAML = defineFunction(
  'fromyaml',
  ['value', 'default?'],
  ([text = null, fallback = null], call) => {
    const yaml = isStr(text) ? parseYamlText(text, call.location) : undefined;
    if (!yaml && fallback === null && isStr(text) && !unknownIn(text)) noteFailure(text, call);
    return yaml && yaml.kind !== 'scalar'
      ? valueOfYaml(yaml)
      : (unknownIn(text) ?? (yaml ? valueOfYaml(yaml) : fallback));
  },
  { raw: true },
);

/** PyYAML folds long lines, escapes what is not ASCII, and quotes text of several lines, each in its own way. */
const WRITTEN_OTHERWISE = /^.{81}|[^\n -~]|[|>][-+]?$/m;

function toYaml([value = null, , sortKeys = false]: Bound, call: Call): Value {
  const options = { schema: DUMP_SCHEMA.withTags(realMapTag), seqNoIndent: true, sortKeys: truth(sortKeys) === true };
  const unknown = unknownIn(value);
  if (unknown) return unknown;
  const data = toData(value);
  const yaml = dump(data, options);
  const isExact =
    (Array.isArray(data) || data instanceof Map) && !WRITTEN_OTHERWISE.test(yaml) && !/\d\.0\b/.test(repr(value));
  return isExact
    ? yaml
    : new Unknown('unsupported', 'toyaml', 'Refresh Lens cannot write this value as PyYAML does.', call.location);
}

export const TO_YAML = defineFunction('toyaml', ['value', 'default?', 'sort_keys?'], toYaml);

export const FROM_JSON = defineFunction('fromjson', ['string', 'default?'], ([text = null, fallback]) => {
  const value = loadJson(expectString(text, 'the JSON object'));
  return value === undefined ? (fallback ?? null) : value;
});

export const TO_JSON = defineFunction(
  'tojson',
  ['value', 'default?', 'sort_keys?'],
  ([value = null, , sortKeys = false]) => dumpJson(value, { sortKeys: truth(sortKeys) === true }),
);
