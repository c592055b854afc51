// The units in which time is cut.
import { byWord } from '../../../base/word-set';

const GRAINS = ['instant', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;

export type Grain = (typeof GRAINS)[number];

const UNITS = byWord<Grain>({
  instant: 'second ss s sec millisecond ms microsecond',
  minute: 'minute mi min n',
  hour: 'hour hh hh24 h hr',
  day: 'day dd d date',
  week: 'week isoweek wk ww iw w',
  month: 'month mm mon m',
  quarter: 'quarter qq q',
  year: 'year yyyy yy y yr',
});

export const grainNamed = (unit: string): Grain | undefined =>
  UNITS.get(unit.toLowerCase()) ?? UNITS.get(unit.toLowerCase().replace(/s$/, ''));

export const isCoarser = (a: Grain, b: Grain): boolean => GRAINS.indexOf(a) > GRAINS.indexOf(b);

/** Whether each start of a `grain` is also the start of a `period`. A month starts on any day of the week. */
export const startsEvery = (grain: Grain, period: Grain): boolean =>
  grain === period || (isCoarser(grain, period) && period !== 'week');

export const coarser = (a: Grain, b: Grain): Grain => (isCoarser(a, b) ? a : b);

/** The coarsest grain whose starts include those of both. */
export const common = (a: Grain, b: Grain): Grain => (startsEvery(a, b) ? b : startsEvery(b, a) ? a : 'day');

/** At most, in days. */
export const LENGTHS: Readonly<Record<Grain, number>> = {
  instant: 0,
  minute: 1 / 1440,
  hour: 1 / 24,
  day: 1,
  week: 7,
  month: 31,
  quarter: 92,
  year: 366,
};
