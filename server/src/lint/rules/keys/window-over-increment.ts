import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { partialWindowOf } from '../../../analysis/refresh/totals';
import { defineRule } from '../../rule';
import { incrementalSql, latest, modelExample, ORDERS } from '../refreshes/examples';
import { placeIn } from '../refreshes/places';

const COLUMNS = 'id, ordered_at, sum(amount) over (order by ordered_at) as running_total';
const IS_NEW = `ordered_at >= ${latest('ordered_at')}`;

export const windowOverIncrement = defineRule<TableRefresh>({
  name: 'window-over-increment',
  severity: 'warning',
  summary: 'A running total, a `lag` or a rank is computed over the increment alone.',
  harm: `The window starts afresh at the first new row of each run, so the stored values differ from what a full refresh
gives. Compute the window over all the rows that it needs, and filter afterwards.`,
  silent: `The rank only picks rows, as in \`row_number() = 1\`. The window is partitioned by the filtered column, at the
filter's grain. A second filter trims the rows after the window, or the SQL reads the stored rows.`,
  bad: modelExample('order_totals', incrementalSql("unique_key='id'", COLUMNS, IS_NEW)),
  good: modelExample(
    'order_totals',
    incrementalSql("unique_key='id'", '*', IS_NEW).replace(
      ORDERS,
      `(\n  select ${COLUMNS}\n  from ${ORDERS}\n) as totals`,
    ),
  ),
  check(refresh, report) {
    const partial = isIncremental(refresh) ? partialWindowOf(refresh) : undefined;
    if (!partial) return;
    const { call, bound } = partial;
    report({
      ...placeIn(refresh, call),
      message: `This ${call.name} sees only the new rows, so ${call.name.startsWith('lead') ? 'a stored row never learns of the next one' : 'it starts afresh on each run'} and ${refresh.name} differs from a full refresh. Compute it over all the rows that it needs, and filter afterwards.`,
      links: [
        { location: placeIn(refresh, bound.comparison).location, message: 'This filter leaves out the earlier rows.' },
      ],
    });
  },
});
