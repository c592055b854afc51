// Times are milliseconds since 1970, in UTC.
import type { Grain } from './grain';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const timestampText = (time: number): string => new Date(time).toISOString().slice(0, 19).replace('T', ' ');

/** Reads a date or a timestamp as `timestampText` and DuckDB write it. Other text gives NaN. */
export const timeOfText = (text: string): number =>
  Date.parse(text.includes(':') ? `${text.replace(' ', 'T')}Z` : text);

export function startOfMonth(time: number, monthsLater = 0): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsLater);
}

const weekdayOf = (time: number): number => (new Date(time).getUTCDay() + 6) % 7;

export function cutTo(time: number, grain: Grain): number {
  if (grain === 'minute' || grain === 'hour') return time - (time % (grain === 'hour' ? HOUR : MINUTE));
  if (grain === 'instant') return time;
  const day = time - (time % DAY);
  if (grain === 'day') return day;
  return grain === 'week' ? day - weekdayOf(day) * DAY : startOfMonth(day);
}

const EARLIEST = Date.UTC(2024, 1, 1);
const TUESDAY = 1;
const THURSDAY = 3;

/**
 * The day of the first run: well after every date that the SQL names, shortly before a month ends, and followed by a
 * day of the same week and month.
 */
export function firstDayAfter(latestDate: number): number {
  let day = startOfMonth(Math.max(latestDate + 14 * DAY, EARLIEST), 1) - 2 * DAY;
  while (weekdayOf(day) < TUESDAY || weekdayOf(day) > THURSDAY) day -= DAY;
  return day;
}

/** `3 days`, `40 hours`. */
export function durationText(length: number): string {
  const [unit, name] = length % DAY === 0 ? [DAY, 'day'] : length % HOUR === 0 ? [HOUR, 'hour'] : [MINUTE, 'minute'];
  const count = Math.round(length / unit);
  return `${count} ${name}${count === 1 ? '' : 's'}`;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** `2024-03-26 09:30:00` as `26 March 09:30`. */
export const clockText = (clock: string): string =>
  `${Number(clock.slice(8, 10))} ${MONTHS[Number(clock.slice(5, 7)) - 1]} ${clock.slice(11, 16)}`;
