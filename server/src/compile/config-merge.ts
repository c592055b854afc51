// How a stronger setting of a config key combines with a weaker one.
import type { Adapter } from '../dialects/adapters/adapter';
import { Dict } from '../jinja/values/collections';
import { asString } from '../jinja/values/convert';
import { Tuple, type Value } from '../jinja/values/value';
import type { ConfigLayer } from '../project/config-layers';
import type { Node } from '../project/handles';
import { valueOfYaml } from '../project/yaml/values';

export type ConfigValues = ReadonlyMap<string, Value>;

const APPENDED = new Set(['tags', 'packages', 'pre-hook', 'post-hook']);
const UPDATED = new Set(['meta', 'quoting', 'column_types', 'docs', 'contract', 'latest_version_pointer']);

const SPELLINGS = new Map([
  ['pre_hook', 'pre-hook'],
  ['post_hook', 'post-hook'],
  ['target_project', 'target_database'],
  ['target_dataset', 'target_schema'],
]);

/** The one name of a key that has several, such as BigQuery's `dataset` for `schema`. */
export function canonicalKey(key: string, adapter: Adapter | undefined): string {
  if (adapter?.databaseKeys.includes(key)) return 'database';
  return adapter?.schemaKeys.includes(key) ? 'schema' : (SPELLINGS.get(key) ?? key);
}

export const listed = (value: Value = null): readonly Value[] =>
  Array.isArray(value) ? value : value instanceof Tuple ? value.items : value === null ? [] : [value];

/** A privilege written with `+` adds to the weaker grant, and any other replaces it. */
function mergeGrants(weaker: Dict, stronger: Dict): Dict {
  const grants = new Dict(weaker.entries());
  for (const [key, grantees] of stronger.entries()) {
    const written = asString(key) ?? '';
    const privilege = written.replace(/^\+/, '');
    grants.set(privilege, [...(privilege === written ? [] : listed(grants.get(privilege))), ...listed(grantees)]);
  }
  return grants;
}

function merged(key: string, weaker: Value | undefined, stronger: Value): Value {
  if (APPENDED.has(key)) return [...listed(weaker), ...listed(stronger)];
  if (!(stronger instanceof Dict)) return stronger;
  const base = weaker instanceof Dict ? weaker : new Dict();
  if (key === 'grants') return mergeGrants(base, stronger);
  return UPDATED.has(key) ? new Dict([...base.entries(), ...stronger.entries()]) : stronger;
}

function defaultMaterialization({ kind, language }: Node): string {
  if (kind === 'seed' || kind === 'snapshot' || kind === 'test') return kind;
  return language === 'python' ? 'table' : 'view';
}

/** Builds a node's config from its weakest setting to its strongest. */
export class ConfigBuilder {
  readonly values = new Map<string, Value>();

  constructor(
    node: Node,
    private readonly adapter: Adapter | undefined,
  ) {
    this.values.set('enabled', true).set('materialized', defaultMaterialization(node));
    if (node.kind === 'test') this.values.set('schema', 'dbt_test__audit');
  }

  set(written: string, value: Value): void {
    const key = canonicalKey(written, this.adapter);
    this.values.set(key, merged(key, this.values.get(key), value));
  }

  apply(layers: readonly ConfigLayer[]): this {
    for (const layer of layers) for (const [key, { value }] of layer.values) this.set(key, valueOfYaml(value));
    return this;
  }
}
