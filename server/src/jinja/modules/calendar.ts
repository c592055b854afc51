// Wall-clock time as microseconds since 1970, its fields, and the C library's strftime and strptime in English.
import { fail, spend, unsupported } from '../errors';
import { DAY, digits, floorDivide, floorModulo, HOUR, MILLISECOND, MINUTE, SECOND } from './timedelta';

export const DATE_FIELDS = ['year', 'month', 'day'] as const;
export const TIME_FIELDS = ['hour', 'minute', 'second', 'microsecond'] as const;
export type Field = (typeof DATE_FIELDS)[number] | (typeof TIME_FIELDS)[number];
export type Fields = Record<Field, number>;

export const FIRST_MOMENT: Readonly<Fields> = {
  year: 1900,
  month: 1,
  day: 1,
  hour: 0,
  minute: 0,
  second: 0,
  microsecond: 0,
};

export function fieldsOf(wall: bigint): Fields {
  const date = new Date(Number(floorDivide(wall, MILLISECOND)));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    microsecond: Number(floorModulo(wall, SECOND)),
  };
}

export function wallOf(fields: Fields): bigint {
  const { year, month, day, hour, minute, second, microsecond } = fields;
  const midnight = new Date(0).setUTCFullYear(year, month - 1, day);
  if (Number.isNaN(midnight)) fail('date value out of range');
  const wall =
    BigInt(midnight) * MILLISECOND +
    BigInt(hour) * HOUR +
    BigInt(minute) * MINUTE +
    BigInt(second) * SECOND +
    BigInt(microsecond);
  const carried = fieldsOf(wall);
  const wrong = [...DATE_FIELDS, ...TIME_FIELDS].findLast((field) => carried[field] !== fields[field]);
  return wrong ? fail(`${wrong} is out of range`) : wall;
}

export const startOfDay = (wall: bigint): bigint => wall - floorModulo(wall, DAY);

/** Monday is 0. */
export const weekdayOf = (wall: bigint): number => Number(floorModulo(floorDivide(wall, DAY) + 3n, 7n));

const dayOfYear = (wall: bigint): number =>
  Number((wall - wallOf({ ...FIRST_MOMENT, year: fieldsOf(wall).year })) / DAY) + 1;

/** A week belongs to the year that holds its Thursday. */
export function isoCalendarOf(wall: bigint): [year: number, week: number, weekday: number] {
  const thursday = wall + BigInt(3 - weekdayOf(wall)) * DAY;
  return [fieldsOf(thursday).year, Math.ceil(dayOfYear(thursday) / 7), weekdayOf(wall) + 1];
}

export function offsetText(offset: bigint | undefined, separator: string): string {
  if (offset === undefined) return '';
  const size = offset < 0n ? -offset : offset;
  return `${offset < 0n ? '-' : '+'}${digits(size / HOUR)}${separator}${digits((size % HOUR) / MINUTE)}`;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const SHORTHANDS = new Map(
  Object.entries({
    F: '%Y-%m-%d',
    T: '%H:%M:%S',
    X: '%H:%M:%S',
    R: '%H:%M',
    D: '%m/%d/%y',
    x: '%m/%d/%y',
    c: '%a %b %e %H:%M:%S %Y',
    h: '%b',
  }),
);

const unsupportedDirective = (directive: string): never =>
  unsupported('date format', `The date format directive ${directive} is not evaluated.`);

const STEPS_TO_FORMAT = 100;

export function strftime(format: string, wall: bigint, offset: bigint | undefined, zoneName: () => string): string {
  spend(STEPS_TO_FORMAT + format.length);
  const { year, month, day, hour, minute, second, microsecond } = fieldsOf(wall);
  const [weekday, yearDay, [isoYear, isoWeek]] = [weekdayOf(wall), dayOfYear(wall), isoCalendarOf(wall)];
  const weekFrom = (daysIntoWeek: number) => digits(Math.floor((yearDay + 6 - daysIntoWeek) / 7));
  const texts = new Map(
    Object.entries({
      Y: String(year),
      y: digits(year % 100),
      m: digits(month),
      d: digits(day),
      e: String(day).padStart(2),
      H: digits(hour),
      I: digits(hour % 12 || 12),
      M: digits(minute),
      S: digits(second),
      f: digits(microsecond, 6),
      p: hour < 12 ? 'AM' : 'PM',
      B: MONTHS[month - 1],
      b: MONTHS[month - 1]?.slice(0, 3),
      A: WEEKDAYS[weekday],
      a: WEEKDAYS[weekday]?.slice(0, 3),
      w: String((weekday + 1) % 7),
      u: String(weekday + 1),
      j: digits(yearDay, 3),
      U: weekFrom((weekday + 1) % 7),
      W: weekFrom(weekday),
      G: String(isoYear),
      V: digits(isoWeek),
      z: offsetText(offset, ''),
      '%': '%',
    }),
  );
  return format.replace(/%(-?)(.)/gs, (directive, unpadded: string, letter: string) => {
    const shorthand = SHORTHANDS.get(letter);
    if (shorthand) return strftime(shorthand, wall, offset, zoneName);
    const text = letter === 'Z' ? zoneName() : (texts.get(letter) ?? unsupportedDirective(directive));
    return unpadded ? text.replace(/^[0 ]+(?=.)/, '') : text;
  });
}

interface ParsedTime {
  readonly fields: Fields;
  offset?: bigint;
  afternoon?: boolean;
}

export function parseOffset(text: string): bigint {
  const [, sign, hours = '0', minutes = '0'] = /([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return (BigInt(hours) * HOUR + BigInt(minutes) * MINUTE) * (sign === '-' ? -1n : 1n);
}

type Reader = readonly [pattern: string, read: (text: string, into: ParsedTime) => unknown];

const reading = (field: Field, pattern: string, convert: (text: string) => number = Number): Reader => [
  pattern,
  (text, { fields }) => (fields[field] = convert(text)),
];
const abbreviated = (names: readonly string[]): string => names.map((name) => name.slice(0, 3)).join('|');
const monthNamed = (name: string): number =>
  MONTHS.findIndex((month) => month.toLowerCase().startsWith(name.toLowerCase())) + 1;

const READERS = new Map(
  Object.entries<Reader>({
    Y: reading('year', '\\d{4}'),
    y: reading('year', '\\d\\d', (text) => Number(text) + (Number(text) < 69 ? 2000 : 1900)),
    m: reading('month', '1[0-2]|0?[1-9]'),
    B: reading('month', MONTHS.join('|'), monthNamed),
    b: reading('month', abbreviated(MONTHS), monthNamed),
    d: reading('day', '3[01]|[12]\\d|[0 ]?[1-9]'),
    H: reading('hour', '2[0-3]|[01]?\\d'),
    I: reading('hour', '1[0-2]|0?[1-9]', (text) => Number(text) % 12),
    M: reading('minute', '[0-5]?\\d'),
    S: reading('second', '[0-5]?\\d'),
    f: reading('microsecond', '\\d{1,6}', (text) => Number(text.padEnd(6, '0'))),
    p: ['am|pm', (text, into) => (into.afternoon = /p/i.test(text))],
    z: ['[+-]\\d\\d:?[0-5]\\d|Z', (text, into) => (into.offset = parseOffset(text))],
    A: [WEEKDAYS.join('|'), () => undefined],
    a: [abbreviated(WEEKDAYS), () => undefined],
  }),
);

export function strptime(text: string, format: string): ParsedTime {
  const readers: Reader[] = [];
  const pattern = format.replace(/%(.)|\s+|\W/gs, (token, letter: string | undefined) => {
    if (letter === undefined || letter === '%') return token.trim() ? `\\${token.charAt(0)}` : '\\s+';
    const reader = READERS.get(letter) ?? unsupportedDirective(token);
    // Python refuses this too, and it keeps the pattern from backtracking far.
    if (readers.includes(reader)) fail(`the directive ${token} is used twice`);
    readers.push(reader);
    return `(${reader[0]})`;
  });
  const match =
    new RegExp(`^${pattern}$`, 'i').exec(text) ?? fail(`time data '${text}' does not match format '${format}'`);
  const parsed: ParsedTime = { fields: { ...FIRST_MOMENT } };
  readers.forEach(([, read], index) => read(match[index + 1] ?? '', parsed));
  if (parsed.afternoon && format.includes('%I')) parsed.fields.hour += 12;
  return parsed;
}
