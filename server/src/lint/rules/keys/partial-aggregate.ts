import { batchedAggregateOf } from '../../../analysis/increments/batches';
import { partialAggregateOf } from '../../../analysis/increments/partial-results';
import { wholeGroupFixes } from '../../fixes/whole-groups';
import { defineGuessingRule } from '../../guesses';
import { incrementalSql, latest, modelExample, ORDERS } from '../../refreshes/examples';
import { placeIn, quote } from '../../refreshes/places';

const IS_NEW = `ordered_at >= ${latest('last_order_at')}`;

const filteredBy = (filter: string) =>
  modelExample(
    'lifetime_value',
    incrementalSql(
      "unique_key='customer_id'",
      'customer_id, sum(amount) as total, max(ordered_at) as last_order_at',
      filter,
      'group by customer_id',
    ),
  );

export const partialAggregate = defineGuessingRule({
  name: 'partial-aggregate',
  severity: 'warning',
  summary: 'An aggregate over the increment, or one microbatch, alone replaces the stored total for its key.',
  harm: `The total forgets every earlier row, and differs from what a full refresh gives. Use the filter to find the keys
that have changed and aggregate all their rows, or read whole periods, or add the stored value.`,
  silent: `The groups include the filtered column, and the filter starts where a group does. The SQL reads the stored rows.
The first run has the same filter, as in a total of the last 30 days. The groups hold a declared key of the table that the
filtered time comes from, or a column that your [conventions](../conventions.md) list as \`event\`. It is a note where names only
suggest that a group is one event, as \`block_id\` beside \`block_timestamp\` does.`,
  bad: filteredBy(IS_NEW),
  good: filteredBy(`customer_id in (\n  select customer_id from ${ORDERS}\n  where ${IS_NEW}\n)`),
  check(write, report, conventions) {
    const batched = batchedAggregateOf(write, conventions);
    if (batched) {
      report({
        ...placeIn(write, batched),
        message: `${quote(write, batched)} sees only the rows of one batch, and its groups are longer periods, so ${write.name} never holds a whole one. Give batch_size the period of the groups.`,
      });
    }
    const partial = write.effect === 'upsert' ? partialAggregateOf(write, conventions) : undefined;
    if (!partial) return;
    const { call, bound, split, spansRuns } = partial;
    const advice =
      split.by === 'time'
        ? `The filter starts within a ${split.period}: truncate its bound to the ${split.period}.`
        : `${spansRuns ? 'Aggregate' : 'Unless the rows of a group always arrive together, aggregate'} all rows of the keys that changed, or add the stored value.`;
    report({
      ...placeIn(write, call),
      severity: spansRuns ? 'warning' : 'info',
      message: `${quote(write, call)} sees only the new rows, and replaces the value that ${write.name} holds for all rows of that key. ${advice}`,
      links: [
        { location: placeIn(write, bound.comparison).location, message: 'This filter leaves out the earlier rows.' },
      ],
      fixes: wholeGroupFixes(write, partial),
    });
  },
});
