// Whether a bound brings whole groups of rows, be they partitions, the groups of an aggregate or those of a window.
import type { Bound } from './bounds';
import type { TableRefresh } from './description';
import { grainByName, mayNameOneEvent, namesEvent } from './time/column-names';
import { isCoarser, startsEvery, type Grain } from './time/grain';
import type { Moment } from './time/moment';
import { momentOf, timelineOf } from './time/timeline';

/** How a bound takes part of a group: inside one `period` of its own time, or by a column that the groups ignore. */
export type Split = { readonly by: 'time'; readonly period: Grain } | { readonly by: 'another column' };

const BY_ANOTHER_COLUMN: Split = { by: 'another column' };

function splitOfGroup(refresh: TableRefresh, bound: Bound, group: Moment): Split | undefined {
  if (group.base === 'constant') return BY_ANOTHER_COLUMN;
  const subject = momentOf(refresh, bound.subject);
  if (group.base !== 'row' || subject.base !== 'row') return undefined;
  const [groups, rows] = [timelineOf(refresh, group), timelineOf(refresh, subject)];
  const period = groups.grain;
  // Rows that share an instant are one event, whichever column the bound is on.
  if (period === 'instant' || group.columns.some(({ name }) => namesEvent(name))) return undefined;
  // A surrogate key that is made of a time may hold any part of it.
  const mayHoldTime = groups.hasUnknownPart || groups.roots.some((root) => grainByName(root.slice(root.indexOf('\n'))));
  if (!period && mayHoldTime) return undefined;
  const isSameTime = groups.roots.some((root) => rows.roots.includes(root));
  const maySameTime =
    period && rows.grain && group.columns.some((a) => subject.columns.some((b) => mayNameOneEvent(a.name, b.name)));
  if (!isSameTime && !maySameTime) return BY_ANOTHER_COLUMN;
  if (!period || !group.isExact || !subject.isExact || group.days !== subject.days) return undefined;
  if (rows.grain && startsEvery(rows.grain, period)) return undefined;
  const limit = timelineOf(refresh, bound.limit).grain;
  if (!limit) return undefined;
  // `day > first of the month` leaves out that first day.
  const skipsFirst = !bound.inclusive && rows.grain !== undefined && isCoarser(rows.grain, 'hour');
  return startsEvery(limit, period) && !skipsFirst ? undefined : { by: 'time', period };
}

/** Undefined where the rows that agree on all of `groups` pass the bound together, or where we cannot tell. */
export function splitOf(refresh: TableRefresh, bound: Bound, groups: readonly Moment[]): Split | undefined {
  let found = BY_ANOTHER_COLUMN;
  const plain = groups.filter(({ isExact }) => isExact).flatMap(({ columns }) => columns);
  // A surrogate key of the other groups adds nothing to them.
  for (const group of groups.filter(
    ({ isExact, columns }) => isExact || columns.length < 2 || !columns.every((each) => plain.includes(each)),
  )) {
    const split = splitOfGroup(refresh, bound, group);
    if (!split) return undefined;
    if (split.by === 'time') found = split;
  }
  return found;
}
