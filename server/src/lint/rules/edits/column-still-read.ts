import { brokenReadsOf } from '../../../analysis/changes/broken-reads';
import { carriersOf, placeOfColumnEdit } from '../../../analysis/changes/column-blame';
import { nodesReshapedBy } from '../../../analysis/changes/column-change';
import type { Edit } from '../../../analysis/changes/edit';
import { isHeldBack } from '../../../analysis/changes/next-load';
import { query } from '../../../base/query';
import type { Node } from '../../../project/handles';
import { defineRule } from '../../rule';
import { groupHarms, type Harm } from '../../edits/harms';

const files = {
  'models/staged.sql': 'select 1 as id, 30 as amount',
  'models/revenue.sql': "select sum(amount) as total from {{ ref('staged') }}",
};

const renamed = { 'models/staged.sql': 'select 1 as id, 30 as net_amount' };

const harmsOf = query((node: Node): Harm<'now' | 'later'>[] =>
  brokenReadsOf(node).map(({ column, reader, location }) => {
    const tablesRead = carriersOf(node, 'removed', column.key).filter((carrier) => carrier !== reader);
    return {
      location: placeOfColumnEdit(node, 'removed', column),
      subject: column.name,
      victim: reader,
      outcome: isHeldBack(tablesRead, 'removed') ? 'later' : 'now',
      link: { location, message: `${reader.name} reads ${column.name} here.` },
    };
  }),
);

export const columnStillRead = defineRule<Edit>({
  name: 'column-still-read',
  severity: 'error',
  summary: 'An edit removes or renames a column that a model downstream, or a test, still reads.',
  harm: `dbt does not look at columns before it runs, so the reader fails in the middle of the run, after its parents were
rebuilt. Change the readers in the same edit, or keep the column.

It is a warning where the column stays in an incremental table or a snapshot on the way. The reader then gets no new
values, and fails once that table is rebuilt.`,
  silent: 'A table in view has columns that only the warehouse knows, and so may hold the name.',
  bad: { files, edit: renamed },
  good: {
    files,
    edit: { ...renamed, 'models/revenue.sql': "select sum(net_amount) as total from {{ ref('staged') }}" },
  },
  check(edit, report) {
    const groups = groupHarms(edit, [...nodesReshapedBy(edit)].flatMap(harmsOf));
    for (const { location, links, outcome, subjects, victims } of groups) {
      const when =
        outcome === 'later' ? ' after a full refresh; until then an incremental table keeps the old values' : '';
      const message = `Removing ${subjects} will fail ${victims}${when}. Change what still reads it, or keep the column.`;
      report({ location, links, message, severity: outcome === 'later' ? 'warning' : 'error' });
    }
  },
});
