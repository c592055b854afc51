import type { Edit } from '../../../analysis/changes/edit';
import { defineRule } from '../../rule';
import { groupColumnHarms } from '../../edits/harms';

const orders = (config: string, columns: string): string =>
  `{{ config(materialized='incremental', unique_key='id'${config}) }}\nselect ${columns} from {{ ref('staged') }}`;

const files = {
  'models/staged.sql': 'select 1 as id, 30 as amount',
  'models/orders.sql': orders('', 'id, amount'),
};

const REBUILD = 'Alter the stored table first, or rebuild with --full-refresh.';

const REASONS = {
  name: ": dbt inserts every column of the stored table. Set on_schema_change='sync_all_columns', or rebuild with --full-refresh.",
  policy: `, where on_schema_change is 'fail'. ${REBUILD}`,
  position: `: the insert goes by position, and its values no longer fit the table's columns. ${REBUILD}`,
};

export const columnRemoved = defineRule<Edit>({
  name: 'column-removed',
  severity: 'error',
  summary: 'An incremental model loses a column that its stored table has, so the next run fails.',
  harm: `dbt builds its insert from the columns of the stored table, and the new rows lack one of them. A renamed column is
a removed one too. \`on_schema_change='sync_all_columns'\` drops the column with its data, and \`append_new_columns\`
keeps it, with NULL in new rows. Otherwise alter the table, or rebuild it with \`--full-refresh\`.`,
  silent: `\`on_schema_change\` or the adapter absorbs the loss; the model gets a new table; or a star may still give the
column.`,
  bad: { files, edit: { 'models/orders.sql': orders('', 'id') } },
  good: { files, edit: { 'models/orders.sql': orders(", on_schema_change='sync_all_columns'", 'id') } },
  check(edit, report) {
    const groups = groupColumnHarms(edit, 'removed', ({ refused, refusedBy }) =>
      refused.removed.map((column) => ({ column, outcome: refusedBy })),
    );
    for (const { location, links, outcome, subjects, victims } of groups)
      report({
        location,
        links,
        message: `Removing ${subjects} will fail the next run of ${victims}${REASONS[outcome]}`,
      });
  },
});
