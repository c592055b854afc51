// Which run of its DAG a script is rendered for.
import type { Timetable } from '../../project/handles';
import { field, textOf, type Yaml } from '../../project/yaml/tree';

/** In milliseconds since 1970. */
export interface DagRun {
  readonly logicalDate: number;
  /** The two ends of its data interval. */
  readonly start: number;
  readonly end: number;
  /** Of a run with no data interval: when those before and after it are triggered. */
  readonly neighbours?: { readonly previous: number; readonly next: number };
}

export const DAY = 86_400_000;

/** A run that the scheduler starts has the start of its interval as its logical date. */
export const scheduledRun = (start: number, end: number): DagRun => ({ logicalDate: start, start, end });

/** Months differ in length, and any other interval is as long as its neighbours. */
export function intervalsLater({ start, end }: DagRun, count: number): number {
  const date = new Date(start);
  const monthsLater = (months: number): number => new Date(date).setUTCMonth(date.getUTCMonth() + months);
  return end === monthsLater(1) ? monthsLater(count) : start + count * (end - start);
}

/** The run that a trigger timetable starts at the same time, which is when that interval ends. */
export function triggeredAfter(run: DagRun): DagRun {
  const { start, end } = run;
  return { logicalDate: end, start: end, end, neighbours: { previous: start, next: intervalsLater(run, 2) } };
}

/** The run of the interval that ends at the logical date of this one. A day, unless this one's is known. */
export const runEndingAt = ({ logicalDate, start, end }: DagRun): DagRun =>
  scheduledRun(logicalDate - (end - start || DAY), logicalDate);

export const dailyRunEndingAt = (end: number): DagRun => scheduledRun(end - DAY, end);

export const latestDailyRun = (now: Date): DagRun => dailyRunEndingAt(Math.floor(now.getTime() / DAY) * DAY);

/**
 * The time at which scripts are analysed, so that no finding depends on today. Neither it nor the day before begins or
 * ends a week or a month, and it is later than the dates at which templates change over to new logic.
 */
export const ORDINARY_DAY = new Date('2047-05-15T12:00:00Z');

/** Of a date or a timestamp in ISO's form. One with no offset is in UTC. */
export function timeIn(text: string): number | undefined {
  const [, day, time = '00:00', offset = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const instant = day === undefined ? NaN : Date.parse(`${day}T${time}${offset}`);
  return Number.isNaN(instant) ? undefined : instant;
}

const LOGICAL_DATES = ['logical_date', 'execution_date', 'ts', 'ds'];

const timeOfVar = (vars: Yaml | undefined, name: string): number | undefined => timeIn(textOf(field(vars, name)) ?? '');

export const choosesRun = (vars: Yaml | undefined, name: string): boolean =>
  [...LOGICAL_DATES, 'data_interval_start', 'data_interval_end'].includes(name) && timeOfVar(vars, name) !== undefined;

/** Where `--vars` gives both ends of the data interval. */
export function givenTimetable(vars: Yaml | undefined): Timetable | undefined {
  const start = timeOfVar(vars, 'data_interval_start');
  const end = timeOfVar(vars, 'data_interval_end');
  if (start === undefined || end === undefined) return undefined;
  return start === end ? 'trigger' : 'interval';
}

/** The one that `--vars` names. Its interval is a day unless both ends are given. */
export function givenRun(vars: Yaml | undefined): DagRun | undefined {
  const logicalDate = LOGICAL_DATES.map((name) => timeOfVar(vars, name)).find((time) => time !== undefined);
  const end = timeOfVar(vars, 'data_interval_end');
  const start = timeOfVar(vars, 'data_interval_start') ?? logicalDate ?? (end === undefined ? undefined : end - DAY);
  return start === undefined ? undefined : { logicalDate: logicalDate ?? start, start, end: end ?? start + DAY };
}
