import type { Adapter, AdapterName } from './adapter';

const ALL = ['table', 'view', 'incremental', 'snapshot'];
const BUT_SNAPSHOT = ['table', 'view', 'incremental'];

const OWN: Partial<Record<AdapterName, readonly string[]>> = {
  postgres: [],
  netezza: [],
  redshift: ['table', 'view'],
  duckdb: BUT_SNAPSHOT,
  bigquery: BUT_SNAPSHOT,
  clickhouse: BUT_SNAPSHOT,
  vertica: BUT_SNAPSHOT,
  impala: ['incremental', 'snapshot'],
  mysql: ['incremental', 'snapshot'],
};

/** Whether the adapter has its own form of one of dbt's materializations, which beats a project's `default` one. */
export const hasOwnMaterialization = (adapter: Adapter, name: string): boolean =>
  (OWN[adapter.name] ?? ALL).includes(name);
