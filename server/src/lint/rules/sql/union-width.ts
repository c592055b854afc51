import { unevenArmsIn, type UnevenArms } from '../../../analysis/errors/widths';
import { counted, nameList } from '../../../base/word-list';
import { placeOfSpan } from '../../places';
import { defineRule } from '../../rule';
import { reportExample } from '../../sql/examples';
import { reportFailures, startOfQuery, type Runs } from '../../sql/failures';

const unionWith = (columns: string) =>
  reportExample(`select id, net_amount from {{ ref('orders') }}
union all
select ${columns} from {{ ref('customers') }}`);

/** Names the difference where the names of the arms' columns account for it. */
function adviceOn({ usual, odd }: UnevenArms): string {
  const isNarrower = odd.columns.list.length < usual.columns.list.length;
  const narrow = isNarrower ? odd.columns : usual.columns;
  const wide = isNarrower ? usual.columns : odd.columns;
  const extra = wide.list.filter(({ key }) => key !== '' && !narrow.listed(key)).map(({ name }) => name);
  if (extra.length !== wide.list.length - narrow.list.length) return 'Give each the same columns, in the same order.';
  return `${isNarrower ? 'It lacks' : 'The other lacks'} ${nameList(extra)}.`;
}

export const unionWidth = defineRule<Runs>({
  name: 'union-width',
  severity: 'error',
  summary: 'The arms of a `UNION`, `INTERSECT` or `EXCEPT` give different numbers of columns.',
  harm: 'They are matched by position. With `select *`, it starts when one parent gains a column and the other does not.',
  silent: 'They are matched `BY NAME`, or the columns of an arm are not all known.',
  bad: unionWith('id'),
  good: unionWith('id, 0 as net_amount'),
  check(runs, report) {
    reportFailures(runs, report, (run) =>
      unevenArmsIn(run).map((arms) => {
        const { operator, usual, odd, certainty } = arms;
        const usualWidth = counted(usual.columns.list.length, 'column');
        return {
          span: startOfQuery(odd),
          problem: `This arm of the ${operator} has ${counted(odd.columns.list.length, 'column')} and another has ${usualWidth}`,
          advice: adviceOn(arms),
          certainty,
          links: [
            { location: placeOfSpan(run.sql, startOfQuery(usual)).location, message: `This arm has ${usualWidth}.` },
          ],
        };
      }),
    );
  },
});
