import type { Dialect, DialectName } from './dialect';

/** No engine accepts these. */
const NEVER_ACCEPTED = [
  'empty item',
  'second where',
  'late where',
  'missing where',
  'missing condition',
  'missing arm',
] as const;

const COMMAS = [
  'comma after select list',
  'comma after list',
  'comma before bracket',
  'comma after ctes',
  'no comma between ctes',
] as const;

export type SlipKind = (typeof NEVER_ACCEPTED)[number] | (typeof COMMAS)[number];

/** What an engine is known to refuse. What is left out, it may accept. */
export interface Strictness {
  readonly slips: readonly SlipKind[];
  /** A bare name that two tables of a FROM clause have. */
  readonly ambiguousNames?: boolean;
  /** A column that is neither grouped nor aggregated, perhaps unless the primary key of its table is grouped. */
  readonly ungroupedColumns?: 'always' | 'unless keyed';
  /** A wrong name or width in a CTE that nothing reads. */
  readonly faultsInUnreadCtes?: boolean;
  /** It calls a function with no arguments by a bare name, so any name may be valid. */
  readonly callsWithoutBrackets?: boolean;
}

export const LENIENT: Strictness = { slips: NEVER_ACCEPTED };

const STANDARD: Strictness = { ...LENIENT, ambiguousNames: true, ungroupedColumns: 'always' };

const refusing = (...slips: SlipKind[]): Strictness => ({ ...STANDARD, slips: [...NEVER_ACCEPTED, ...slips] });

// SqlBase.g4 in https://github.com/trinodb/trino
const trino: Strictness = { ...refusing(...COMMAS), faultsInUnreadCtes: true };

// SqlBaseParser.g4 in https://github.com/apache/spark
const spark = refusing(...COMMAS);

/** Tests check Postgres, DuckDB and ClickHouse on the engines themselves. */
const STRICTNESS: Readonly<Record<DialectName, Strictness>> = {
  generic: LENIENT,
  postgres: { ...refusing(...COMMAS), ungroupedColumns: 'unless keyed', faultsInUnreadCtes: true },
  duckdb: refusing('no comma between ctes'),
  clickhouse: { ...refusing('no comma between ctes'), ambiguousNames: false },
  redshift: refusing(...COMMAS),
  // https://docs.snowflake.com/en/sql-reference/sql/select allows a comma after the select list.
  snowflake: STANDARD,
  // docs/query-syntax.md and docs/lexical.md in https://github.com/google/zetasql
  bigquery: refusing('comma after list', 'comma after ctes', 'no comma between ctes'),
  databricks: spark,
  spark,
  trino,
  athena: trino,
  // CREATE TABLE takes a comma before its bracket.
  sqlserver: refusing('comma after select list', 'comma after list', 'comma after ctes', 'no comma between ctes'),
  oracle: { ...refusing(...COMMAS), callsWithoutBrackets: true },
  // Grouping depends on sql_mode, and on dependences that it infers through keys, joins and filters:
  // https://dev.mysql.com/doc/refman/8.0/en/group-by-handling.html
  mysql: { ...refusing(...COMMAS), ungroupedColumns: undefined },
  hive: refusing('comma after select list'),
  impala: refusing('comma after select list'),
  netezza: refusing('comma after select list'),
  vertica: refusing('comma after select list'),
};

export const strictnessOf = (dialect: Dialect): Strictness => STRICTNESS[dialect.name];
