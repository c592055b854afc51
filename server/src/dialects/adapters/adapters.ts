// Read from each adapter's Relation class (policies, quote character), Credentials class (aliases) and plugin
// (dependencies), in the release that `reference` names.
import type { Adapter, AdapterName, PartPolicy } from './adapter';

const ALL: PartPolicy = { database: true, schema: true, identifier: true };
const NONE: PartPolicy = { database: false, schema: false, identifier: false };
const NO_DATABASE: PartPolicy = { ...ALL, database: false };
const BACKTICKS = { quoteCharacter: '`', columnQuote: '`' };
const DBNAME = { databaseKeys: ['database', 'dbname'] };
const CATALOG = { databaseKeys: ['database', 'catalog'] };
const SCHEMAS_ONLY = { include: NO_DATABASE, databaseKeys: [] };

const define = (name: AdapterName, reference: string, facts: Partial<Adapter> = {}): Adapter => ({
  name,
  reference,
  dialect: name,
  parents: [],
  quoteCharacter: '"',
  columnQuote: '"',
  quoting: ALL,
  include: ALL,
  databaseKeys: ['database'],
  schemaKeys: ['schema'],
  ...facts,
});

export const ADAPTERS: readonly Adapter[] = [
  define('postgres', 'dbt-postgres 1.11.0', DBNAME),
  define('redshift', 'dbt-redshift 1.11.2', { ...DBNAME, parents: ['postgres'] }),
  define('duckdb', 'dbt-duckdb 1.12.0', {
    defaultSchema: 'main',
    databaseIsFile: true,
    sourceLocationKey: 'external_location',
  }),
  define('snowflake', 'dbt-snowflake 1.12.4', { quoting: NONE }),
  define('bigquery', 'dbt-bigquery 1.12.1', {
    ...BACKTICKS,
    databaseKeys: ['database', 'project'],
    schemaKeys: ['schema', 'dataset'],
  }),
  define('spark', 'dbt-spark 1.11.0rc1', { ...BACKTICKS, ...SCHEMAS_ONLY, quoting: NONE }),
  define('databricks', 'dbt-databricks 1.12.8', {
    ...BACKTICKS,
    ...CATALOG,
    parents: ['spark'],
    catalogIsDatabase: true,
  }),
  define('trino', 'dbt-trino 1.11.0', CATALOG),
  define('athena', 'dbt-athena 1.11.0rc1', CATALOG),
  define('clickhouse', 'dbt-clickhouse 1.10.1', { defaultSchema: 'default', ...SCHEMAS_ONLY, quoteCharacter: '`' }),
  define('sqlserver', 'dbt-sqlserver 1.12.1'),
  define('oracle', 'dbt-oracle 1.12.0', { ...DBNAME, quoting: NONE, include: NO_DATABASE }),
  define('netezza', 'dbt-ibm-netezza 1.0.8', DBNAME),
  define('vertica', 'dbt-vertica 1.12.0'),
  define('impala', 'dbt-impala 1.11.0', {
    ...SCHEMAS_ONLY,
    quoteCharacter: '`',
    columnQuote: '',
    quoting: NONE,
  }),
  define('hive', 'dbt-hive 1.11.0', { ...BACKTICKS, ...SCHEMAS_ONLY, quoting: NONE }),
  define('mysql', 'dbt-mysql 1.7.0', { ...BACKTICKS, ...SCHEMAS_ONLY, quoting: NO_DATABASE }),
];

const BY_NAME = new Map<string | undefined, Adapter>(ADAPTERS.map((adapter) => [adapter.name, adapter]));

/** Of these adapters we know only what they descend from: dbt-fabric 1.12.0, dbt-glue 1.12.4 and dbt-synapse 1.8.5. */
const OTHER_PARENTS = new Map<string | undefined, readonly string[]>([
  ['fabric', []],
  ['glue', ['spark']],
  ['synapse', ['fabric']],
]);

/** The prefixes that `adapter.dispatch` tries after the profile's `type`. Undefined where they are not known. */
export const parentsOfAdapter = (type: string | undefined): readonly string[] | undefined =>
  BY_NAME.get(type)?.parents ?? OTHER_PARENTS.get(type);

/** By the profile's `type`. Undefined for an adapter whose ways we do not know. */
export const adapterNamed = (type: string | undefined): Adapter | undefined => BY_NAME.get(type);
