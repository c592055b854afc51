import type { Storage } from './dialect';

/**
 * Words of a table's DDL, in lower case, that decide how it takes single rows, whatever is usual on its engine.
 * The first match counts.
 */
export const TABLE_LAYOUTS: readonly (readonly [RegExp, Storage['layout']])[] = [
  // SQL Server's index, in a statement of its own, inside CREATE TABLE, or in Synapse's WITH clause.
  [/(?<!non)clustered columnstore/, 'columns'],
  // Citus and Hydra on Postgres, MariaDB's ColumnStore, and ClickHouse's own family.
  [/^(?:columnar|columnstore|\w*mergetree)$/, 'columns'],
  // Snowflake's hybrid tables, Impala's Kudu tables and Synapse's heaps.
  [/\bhybrid\b|^kudu$|^heap$/, 'rows'],
  // ClickHouse engines that gather rows in memory, discard them, or hand them to a row store.
  [/^(?:buffer|memory|null|set|join|embeddedrocksdb|keepermap|mysql|postgresql|sqlite|redis|kafka)$/, 'rows'],
];
