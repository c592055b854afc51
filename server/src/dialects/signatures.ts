import type { DialectName } from './dialect';

/**
 * Syntax that only one engine has. Each pattern runs over a script's tokens in lower case, parted by single spaces,
 * with `'` for a string, `"` for a quoted name, `0` for a number, `@` for a variable, and `;;` for `GO`.
 */
export const SIGNATURES: readonly (readonly [DialectName, string, RegExp])[] = [
  [
    'clickhouse',
    'a ClickHouse table engine',
    / engine (?:= )?(?:\w*mergetree|distributed|tinylog|stripelog|buffer \() /,
  ],
  ['clickhouse', 'EXCHANGE TABLES', / exchange tables /],
  ['clickhouse', 'ON CLUSTER', / table [^;(]{1,100} on cluster /],
  ['clickhouse', 'PREWHERE', / prewhere /],
  ['clickhouse', 'ARRAY JOIN', / array join /],
  ['clickhouse', 'a ClickHouse type', / (?:lowcardinality|datetime64) \( /],
  ['clickhouse', 'a mutation', / alter table [^;(]{1,100} (?:delete where|update \S+ =) /],
  ['redshift', 'a distribution or sort key', / (?:distkey \(|sortkey \(|diststyle (?:all|even|key|auto)) /],
  ['redshift', 'IAM_ROLE', / iam_role (?:'|default) /],
  ['redshift', 'WITH NO SCHEMA BINDING', / with no schema binding /],
  ['snowflake', 'SWAP WITH', / swap with /],
  ['snowflake', 'a Snowflake kind of table', / create (?:or replace )?(?:transient|hybrid|dynamic) table /],
  ['snowflake', 'a stage', / copy into [^;]{1,500} from @ /],
  ['snowflake', 'LATERAL FLATTEN', / lateral flatten \( /],
  ['snowflake', 'USE WAREHOUSE', / use warehouse /],
  ['bigquery', 'a BigQuery function', / (?:safe_cast|safe_divide|generate_date_array|farm_fingerprint) \( /],
  ['bigquery', 'a BigQuery pseudo-column', / (?:_table_suffix|_partitiontime|_partitiondate) /],
  ['databricks', 'Delta tables', / (?:using delta (?![^;]{0,100} when )|zorder by )/],
  [
    'hive',
    "Hive's storage clauses",
    / (?:row format (?:serde|delimited)|stored as (?:parquet|orc|textfile|sequencefile|avro)) /,
  ],
  ['hive', "Hive's settings", / set hive \. /],
  ['impala', "Impala's statements", / (?:compute (?:incremental )?stats|invalidate metadata|stored as kudu) /],
  ['spark', "Spark's settings", / set spark \. /],
  [
    'spark',
    'a Spark data source',
    / using (?:iceberg|parquet|csv) (?:options|partitioned|tblproperties|location|as select|;) /,
  ],
  ['duckdb', "DuckDB's file readers", / (?:read_csv_auto|read_parquet|read_json_auto) \( /],
  ['sqlserver', 'GO', / ;; /],
  ['sqlserver', 'names in square brackets', / \[ \w+ \] \. \[ /],
  ['sqlserver', 'a columnstore index', / clustered columnstore /],
  [
    'sqlserver',
    'T-SQL statements',
    / (?:set (?:nocount|xact_abort|identity_insert)|begin (?:try|tran)|declare @|with \( nolock) /,
  ],
  ['oracle', 'an Oracle type', / varchar2 \( 0 (?:byte|char) /],
  ['oracle', "Oracle's packages", / dbms_\w+ \. /],
  ['oracle', 'SQL*Plus commands', / (?:whenever sqlerror|set serveroutput) /],
  [
    'netezza',
    "Netezza's statements",
    / (?:generate (?:express )?statistics|groom table|distribute on|language nzplsql) /,
  ],
  [
    'vertica',
    "Vertica's projections",
    / (?:segmented by|unsegmented all nodes|create projection|analyze_statistics \() /,
  ],
  ['mysql', 'a MySQL table engine', / engine (?:= )?(?:innodb|myisam) /],
  ['mysql', 'ON DUPLICATE KEY', / on duplicate key update /],
  ['postgres', 'a Postgres extension or table kind', / create (?:extension|unlogged table) /],
  ['postgres', 'a Postgres type', / (?:jsonb|bigserial) (?:,|\)|not|primary|default) /],
  ['postgres', 'PARTITION OF', / partition of \S+ (?:\. \S+ )?for values /],
  ['postgres', 'USING columnar', / \) using columnar /],
];

/** An engine whose scripts may also hold another's syntax, and which wins where both show. */
export const BUILDS_ON: ReadonlyMap<DialectName, readonly DialectName[]> = new Map([
  ['impala', ['hive']],
  ['spark', ['hive']],
  ['databricks', ['hive', 'spark']],
  ['redshift', ['hive']],
]);
