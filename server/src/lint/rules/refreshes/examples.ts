import type { Example } from '../../rule';

export const ORDERS = "{{ source('shop', 'orders') }}";

/** One model that reads the source `shop.orders`. */
export const modelExample = (name: string, sql: string, engine?: string): Example => ({
  ...(engine === undefined ? {} : { engine }),
  files: {
    [`models/${name}.sql`]: sql,
    'models/sources.yml': 'sources:\n  - name: shop\n    tables: [{name: orders}]',
  },
});

/** The same, where a test says that `id` is the source's key. */
export const keyedModelExample = (name: string, sql: string): Example => ({
  files: {
    [`models/${name}.sql`]: sql,
    'models/sources.yml':
      'sources:\n  - name: shop\n    tables:\n      - name: orders\n        columns: [{name: id, data_tests: [unique]}]',
  },
});

/** An incremental model, with `filter` on its incremental runs and then `rest`. */
export function incrementalSql(config: string, columns: string, filter?: string, rest?: string): string {
  return [
    `{{ config(materialized='incremental'${config && `, ${config}`}) }}`,
    `select ${columns}`,
    `from ${ORDERS}`,
    ...(filter === undefined ? [] : ['{% if is_incremental() %}', `where ${filter}`, '{% endif %}']),
    ...(rest === undefined ? [] : [rest]),
  ].join('\n');
}

export const latest = (column: string): string => `(select coalesce(max(${column}), '1900-01-01') from {{ this }})`;
