import type { Dialect, DialectName } from './dialect';

/** How an engine orders rows where the SQL does not say. An absent fact is unknown. */
interface Ordering {
  /** Whether NULL sorts as the largest or the smallest value, or comes last in both directions. */
  readonly nulls?: 'largest' | 'smallest' | 'last';
  /** With ORDER BY and no frame, `first_value` and its kin see the whole partition, and not the rows so far. */
  readonly valuesSeeWholePartition?: boolean;
}

const ORDERINGS: Partial<Record<DialectName, Ordering>> = {
  postgres: { nulls: 'largest' },
  redshift: { nulls: 'largest' },
  oracle: { nulls: 'largest' },
  snowflake: { nulls: 'largest', valuesSeeWholePartition: true },
  bigquery: { nulls: 'smallest' },
  databricks: { nulls: 'smallest' },
  spark: { nulls: 'smallest' },
  hive: { nulls: 'smallest' },
  sqlserver: { nulls: 'smallest' },
  mysql: { nulls: 'smallest' },
  trino: { nulls: 'last' },
  athena: { nulls: 'last' },
  clickhouse: { nulls: 'last' },
  duckdb: { nulls: 'last' },
};

export const orderingOf = ({ name }: Dialect): Ordering => ORDERINGS[name] ?? {};

/** Where a sort key puts NULL when it does not say. */
export function defaultNullOrder(dialect: Dialect, isDescending: boolean): 'first' | 'last' | undefined {
  const { nulls } = orderingOf(dialect);
  if (nulls === undefined || nulls === 'last') return nulls;
  return (nulls === 'largest') === isDescending ? 'first' : 'last';
}
