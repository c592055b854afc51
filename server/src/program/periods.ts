// The parameters by which a scheduler gives a run its period: Airflow's `ds` and its kin, and those named like them.
import { cutTo, DAY, HOUR, SECOND, startOfMonth, timestampText } from '../analysis/time/calendar';

const UNITS = ['hour', 'day', 'month', 'year'] as const;

export type PeriodUnit = (typeof UNITS)[number];

/** The time between two runs. Runs start in the middle of a month, so a dozen of these never skip one. */
export const PERIOD_LENGTHS: Readonly<Record<PeriodUnit, number>> = {
  hour: HOUR,
  day: DAY,
  month: 30 * DAY,
  year: 365 * DAY,
};

/** The first four are the number of that part of a time. */
export type TimeFormat = PeriodUnit | 'date' | 'timestamp' | 'yyyymmdd' | 'yyyy-mm';

export interface PeriodParameter {
  readonly format: TimeFormat;
  /** `end` is where the next period starts, and `last` the instant before that. */
  readonly edge: 'start' | 'end' | 'last' | 'previous';
  readonly addedDays?: number;
}

export const isTimePart = (format: string): format is PeriodUnit => UNITS.some((unit) => unit === format);

export function formatTime(time: number, format: TimeFormat): string {
  const text = timestampText(time);
  switch (format) {
    case 'year':
      return text.slice(0, 4);
    case 'month':
      return String(Number(text.slice(5, 7)));
    case 'day':
      return String(Number(text.slice(8, 10)));
    case 'hour':
      return String(Number(text.slice(11, 13)));
    case 'date':
      return text.slice(0, 10);
    case 'yyyymmdd':
      return text.slice(0, 10).replaceAll('-', '');
    case 'yyyy-mm':
      return text.slice(0, 7);
    case 'timestamp':
      return text;
  }
}

export function startOfPeriod(time: number, unit: PeriodUnit): number {
  return unit === 'year' ? startOfMonth(time, -new Date(time).getUTCMonth()) : cutTo(time, unit);
}

/** A run is for the last period that has ended. */
export function textOfParameter(
  { format, edge, addedDays = 0 }: PeriodParameter,
  unit: PeriodUnit,
  clock: number,
): string {
  const end = startOfPeriod(clock, unit);
  const start = startOfPeriod(end - SECOND, unit);
  const times = { start, end, last: end - SECOND, previous: startOfPeriod(start - SECOND, unit) };
  return formatTime(times[edge] + addedDays * DAY, format);
}

function unitOf({ format }: PeriodParameter): PeriodUnit {
  if (isTimePart(format)) return format;
  return format === 'yyyy-mm' ? 'month' : 'day';
}

export const finestUnitOf = (parameters: readonly PeriodParameter[]): PeriodUnit | undefined =>
  UNITS.find((unit) => parameters.some((parameter) => unitOf(parameter) === unit));

/** As Airflow's reference of templates has them. */
const AIRFLOW = new Map<string, PeriodParameter>([
  ['ds', { format: 'date', edge: 'start' }],
  ['next_ds', { format: 'date', edge: 'end' }],
  ['prev_ds', { format: 'date', edge: 'previous' }],
  ['yesterday_ds', { format: 'date', edge: 'start', addedDays: -1 }],
  ['tomorrow_ds', { format: 'date', edge: 'start', addedDays: 1 }],
  ...['ts', 'data_interval_start', 'logical_date', 'execution_date', 'prev_data_interval_end_success'].map(
    (name) => [name, { format: 'timestamp', edge: 'start' }] as const,
  ),
  ['data_interval_end', { format: 'timestamp', edge: 'end' }],
  ['next_execution_date', { format: 'timestamp', edge: 'end' }],
  ['prev_execution_date', { format: 'timestamp', edge: 'previous' }],
]);

/** `name` is what a tag holds, with its punctuation turned into spaces and each `-` into `minus`. */
function airflowParameter(name: string): PeriodParameter | undefined {
  const [, moved = '', minus, days] = /^macros\.ds_add (\w+) (minus )?(\d+)$/.exec(name) ?? [];
  const original = AIRFLOW.get(moved);
  if (original) return { ...original, addedDays: (original.addedDays ?? 0) + Number(days) * (minus ? -1 : 1) };
  const [, base = '', filter] = /^(\w+?)(?: (ds|ts|ds_nodash)|(_nodash))?$/.exec(name) ?? [];
  const parameter = AIRFLOW.get(base);
  if (!parameter || name === 'ts_nodash') return undefined;
  if (name.endsWith('_nodash')) return { ...parameter, format: 'yyyymmdd' };
  return filter === 'ds' ? { ...parameter, format: 'date' } : parameter;
}

const STARTS = new Set(['start', 'from', 'begin', 'since', 'min']);
const ENDS = new Set(['end', 'to', 'until', 'max']);
const FILLERS = new Set(
  'p v in run load batch process processing business report reporting target partition etl biz as of window period'.split(
    ' ',
  ),
);
const FORMATS = new Map<string, TimeFormat>([
  ...['date', 'day', 'dt', 'ds'].map((word) => [word, 'date'] as const),
  ...['time', 'timestamp', 'ts', 'datetime', 'datetimestamp'].map((word) => [word, 'timestamp'] as const),
  ['yyyymmdd', 'yyyymmdd'],
  ['year', 'year'],
  ['month', 'yyyy-mm'],
  ['yearmonth', 'yyyy-mm'],
]);

/** `@StartDate` has lost its case by now, so the words are also looked for where nothing parts them. */
function wordsOf(name: string): string[] {
  const last = name.slice(name.lastIndexOf('.') + 1);
  const parted = last.replace(/^([a-z]{2,}?)(date|datetime|time)$/, '$1_$2');
  return (FORMATS.has(last) ? last : parted).split('_').filter((word) => !FILLERS.has(word));
}

function edgeAndRestOf(name: string): { edge: 'start' | 'end' | undefined; rest: string } {
  const words = wordsOf(name);
  const rest = words.filter((word) => !STARTS.has(word) && !ENDS.has(word)).join('');
  if (words.some((word) => ENDS.has(word))) return { edge: 'end', rest };
  return { edge: words.some((word) => STARTS.has(word)) ? 'start' : undefined, rest };
}

export interface ParameterUse {
  /** The names of all the parameters of the script. */
  readonly siblings: readonly string[];
  /** It is the upper limit of a range that takes in both its ends. */
  readonly isIncluded: boolean;
}

/** Undefined for a parameter whose name does not say that it is a time of the run. */
export function periodParameterNamed(
  name: string,
  { siblings, isIncluded }: ParameterUse,
): PeriodParameter | undefined {
  const airflow = airflowParameter(name);
  if (airflow) return airflow;
  const { edge, rest } = edgeAndRestOf(name);
  const others = siblings.map(edgeAndRestOf);
  const hasPart = (part: string): boolean => others.some((other) => other.edge === edge && other.rest === part);
  const isPart = isTimePart(rest) && (rest === 'hour' || (hasPart('year') && (rest !== 'day' || hasPart('month'))));
  const format = isPart ? rest : rest === '' && edge ? 'timestamp' : FORMATS.get(rest);
  if (!format) return undefined;
  if (edge === 'end') return { format, edge: isIncluded ? 'last' : 'end' };
  // With no end, a caller passes the time up to which the run before has loaded.
  const isOpen = edge === 'start' && !others.some((other) => other.edge === 'end');
  return { format, edge: isOpen ? 'end' : 'start' };
}
