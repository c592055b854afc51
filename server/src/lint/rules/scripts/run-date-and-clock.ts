import { clockMixIn } from '../../../analysis/airflow/clock-mixes';
import type { Load } from '../../../semantic/load';
import { placeOfSpan } from '../../places';
import { defineRule } from '../../rule';

const example = (day: string) => ({
  files: {
    'daily_sales.sql': `begin;\ndelete from daily_sales where day = '{{ ds }}';\ninsert into daily_sales (day, total)\nselect order_date, sum(amount) from orders where order_date = ${day} group by order_date;\ncommit;`,
  },
});

export const runDateAndClock = defineRule<Load>({
  name: 'run-date-and-clock',
  severity: 'warning',
  summary: "An Airflow script goes by its run's date in one place, and by the wall clock in another.",
  harm: `The two agree only while the run is on time. A run that is late, retried the next day or backfilled takes
the rows of the day on which it happens to run, and stores them in the place of another day's. Work every date out
from \`ds\` or the data interval.`,
  silent: `The clock is only written to a column that no delete goes by, such as \`loaded_at\`. It only shuts out
the future, or gives the age at which old rows are deleted.`,
  bad: example('current_date'),
  good: example("'{{ ds }}'"),
  check(load, report) {
    for (const operation of load.operations) {
      const mix = clockMixIn(operation);
      if (!mix) continue;
      const { sql } = operation.lowered;
      const harm =
        mix.column === undefined
          ? `This picks rows by the wall clock, and the script also goes by the run's date. A late run or a backfill gives ${operation.name} other rows than one on time`
          : `This writes the wall clock to ${mix.column} of ${operation.name}, and the delete goes by the run's date. A late run or a backfill deletes other rows than it wrote`;
      report({
        ...placeOfSpan(sql, mix.clock),
        message: `${harm}. Use the run's date here too.`,
        links: [{ location: placeOfSpan(sql, mix.runDate).location, message: "The run's date." }],
      });
    }
  },
});
