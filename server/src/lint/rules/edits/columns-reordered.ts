import type { Edit } from '../../../analysis/changes/edit';
import { defineRule } from '../../rule';
import { groupColumnHarms } from '../../edits/harms';

const payments = (columns: string): string =>
  `{{ config(materialized='incremental', incremental_strategy='insert_overwrite') }}\nselect ${columns} from {{ ref('staged') }}`;

const files = {
  'models/staged.sql': 'select 1 as id, 100 as net, 20 as tax',
  'models/payments.sql': payments('id, net, tax'),
};

export const columnsReordered = defineRule<Edit>({
  name: 'columns-reordered',
  severity: 'error',
  summary: 'The columns of an incremental model change order, and the adapter inserts by position.',
  harm: `Values land in each other's columns, with no error where their types allow it. Inserts go by position in
ClickHouse's appends, unless a contract is enforced, and in Snowflake's \`insert_overwrite\`, unless
\`overwrite_columns\` is set. A column that \`on_schema_change\` adds goes to the end of the table, so it must be last in
the select too. Keep the stored order, or rebuild with \`--full-refresh\`.`,
  silent: 'The insert names its columns, or the order is not known.',
  bad: { engine: 'snowflake', files, edit: { 'models/payments.sql': payments('id, tax, net') } },
  good: { engine: 'snowflake', files, edit: { 'models/staged.sql': 'select 1 as id, 20 as tax, 100 as net' } },
  references: [
    'https://github.com/ClickHouse/dbt-clickhouse/blob/main/dbt/include/clickhouse/macros/materializations/table.sql',
    'https://github.com/dbt-labs/dbt-adapters/blob/main/dbt-snowflake/src/dbt/include/snowflake/macros/materializations/incremental/insert_overwrite.sql',
  ],
  check(edit, report) {
    const groups = groupColumnHarms(edit, 'moved', ({ misplaced }) =>
      misplaced.slice(0, 1).map(({ column, into }) => ({ column, outcome: into.name })),
    );
    for (const { location, links, outcome: into, subjects, victims } of groups) {
      const message = `The next run of ${victims} inserts by position, and will put ${subjects} into the column ${into}. Keep the stored order, with new columns last, or rebuild with --full-refresh.`;
      report({ location, links, message });
    }
  },
});
