// The units in which time is cut.
import type { TimeUnit } from '../../semantic/time-unit';

export const GRAINS = ['instant', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;

export type Grain = (typeof GRAINS)[number];

export const grainOfUnit = (unit: TimeUnit): Grain => GRAINS.find((grain) => grain === unit) ?? 'instant';

export const isCoarser = (a: Grain, b: Grain): boolean => GRAINS.indexOf(a) > GRAINS.indexOf(b);

export const coarser = (a: Grain, b: Grain): Grain => (isCoarser(a, b) ? a : b);

/** Whether each start of a `grain` is also the start of a `period`. A month starts on any day of the week. */
export const startsEvery = (grain: Grain, period: Grain): boolean =>
  grain === period || (isCoarser(grain, period) && period !== 'week');

/** The coarsest grain whose starts include those of both. */
export function commonGrain(a: Grain, b: Grain): Grain {
  if (startsEvery(a, b)) return b;
  return startsEvery(b, a) ? a : 'day';
}

export const MOST_DAYS_IN: Readonly<Record<Grain, number>> = {
  instant: 0,
  minute: 1 / 1440,
  hour: 1 / 24,
  day: 1,
  week: 7,
  month: 31,
  quarter: 92,
  year: 366,
};
