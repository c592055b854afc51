import type { Dialect, DialectName } from './dialect';

/** What a division or an average gives, where no float goes into it. */
interface Quotients {
  /** Of which numbers it is a float. Otherwise it is a decimal. */
  readonly floatOf?: 'whole numbers' | 'all';
  /** The fewest digits that it keeps after the point. How many more depends on the types. Absent where it keeps over 15. */
  readonly leastScale?: number;
  /** Of two whole numbers, it is rounded to just that many. */
  readonly hasLeastScaleOfWholeNumbers?: boolean;
  /** The average of whole numbers is a whole number. */
  readonly averagesStayWhole?: boolean;
  /** What a division by zero gives. Infinity is only of `/`. Absent where that depends on the types or the settings. */
  readonly byZero?: 'null' | 'error' | 'infinity';
  /** That is only so in a query. Whether a write stops at it depends on the settings, as on MySQL's `sql_mode`. */
  readonly zeroMayStopWrites?: boolean;
}

const SPARK: Quotients = { floatOf: 'whole numbers', leastScale: 4 };
const TRINO: Quotients = { floatOf: 'whole numbers', leastScale: 0 };

const QUOTIENTS: Partial<Record<DialectName, Quotients>> = {
  postgres: { byZero: 'error' },
  oracle: {},
  duckdb: { floatOf: 'all', byZero: 'infinity' },
  snowflake: { leastScale: 6, hasLeastScaleOfWholeNumbers: true, byZero: 'error' },
  mysql: { leastScale: 4, hasLeastScaleOfWholeNumbers: true, byZero: 'null', zeroMayStopWrites: true },
  bigquery: { floatOf: 'whole numbers', leastScale: 9, byZero: 'error' },
  clickhouse: { floatOf: 'whole numbers', leastScale: 0 },
  redshift: { leastScale: 2, averagesStayWhole: true, byZero: 'error' },
  sqlserver: { leastScale: 6, averagesStayWhole: true, byZero: 'error' },
  trino: TRINO,
  athena: TRINO,
  spark: SPARK,
  databricks: SPARK,
  hive: { ...SPARK, byZero: 'null' },
};

export const quotientsOf = ({ name }: Dialect): Quotients => QUOTIENTS[name] ?? { leastScale: 0 };
