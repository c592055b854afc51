/**
 * The script snippets that hold a statement which sqlglot refuses, or takes as text without reading it.
 * test/dbt/snippet-syntax.test.ts holds this list to the truth, and docs/patterns.md is generated from it.
 */
export const UNREAD: Record<string, string[]> = {
  redshift: ['versions-materialized'],
  sqlserver: ['partition-replace', 'partition-move', 'change-trigger'],
  oracle: ['versions-materialized', 'partition-replace', 'change-trigger', 'partition-drop'],
  netezza: ['drop-recreate', 'swap'],
  impala: ['drop-recreate', 'swap', 'keep-by-rename'],
  mysql: ['swap', 'partition-replace', 'change-trigger', 'keep-by-rename', 'partition-drop'],
};

/** The dialects whose snippets are run. Those for an unknown engine are run on DuckDB. */
export const RUN = ['postgres', 'duckdb', 'clickhouse', 'generic'];
