// Read from each adapter's Relation class (policies, quote character), Credentials class (aliases) and plugin
// (dependencies), in the release that `reference` names.
import type { DialectName } from '../dialect';
import type { Adapter, AdapterName, PartPolicy } from './adapter';

const ALL: PartPolicy = { database: true, schema: true, identifier: true };
const NONE: PartPolicy = { database: false, schema: false, identifier: false };
const NO_DATABASE: PartPolicy = { ...ALL, database: false };
const BACKTICKS = { quoteCharacter: '`', columnQuote: '`' };
const DBNAME = { databaseKeys: ['database', 'dbname'] };
const CATALOG = { databaseKeys: ['database', 'catalog'] };
const SCHEMAS_ONLY = { include: NO_DATABASE, databaseKeys: [] };

const define = (name: AdapterName, reference: string, dialect: DialectName, facts: Partial<Adapter> = {}): Adapter => ({
  name,
  reference,
  dialect,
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
  define('postgres', 'dbt-postgres 1.11.0', 'postgres', DBNAME),
  define('redshift', 'dbt-redshift 1.11.0rc5', 'redshift', { ...DBNAME, parents: ['postgres'] }),
  define('duckdb', 'dbt-duckdb 1.12.0', 'duckdb'),
  define('snowflake', 'dbt-snowflake 1.12.0rc1', 'snowflake', { quoting: NONE }),
  define('bigquery', 'dbt-bigquery 1.12.0rc1', 'bigquery', {
    ...BACKTICKS,
    databaseKeys: ['database', 'project'],
    schemaKeys: ['schema', 'dataset'],
  }),
  define('spark', 'dbt-spark 1.11.0rc1', 'databricks', { ...BACKTICKS, ...SCHEMAS_ONLY, quoting: NONE }),
  define('databricks', 'dbt-databricks 1.12.8', 'databricks', { ...BACKTICKS, ...CATALOG, parents: ['spark'] }),
  define('trino', 'dbt-trino 1.11.0', 'trino', CATALOG),
  define('athena', 'dbt-athena 1.11.0rc1', 'trino', CATALOG),
  define('clickhouse', 'dbt-clickhouse 1.10.1', 'clickhouse', { ...SCHEMAS_ONLY, quoteCharacter: '`' }),
  define('sqlserver', 'dbt-sqlserver 1.12.1', 'sqlserver'),
  define('oracle', 'dbt-oracle 1.12.0', 'oracle', { ...DBNAME, quoting: NONE, include: NO_DATABASE }),
  define('netezza', 'dbt-ibm-netezza 1.0.8', 'netezza', DBNAME),
  define('vertica', 'dbt-vertica 1.12.0', 'vertica'),
  define('impala', 'dbt-impala 1.11.0', 'impala', {
    ...SCHEMAS_ONLY,
    quoteCharacter: '`',
    columnQuote: '',
    quoting: NONE,
  }),
  define('hive', 'dbt-hive 1.11.0', 'impala', { ...BACKTICKS, ...SCHEMAS_ONLY, quoting: NONE }),
  define('mysql', 'dbt-mysql 1.7.0', 'mysql', { ...BACKTICKS, ...SCHEMAS_ONLY, quoting: NO_DATABASE }),
];

const BY_NAME = new Map<string | undefined, Adapter>(ADAPTERS.map((adapter) => [adapter.name, adapter]));

/** By the profile's `type`. Undefined for an adapter that we know nothing of. */
export const adapterNamed = (type: string | undefined): Adapter | undefined => BY_NAME.get(type);
