import { Unknown } from '../base/unknown';
import type { Config } from '../compile/config';
import { textOf } from './config-values';

/** One period of a microbatch model, from `start` up to but not including `end`. */
export interface Batch {
  readonly id: string;
  readonly start: Date;
  readonly end: Date;
}

/** For each batch size, how much of an ISO timestamp names a period, and how to reach the next. */
const SIZES = new Map<string | undefined, { length: number; advance: (date: Date) => number }>([
  ['hour', { length: 13, advance: (date) => date.setUTCHours(date.getUTCHours() + 1) }],
  ['day', { length: 10, advance: (date) => date.setUTCDate(date.getUTCDate() + 1) }],
  ['month', { length: 7, advance: (date) => date.setUTCMonth(date.getUTCMonth() + 1) }],
  ['year', { length: 4, advance: (date) => date.setUTCFullYear(date.getUTCFullYear() + 1) }],
]);

const EPOCH = '1970-01-01T00:00:00Z';

export function batchAround(config: Config, timestamp: string): Batch | undefined {
  const size = SIZES.get(textOf(config.get('batch_size')));
  if (!size) return undefined;
  const period = timestamp.replace(' ', 'T').slice(0, size.length);
  const start = new Date(period + EPOCH.slice(period.length));
  if (Number.isNaN(start.getTime())) return undefined;
  const end = new Date(size.advance(new Date(start)));
  return { id: start.toISOString().slice(0, size.length).replaceAll('-', ''), start, end };
}

/** Undefined where `begin` or `batch_size` cannot be read. dbt takes `begin` as UTC, whatever zone it names. */
export const firstBatch = (config: Config): Batch | undefined =>
  batchAround(config, textOf(config.get('begin')) ?? '?');

/** A run at the very start of a period ends with the period before. */
export const latestBatch = (config: Config, now: Date): Batch | undefined =>
  batchAround(config, new Date(now.getTime() - 1).toISOString());

export const withoutZone = (date: Date): string => date.toISOString().slice(0, 19).replace('T', ' ');

/** As Python prints a time in UTC. */
export const withZone = (date: Date): string => `${withoutZone(date)}+00:00`;

export const UNKNOWN_PERIOD = new Unknown(
  'environment',
  'period of the batch',
  'The files do not give `begin` or `batch_size`.',
);
