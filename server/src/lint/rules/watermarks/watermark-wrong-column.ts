import { watermarksOf } from '../../../analysis/refresh/bounds';
import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { namesLoadTime } from '../../../analysis/refresh/time/column-names';
import { momentOf, storedMomentOf } from '../../../analysis/refresh/time/timeline';
import { defineRule } from '../../rule';
import { incrementalSql, latest, modelExample } from '../refreshes/examples';
import { placeIn, quote } from '../refreshes/places';

const comparedWith = (column: string) =>
  modelExample(
    'orders_now',
    incrementalSql("unique_key='id'", 'id, ordered_at, now() as loaded_at', `ordered_at >= ${latest(column)}`),
  );

export const watermarkWrongColumn = defineRule<TableRefresh>({
  name: 'watermark-wrong-column',
  severity: 'warning',
  summary: "A source's event time is compared with a column of the target that holds the time of loading.",
  harm: `A row reaches the source some time after its event. If a run falls in between, the watermark passes the row's
time before the row is there, and it is never loaded. Compare a column with the target's copy of that same column.`,
  silent: "The source's column is itself named as a time of loading.",
  bad: comparedWith('loaded_at'),
  good: comparedWith('ordered_at'),
  check(refresh, report) {
    if (!isIncremental(refresh)) return;
    for (const { limit, subject, comparison } of watermarksOf(refresh)) {
      const [column, more] = limit.columns;
      if (!column || more || !holdsLoadTime(refresh, column.name)) continue;
      const { base, columns } = momentOf(refresh, subject);
      if (base !== 'row' || columns.some(({ name }) => namesLoadTime(name))) continue;
      const event = quote(refresh, subject);
      report({
        ...placeIn(refresh, comparison),
        message: `${column.name} holds the time at which a row was loaded, so a row that arrives late with an earlier ${event} never reaches ${refresh.name}. Compare with the greatest stored ${event}.`,
      });
    }
  },
});

function holdsLoadTime(refresh: TableRefresh, name: string): boolean {
  const stored = storedMomentOf(refresh, name);
  // A column that an insert leaves out takes its default.
  if (!stored) return !refresh.model && namesLoadTime(name);
  return (
    stored.base === 'clock' || (stored.columns.length > 0 && stored.columns.every((each) => namesLoadTime(each.name)))
  );
}
