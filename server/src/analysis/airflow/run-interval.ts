// A DAG's schedule is not in its SQL, but the range that the SQL takes from the run's date may show it.
import type { Write } from '../../semantic/write';
import { movingBoundsOf, upperBoundsBeside, type RowBound } from '../predicates/row-bounds';
import { DAY, HOUR } from '../time/calendar';
import { timeValueOf } from '../time/time-value-of';

/** `other` is neither of those nor a day. */
type Interval = 'hour' | 'month' | 'other';

function intervalOfLength(length: number): Interval | undefined {
  if (length === HOUR) return 'hour';
  if (length >= 28 * DAY && length <= 31 * DAY) return 'month';
  // A day may end at 23:59:59.
  return length > DAY - HOUR && length <= DAY ? undefined : 'other';
}

function intervalOf(write: Write, lower: RowBound): Interval | undefined {
  const { limit, subject, isEquality } = lower;
  if (isEquality) {
    // As in `date_trunc('month', placed_at) = '{{ ds }}'`.
    const { floor } = timeValueOf(write.lowered, subject);
    if (floor === undefined || floor === limit.floor || floor === 'day' || floor === 'instant') return undefined;
    return floor === 'hour' || floor === 'month' ? floor : 'other';
  }
  const [upper] = upperBoundsBeside(write, lower);
  if (!upper || limit.origin === undefined || upper.limit.origin !== limit.origin) return undefined;
  const length = Math.round(((upper.limit.days ?? NaN) - (limit.days ?? NaN)) * DAY);
  if (!(length > 0)) return undefined;
  // A longer range that starts before the run's date only looks back.
  return length < DAY || limit.days === 0 ? intervalOfLength(length) : undefined;
}

/** Undefined where nothing speaks against a day. */
export function intervalShownBy(writes: readonly Write[]): Interval | undefined {
  const given = writes[0]?.lowered.sql.scheduling?.givenRun;
  const length = given ? given.end - given.start : 0;
  if (length !== 0 && length !== DAY) return intervalOfLength(length);
  const intervals = writes.flatMap((write) =>
    movingBoundsOf(write)
      .filter(({ side, limit }) => side === 'lower' && limit.followsRun && limit.base === 'parameter')
      .map((lower) => intervalOf(write, lower)),
  );
  return intervals.find((interval) => interval !== undefined);
}
