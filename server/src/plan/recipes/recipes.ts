import type { Adapter, AdapterName } from '../../dialects/adapters/adapter';
import { BIGQUERY } from './bigquery';
import { CLICKHOUSE } from './clickhouse';
import { DATABRICKS } from './databricks';
import { DUCKDB } from './duckdb';
import { HIVE, IMPALA } from './impala';
import { MYSQL } from './mysql';
import { ORACLE } from './oracle';
import { NETEZZA, POSTGRES, REDSHIFT } from './postgres';
import type { Recipe } from './recipe';
import { SNOWFLAKE } from './snowflake';
import { SPARK } from './spark';
import { SQLSERVER } from './sqlserver';
import { ATHENA, TRINO } from './trino';
import { VERTICA } from './vertica';

const RECIPES: Record<AdapterName, Recipe> = {
  athena: ATHENA,
  bigquery: BIGQUERY,
  clickhouse: CLICKHOUSE,
  databricks: DATABRICKS,
  duckdb: DUCKDB,
  hive: HIVE,
  impala: IMPALA,
  mysql: MYSQL,
  netezza: NETEZZA,
  oracle: ORACLE,
  postgres: POSTGRES,
  redshift: REDSHIFT,
  snowflake: SNOWFLAKE,
  spark: SPARK,
  sqlserver: SQLSERVER,
  trino: TRINO,
  vertica: VERTICA,
};

export const recipeOf = (adapter: Adapter): Recipe => RECIPES[adapter.name];
