// A node's config as templates read it: with every key that dbt gives that kind of node, in dbt's order.
import { spend } from '../../jinja/errors';
import { Dict } from '../../jinja/values/collections';
import { fromData } from '../../jinja/values/convert';
import type { Value } from '../../jinja/values/value';
import type { NodeKind } from '../../project/handles';
import { listed, type ConfigValues } from '../config-merge';
import { hookOf } from '../hooks';
import { LazyDict } from './lazy-dict';
import { unsupported } from './unknowns';

/** A mapping with fixed keys, each with its default. */
class Fields {
  readonly defaults: ReadonlyMap<string, unknown>;

  constructor(
    defaults: Record<string, unknown>,
    /** It is None until it is set. */
    readonly isOptional = false,
  ) {
    this.defaults = new Map(Object.entries(defaults));
  }
}

const unset = (keys: string): Record<string, null> => Object.fromEntries(keys.split(' ').map((key) => [key, null]));

const COMMON = {
  enabled: true,
  ...unset('alias schema database'),
  tags: [],
  meta: {},
  ...unset('group static_analysis materialized'),
};

const BUILT = {
  ...COMMON,
  ...unset('incremental_strategy batch_size'),
  lookback: 1,
  begin: null,
  persist_docs: {},
  'post-hook': [],
  'pre-hook': [],
  quoting: {},
  column_types: {},
  ...unset('full_refresh unique_key'),
  on_schema_change: 'ignore',
  on_configuration_change: 'apply',
  grants: {},
  packages: [],
  docs: new Fields({ show: true, node_color: null }),
  contract: new Fields({ enforced: false, alias_types: true }),
  ...unset('event_time concurrent_batches'),
};

/** So `config.get('unique_key', 'id')` gives None, and not the default. */
const CONFIGS: Record<NodeKind, Fields> = {
  analysis: new Fields(BUILT),
  model: new Fields({
    ...BUILT,
    access: 'protected',
    freshness: new Fields({ build_after: new Fields({ ...unset('count period'), updates_on: 'any' }) }, true),
    on_error: null,
    latest_version_pointer: new Fields(unset('enabled alias')),
  }),
  seed: new Fields({ ...BUILT, delimiter: ',', quote_columns: null }),
  snapshot: new Fields({
    ...BUILT,
    ...unset('strategy target_schema target_database updated_at check_cols'),
    snapshot_meta_column_names: new Fields(
      unset('dbt_valid_to dbt_valid_from dbt_scd_id dbt_updated_at dbt_is_deleted'),
    ),
    dbt_valid_to_current: null,
  }),
  test: new Fields({
    ...COMMON,
    severity: 'ERROR',
    ...unset('store_failures store_failures_as sql_header where limit'),
    fail_calc: 'count(*)',
    warn_if: '!= 0',
    error_if: '!= 0',
  }),
  source: new Fields({
    enabled: true,
    event_time: null,
    // dbt also takes these from outside `config`.
    ...Object.fromEntries(
      ['freshness', 'loaded_at_field', 'loaded_at_query'].map((key) => [key, unsupported(`config.${key}`)]),
    ),
    meta: {},
    tags: [],
    static_analysis: null,
  }),
  exposure: new Fields({ enabled: true, tags: [], meta: {} }),
};

const HOOK = new Fields({ sql: null, transaction: true, index: null });

const STEPS_PER_COPY = 32;

/** Containers are copied, since a template may change them. */
export function copied(value: Value): Value {
  spend(STEPS_PER_COPY);
  if (Array.isArray(value)) return value.map(copied);
  return value instanceof Dict ? new Dict(value.entries().map(([key, item]) => [key, copied(item)])) : value;
}

interface Given {
  get(key: string): Value | undefined;
}

function hookDict(written: Value, omitsNone: boolean): Dict {
  const { template, inTransaction } = hookOf('pre', written);
  return filled(
    HOOK,
    new Dict([
      ['sql', template],
      ['transaction', inTransaction],
    ]),
    omitsNone,
  );
}

/** Undefined where the key is absent. Only a fixed key is left out for being None. */
function valueIn({ defaults }: Fields, given: Given, key: string, omitsNone: boolean): Value | undefined {
  const value = given.get(key);
  const fallback = defaults.get(key);
  if (fallback === undefined) return value === undefined ? undefined : copied(value);
  const none = omitsNone ? undefined : null;
  if (fallback instanceof Fields) {
    if (value instanceof Dict) return filled(fallback, value, omitsNone);
    return value ?? (fallback.isOptional ? none : filled(fallback, new Dict(), omitsNone));
  }
  if (key === 'pre-hook' || key === 'post-hook') return listed(value).map((hook) => hookDict(hook, omitsNone));
  return (value === undefined ? fromData(fallback) : copied(value)) ?? none;
}

function filled(fields: Fields, given: Given, omitsNone: boolean, otherKeys: () => string[] = () => []): Dict {
  return new LazyDict(
    () => new Set([...fields.defaults.keys(), ...otherKeys()]),
    (key) => valueIn(fields, given, key, omitsNone),
  );
}

export function configDict(kind: NodeKind, config: ConfigValues, omitsNone: boolean): Dict {
  // We give every node a materialization, and dbt gives these none.
  const isBuilt = kind !== 'source' && kind !== 'exposure';
  return filled(CONFIGS[kind], config, omitsNone, () =>
    [...config.keys()].filter((key) => isBuilt || key !== 'materialized'),
  );
}
