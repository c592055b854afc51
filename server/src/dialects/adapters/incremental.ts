// Read from each adapter's incremental materialization, its strategy macros and `valid_incremental_strategies`, in the
// release that `Adapter.reference` names.
import type { Adapter, AdapterName } from './adapter';
import type { IncrementalFacts, LoadMethod, PredicateUse, Strategy } from './incremental-facts';

const append: Strategy = { load: 'append' };
const merge: Strategy = { load: 'merge', withoutKey: 'append' };
const keyedMerge: Strategy = { load: 'merge', withoutKey: 'fails' };
const deleteInsert: Strategy = { load: 'delete+insert', withoutKey: 'append' };
const microbatch: Strategy = { load: 'replace-period' };
const overwrite = (withoutPartitioning: LoadMethod | 'fails'): Strategy => ({
  load: 'replace-partitions',
  withoutPartitioning,
});
const USUAL = { append, merge, 'delete+insert': deleteInsert, microbatch };
const DELTA = ['delta'];
/** Databricks's `INSERT … BY NAME`: https://docs.databricks.com/aws/en/sql/language-manual/sql-ref-syntax-dml-insert-into */
const BY_NAME: readonly LoadMethod[] = ['replace-table', 'replace-where', 'replace-period'];

const ON_STORED: PredicateUse = { rows: 'stored' };
const LIST_ONLY: PredicateUse = { rows: 'stored', asText: 'refused' };
const LOOPED_OVER: PredicateUse = { rows: 'stored', asText: 'split' };
const LIST_OR_TEXT: PredicateUse = { rows: 'stored', asText: 'accepted' };

const define = (
  defaultStrategy: string,
  strategies: Record<string, Strategy>,
  facts: Partial<IncrementalFacts> = {},
): IncrementalFacts => ({
  strategies: new Map(Object.entries(strategies)),
  defaultStrategy,
  customStrategies: true,
  partitionKeys: [],
  predicates: { merge: LIST_ONLY, 'delete+insert': LOOPED_OVER, 'replace-period': LIST_ONLY },
  restrictions: ['both-column-lists'],
  checkedWithoutKey: ['merge'],
  nullKeysMatch: 'never',
  ...facts,
});

const KEYLESS_APPEND = { defaultWithoutKey: 'append' };
const PARTITION_BY = { partitionKeys: ['partition_by'] };
const CLOSED = { customStrategies: false };
const BY_FLAG = { nullKeysMatch: 'by-flag' } as const;

const NAME_FIRST = { earlyFaults: ['no-such-strategy'] } as const;
const UNRESTRICTED = { predicates: {}, restrictions: [] };
const BIGQUERY_EARLY = ['no-such-strategy', 'partition-shape', 'copies-in-merge', 'batch-granularity'] as const;

const FACTS: Record<AdapterName, IncrementalFacts> = {
  postgres: define(
    'delete+insert',
    { ...USUAL, microbatch: keyedMerge },
    { ...KEYLESS_APPEND, ...BY_FLAG, ...NAME_FIRST },
  ),
  redshift: define('delete+insert', USUAL, {
    ...KEYLESS_APPEND,
    ...NAME_FIRST,
    predicates: { merge: LIST_ONLY, 'delete+insert': LIST_ONLY, 'replace-period': LOOPED_OVER },
    checkedWithoutKey: ['merge', 'delete+insert'],
  }),
  duckdb: define(
    'delete+insert',
    { ...USUAL, microbatch: { ...microbatch, withKey: 'fails' } },
    {
      toleratesRemovedColumn: ['merge'],
      predicates: { merge: LIST_OR_TEXT, 'delete+insert': LOOPED_OVER, 'replace-period': LIST_OR_TEXT },
      merge: {
        updateCondition: 'merge_update_condition',
        insertCondition: 'merge_insert_condition',
        unfollowed: ['merge_clauses', 'merge_on_using_columns', 'merge_update_set_expressions'],
      },
      ...NAME_FIRST,
    },
  ),
  netezza: define(
    'delete+insert',
    { merge, 'delete+insert': deleteInsert },
    {
      predicates: { merge: ON_STORED, 'delete+insert': ON_STORED },
      restrictions: [],
    },
  ),
  snowflake: define(
    'merge',
    { ...USUAL, insert_overwrite: { load: 'replace-table' } },
    {
      ...BY_FLAG,
      positionalLoads: ['replace-table'],
      namesColumnsWith: 'overwrite_columns',
      restrictions: ['staged-in-view', 'both-column-lists'],
      checkedWithoutKey: [],
      earlyFaults: ['staged-in-view'],
    },
  ),
  bigquery: define(
    'merge',
    {
      merge,
      insert_overwrite: overwrite('fails'),
      microbatch: { ...overwrite('fails'), earlyFaults: [...BIGQUERY_EARLY, 'needs-partitioning'] },
    },
    {
      ...CLOSED,
      ...PARTITION_BY,
      ...BY_FLAG,
      listedPartitionsKey: 'partitions',
      maxPartitionVariable: '_dbt_max_partition',
      restrictions: ['partition-shape', 'batch-granularity', 'copies-in-merge', 'both-column-lists'],
      earlyFaults: BIGQUERY_EARLY,
    },
  ),
  oracle: define(
    'merge',
    { ...USUAL, 'delete+insert': { ...deleteInsert, withoutKey: 'replace-where' } },
    {
      partitionKeys: ['partition_config'],
      predicates: { merge: LIST_ONLY, 'delete+insert': LIST_ONLY, 'replace-where': LOOPED_OVER },
      checkedWithoutKey: [],
    },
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
      insert_overwrite: { ...overwrite('replace-table'), partitionsFlag: 'use_replace_on_for_insert_overwrite' },
      replace_where: { load: 'replace-where', formats: DELTA },
      microbatch: { ...microbatch, formats: DELTA },
    },
    {
      partitionKeys: ['partition_by', 'liquid_clustered_by'],
      format: { key: 'file_format', default: 'delta' },
      nullKeysMatch: 'always',
      predicates: {
        merge: LIST_ONLY,
        'delete+insert': { rows: 'new', asText: 'accepted', ignoresOldName: true },
        'replace-where': { rows: 'checked', asText: 'accepted' },
        'replace-period': { rows: 'checked', asText: 'refused' },
      },
      merge: {
        updateCondition: 'matched_condition',
        insertCondition: 'not_matched_condition',
        skipUpdate: 'skip_matched_step',
        skipInsert: 'skip_not_matched_step',
        unmatchedAction: 'not_matched_by_source_action',
        unmatchedCondition: 'not_matched_by_source_condition',
      },
      earlyFaults: ['needs-format', 'needs-key'],
      toleratesRemovedColumn: ['append', 'replace-partitions', ...BY_NAME],
      rejectsAddedColumn: BY_NAME,
      selectsStoredColumns: ['delete+insert'],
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
    {
      ...CLOSED,
      partitionKeys: ['partitioned_by'],
      format: { key: 'table_type', default: 'hive' },
      predicates: { merge: { ...LIST_ONLY, ignoresOldName: true } },
      merge: {
        updateCondition: 'update_condition',
        insertCondition: 'insert_condition',
        deleteCondition: 'delete_condition',
      },
    },
  ),
  vertica: define(
    'append',
    {
      ...USUAL,
      merge: { load: 'merge', withoutKey: 'merge-whole-rows' },
      'delete+insert': { load: 'delete+insert', withoutKey: 'fails' },
      insert_overwrite: overwrite('replace-table'),
    },
    { ...CLOSED, ...UNRESTRICTED, partitionKeys: ['partition_by_string'], listedPartitionsKey: 'partitions' },
  ),
  impala: define(
    'append',
    {
      append: { ...append, withKey: 'fails' },
      insert_overwrite: { ...overwrite('append'), withKey: 'fails' },
      microbatch: { ...overwrite('fails'), withKey: 'fails' },
    },
    { ...CLOSED, ...UNRESTRICTED, ...PARTITION_BY },
  ),
  hive: define(
    'append',
    { append, merge, insert_overwrite: overwrite('fails'), microbatch: overwrite('fails') },
    { ...CLOSED, ...UNRESTRICTED, ...PARTITION_BY },
  ),
  mysql: define(
    'delete+insert',
    { append, 'delete+insert': deleteInsert },
    { ...CLOSED, ...UNRESTRICTED, ...KEYLESS_APPEND, readsOnlyKey: true },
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
      predicates: {
        'delete+insert': LOOPED_OVER,
        'copy-and-swap': { rows: 'forbidden' },
        'replace-partitions': { rows: 'forbidden' },
      },
      positionalLoads: ['append'],
      namesColumnsWith: 'contract',
    },
  ),
};

export const incrementalFactsOf = (adapter: Adapter): IncrementalFacts => FACTS[adapter.name];

/** dbt refuses one of these on an adapter that does not list it, even where a project defines its macro. */
export const DBT_STRATEGIES: readonly string[] = ['append', 'delete+insert', 'merge', 'insert_overwrite'];
