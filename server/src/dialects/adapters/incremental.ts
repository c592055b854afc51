// Read from each adapter's incremental materialization, its strategy macros and `valid_incremental_strategies`, in the
// release that `Adapter.reference` names.
import type { Adapter, AdapterName } from './adapter';

/** What an incremental run does with the new rows, whatever the adapter calls it. */
export type Load =
  | 'append'
  | 'merge'
  /** A merge that matches on every column. */
  | 'merge-whole-rows'
  | 'delete+insert'
  /** Copies the rows whose key is not in the batch, and the batch, to a new table that takes the old one's place. */
  | 'copy-and-swap'
  | 'replace-partitions'
  | 'replace-table'
  /** Replaces the rows that the predicates select. */
  | 'replace-where'
  /** Replaces the rows of one microbatch's period. */
  | 'replace-period';

export interface Strategy {
  readonly load: Load;
  /** These three say what happens in place of `load`. */
  readonly withoutKey?: Load | 'fails';
  readonly withKey?: 'fails';
  readonly withoutPartitioning?: Load | 'fails';
  /** The table formats on which it runs, where not all. */
  readonly formats?: readonly string[];
  /** Its meaning on one table format, where that differs. */
  readonly onFormat?: { readonly format: string; readonly strategy: Strategy };
}

export interface IncrementalFacts {
  readonly strategies: ReadonlyMap<string, Strategy>;
  readonly defaultStrategy: string;
  /** Where the default with no `unique_key` is another strategy. */
  readonly defaultWithoutKey?: string;
  /** A switch in the profile that changes the default. */
  readonly profileDefault?: { readonly field: string; readonly strategy: string };
  /** It reads neither `incremental_strategy` nor `on_schema_change`. */
  readonly readsOnlyKey?: boolean;
  /** A config that makes any strategy append. */
  readonly appendSwitch?: string;
  /** Whether a macro `get_incremental_<name>_sql` adds a strategy. */
  readonly customStrategies: boolean;
  /** Empty where the adapter does not partition. */
  readonly partitionKeys: readonly string[];
  readonly format?: { readonly key: string; readonly default: string };
  /** `by-flag`: in a merge on a key given as one string, under `enable_truthy_nulls_equals_macro`. */
  readonly nullKeysMatch: 'always' | 'by-flag' | 'never';
  /** The loads that insert the select's columns by position. */
  readonly positionalLoads?: readonly Load[];
  /** A config that makes a positional load name its columns. `contract` counts when it is enforced. */
  readonly namesColumnsWith?: string;
  /** The loads that go on, with NULL, when the select has lost a column. */
  readonly toleratesRemovedColumn?: readonly Load[];
  /** A config with which a merge adds new columns to the table. */
  readonly schemaEvolutionKey?: string;
  /** A config, true unless set, that gives the adapter's tables columnar storage on a row store. */
  readonly columnstoreKey?: string;
}

const append: Strategy = { load: 'append' };
const merge: Strategy = { load: 'merge', withoutKey: 'append' };
const keyedMerge: Strategy = { load: 'merge', withoutKey: 'fails' };
const deleteInsert: Strategy = { load: 'delete+insert', withoutKey: 'append' };
const microbatch: Strategy = { load: 'replace-period' };
const overwrite = (withoutPartitioning: Load | 'fails'): Strategy => ({
  load: 'replace-partitions',
  withoutPartitioning,
});
const USUAL = { append, merge, 'delete+insert': deleteInsert, microbatch };
const DELTA = ['delta'];

const define = (
  defaultStrategy: string,
  strategies: Record<string, Strategy>,
  facts: Partial<IncrementalFacts> = {},
): IncrementalFacts => ({
  strategies: new Map(Object.entries(strategies)),
  defaultStrategy,
  customStrategies: true,
  partitionKeys: [],
  nullKeysMatch: 'never',
  ...facts,
});

const KEYLESS_APPEND = { defaultWithoutKey: 'append' };
const PARTITION_BY = { partitionKeys: ['partition_by'] };
const CLOSED = { customStrategies: false };
const BY_FLAG = { nullKeysMatch: 'by-flag' } as const;

const FACTS: Record<AdapterName, IncrementalFacts> = {
  postgres: define('delete+insert', { ...USUAL, microbatch: keyedMerge }, { ...KEYLESS_APPEND, ...BY_FLAG }),
  redshift: define('delete+insert', USUAL, KEYLESS_APPEND),
  duckdb: define(
    'delete+insert',
    { ...USUAL, microbatch: { ...microbatch, withKey: 'fails' } },
    { toleratesRemovedColumn: ['merge'] },
  ),
  netezza: define('delete+insert', { merge, 'delete+insert': deleteInsert }),
  snowflake: define(
    'merge',
    { ...USUAL, insert_overwrite: { load: 'replace-table' } },
    { ...BY_FLAG, positionalLoads: ['replace-table'], namesColumnsWith: 'overwrite_columns' },
  ),
  bigquery: define(
    'merge',
    { merge, insert_overwrite: overwrite('fails'), microbatch: overwrite('fails') },
    { ...CLOSED, ...PARTITION_BY, ...BY_FLAG },
  ),
  oracle: define(
    'merge',
    { ...USUAL, 'delete+insert': { ...deleteInsert, withoutKey: 'replace-where' } },
    { partitionKeys: ['partition_config'] },
  ),
  sqlserver: define('merge', USUAL, { ...KEYLESS_APPEND, ...BY_FLAG, columnstoreKey: 'as_columnstore' }),
  trino: define('append', USUAL),
  spark: define(
    'append',
    {
      append,
      merge: { ...merge, formats: ['delta', 'iceberg', 'hudi'] },
      insert_overwrite: overwrite('replace-table'),
      microbatch: overwrite('fails'),
    },
    { ...CLOSED, ...PARTITION_BY, format: { key: 'file_format', default: 'parquet' } },
  ),
  databricks: define(
    'merge',
    {
      append,
      merge: { ...merge, formats: ['delta', 'hudi'] },
      'delete+insert': { load: 'delete+insert', withoutKey: 'fails', formats: DELTA },
      insert_overwrite: overwrite('replace-table'),
      replace_where: { load: 'replace-where', formats: DELTA },
      microbatch: { ...microbatch, formats: DELTA },
    },
    {
      partitionKeys: ['partition_by', 'liquid_clustered_by'],
      format: { key: 'file_format', default: 'delta' },
      nullKeysMatch: 'always',
      toleratesRemovedColumn: ['append', 'replace-partitions'],
      schemaEvolutionKey: 'merge_with_schema_evolution',
    },
  ),
  athena: define(
    'insert_overwrite',
    {
      append,
      merge: { ...keyedMerge, formats: ['iceberg'] },
      insert_overwrite: { ...overwrite('append'), formats: ['hive'] },
      microbatch: { ...overwrite('fails'), onFormat: { format: 'iceberg', strategy: keyedMerge } },
    },
    { ...CLOSED, partitionKeys: ['partitioned_by'], format: { key: 'table_type', default: 'hive' } },
  ),
  vertica: define(
    'append',
    {
      ...USUAL,
      merge: { load: 'merge', withoutKey: 'merge-whole-rows' },
      'delete+insert': { load: 'delete+insert', withoutKey: 'fails' },
      insert_overwrite: overwrite('replace-table'),
    },
    { ...CLOSED, partitionKeys: ['partition_by_string'] },
  ),
  impala: define(
    'append',
    {
      append: { ...append, withKey: 'fails' },
      insert_overwrite: { ...overwrite('append'), withKey: 'fails' },
      microbatch: { ...overwrite('fails'), withKey: 'fails' },
    },
    { ...CLOSED, ...PARTITION_BY },
  ),
  hive: define(
    'append',
    { append, merge, insert_overwrite: overwrite('fails'), microbatch: overwrite('fails') },
    { ...CLOSED, ...PARTITION_BY },
  ),
  mysql: define(
    'delete+insert',
    { append, 'delete+insert': deleteInsert },
    { ...CLOSED, ...KEYLESS_APPEND, readsOnlyKey: true },
  ),
  clickhouse: define(
    'legacy',
    {
      append,
      legacy: { load: 'copy-and-swap', withoutKey: 'append' },
      'delete+insert': deleteInsert,
      delete_insert: deleteInsert,
      microbatch: deleteInsert,
      insert_overwrite: { ...overwrite('fails'), withKey: 'fails' },
    },
    {
      ...CLOSED,
      ...PARTITION_BY,
      ...KEYLESS_APPEND,
      profileDefault: { field: 'use_lw_deletes', strategy: 'delete+insert' },
      appendSwitch: 'inserts_only',
      positionalLoads: ['append'],
      namesColumnsWith: 'contract',
    },
  ),
};

export const incrementalFactsOf = (adapter: Adapter): IncrementalFacts => FACTS[adapter.name];

/** dbt refuses one of these on an adapter that does not list it, even where a project defines its macro. */
export const DBT_STRATEGIES: readonly string[] = ['append', 'delete+insert', 'merge', 'insert_overwrite'];
