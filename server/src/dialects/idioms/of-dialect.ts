import type { Dialect, DialectName } from '../dialect';
import { bigquery, clickhouse, duckdb, netezza, redshift, snowflake, vertica } from './column-stores';
import { STANDARD, type Idioms } from './idioms';
import { athena, databricks, hive, impala, spark, trino } from './lakes';
import { mysql, oracle, postgres, sqlserver } from './row-stores';

const IDIOMS: Readonly<Record<DialectName, Idioms>> = {
  generic: { ...STANDARD, update: 'merge', vaultPackages: ['automate_dv', 'datavault4dbt'] },
  athena,
  bigquery,
  clickhouse,
  databricks,
  duckdb,
  hive,
  impala,
  mysql,
  netezza,
  oracle,
  postgres,
  redshift,
  snowflake,
  spark,
  sqlserver,
  trino,
  vertica,
};

export const idiomsOf = (dialect: Dialect): Idioms => IDIOMS[dialect.name];
