import type { Edit } from '../../../analysis/changes/edit';
import { defineRule } from '../../rule';
import { groupColumnHarms } from '../../edits/harms';

const orders = (config: string, columns: string): string =>
  `{{ config(materialized='incremental', unique_key='id'${config}) }}\nselect ${columns} from {{ ref('staged') }}`;

const files = {
  'models/staged.sql': "select 1 as id, 30 as amount, 'EUR' as currency",
  'models/orders.sql': orders('', 'id, amount'),
};

const OUTCOMES = {
  ignored: (tables: string) =>
    `will not change the stored columns of ${tables}: dbt leaves a new column out, and reports success. Set on_schema_change='append_new_columns', or rebuild with --full-refresh.`,
  renamed: (tables: string) =>
    `will not change the stored columns of ${tables}: the insert goes by position, so the values land under an old name. Rename the stored column, or rebuild with --full-refresh.`,
  policy: (tables: string) =>
    `will fail the next run of ${tables}, where on_schema_change is 'fail'. Alter the stored table first, or rebuild with --full-refresh.`,
  name: (tables: string) =>
    `will fail the next run of ${tables}: the insert takes every column of the query, and the table lacks this one. Set on_schema_change='append_new_columns', or rebuild with --full-refresh.`,
  position: (tables: string) =>
    `will fail the next run of ${tables}: the insert goes by position, and has more values than the table has columns. Alter the stored table first, or rebuild with --full-refresh.`,
};

export const columnAdded = defineRule<Edit>({
  name: 'column-added',
  severity: 'warning',
  summary: 'An incremental model gains a column that its stored table will not get.',
  harm: `Unless \`on_schema_change\` says otherwise, dbt inserts only the columns that the table has already. The run
succeeds, the new column is nowhere, and whatever reads it fails. Set \`on_schema_change='append_new_columns'\`, or
rebuild with \`--full-refresh\`, which also fills the column for the stored rows.

It is an error where the run will fail: under \`on_schema_change='fail'\`, where the adapter
[inserts by position](columns-reordered.md), and in [some of Databricks's strategies](../refresh-plan.md#databricks).`,
  silent: `\`on_schema_change\` or Databricks' \`merge_with_schema_evolution\` adds the column; the model is new, or gets a
new table; or a star may have given the column before.`,
  bad: { files, edit: { 'models/orders.sql': orders('', 'id, amount, currency') } },
  good: {
    files,
    edit: { 'models/orders.sql': orders(", on_schema_change='append_new_columns'", 'id, amount, currency') },
  },
  check(edit, report) {
    const groups = groupColumnHarms<keyof typeof OUTCOMES>(edit, 'added', ({ leftOut, refused, refusedBy }) => [
      ...leftOut.map((column) => ({ column, outcome: refusedBy === 'position' ? 'renamed' : 'ignored' }) as const),
      ...refused.added.map((column) => ({ column, outcome: refusedBy })),
    ]);
    for (const { location, links, outcome, subjects, victims } of groups) {
      const severity = outcome === 'ignored' || outcome === 'renamed' ? 'warning' : 'error';
      report({ location, links, severity, message: `Adding ${subjects} ${OUTCOMES[outcome](victims)}` });
    }
  },
});
