import { ungroupedColumnsIn } from '../../../analysis/errors/grouping';
import { nameList } from '../../../base/word-list';
import { defineRule } from '../../rule';
import { reportExample } from '../../sql/examples';
import { reportFailures, type Runs } from '../../sql/failures';

const groupedBy = (keys: string) =>
  reportExample(`select customer_id, id, sum(net_amount) as total
from {{ ref('orders') }}
group by ${keys}`);

export const ungroupedColumn = defineRule<Runs>({
  name: 'ungrouped-column',
  severity: 'error',
  summary: 'A select that groups its rows reads a column that is neither in `GROUP BY` nor in an aggregate.',
  harm: 'A group has many values of that column, and the engine refuses to choose one. Group by it, or aggregate it.',
  silent: `The select has \`GROUP BY ALL\`. The column is inside a function that we do not know, which may be an aggregate. On
Postgres, its table may have a primary key that is grouped. The engine is MySQL, where it depends on \`sql_mode\`, or is one that
we do not know, such as SQLite.`,
  bad: groupedBy('1'),
  good: groupedBy('1, 2'),
  check(runs, report) {
    reportFailures(runs, report, (run) =>
      ungroupedColumnsIn(run).flatMap(({ references, hasGroupBy }) => {
        const [first] = references;
        if (!first) return [];
        const names = nameList(references.map(({ column }) => column.name));
        const isOne = references.length === 1;
        const problem = hasGroupBy
          ? `${names} ${isOne ? 'is' : 'are'} neither in GROUP BY nor in an aggregate`
          : `The select has an aggregate and no GROUP BY for ${names}`;
        return {
          span: first,
          problem,
          advice: isOne ? 'Group by it, or aggregate it.' : 'Group by them, or aggregate them.',
        };
      }),
    );
  },
});
