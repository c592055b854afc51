import type { Dialect, DialectName } from './dialect';

/** The ways of joining text that leave out a NULL, by engine. Any other gives NULL for the whole. */
const SKIPS_NULL: Partial<Record<DialectName, readonly string[]>> = {
  generic: ['concat_ws'],
  postgres: ['concat', 'concat_ws'],
  duckdb: ['concat', 'concat_ws'],
  sqlserver: ['concat', 'concat_ws'],
  oracle: ['concat', '||'],
  mysql: ['concat_ws'],
  hive: ['concat_ws'],
  spark: ['concat_ws'],
  databricks: ['concat_ws'],
  trino: ['concat_ws'],
  athena: ['concat_ws'],
};

/** `joiner` is a function's name or an operator. */
export const skipsNull = (dialect: Dialect, joiner: string): boolean =>
  joiner === 'array_to_string' || (SKIPS_NULL[dialect.name]?.includes(joiner) ?? false);
