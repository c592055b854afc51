import { fail } from '../errors';
import type { ArithmeticOperator } from '../operators';
import { expectInt, expectString } from '../values/convert';
import { typeName } from '../values/inspect';
import { defineFunction, defineRoutines, methodOf, type Bound } from '../values/native';
import { Float, NativeObject, Tuple, type Value } from '../values/value';
import {
  DATE_FIELDS,
  fieldsOf,
  FIRST_MOMENT,
  isoCalendarOf,
  offsetText,
  startOfDay,
  strftime,
  TIME_FIELDS,
  wallOf,
  weekdayOf,
  type Field,
  type Fields,
} from './calendar';
import { FixedOffset, offsetOf, TimeZone } from './time-zone';
import { DAY, digits, floorDivide, TimeDelta } from './timedelta';

export type MomentKind = 'date' | 'time' | 'datetime';

const FIELDS: Record<MomentKind, readonly Field[]> = {
  date: DATE_FIELDS,
  time: TIME_FIELDS,
  datetime: [...DATE_FIELDS, ...TIME_FIELDS],
};

/** The ordinal of 1 January 1970, counted from the year 1. */
export const EPOCH_ORDINAL = 719_163n;

export function zoneGiven(value: Value | undefined): TimeZone | undefined {
  if (value === undefined || value === null) return undefined;
  return value instanceof TimeZone
    ? value
    : fail(`tzinfo argument must be None or a time zone, not ${typeName(value)}`);
}

/** The constructor of a kind of moment, or with `base`, its `replace` method. */
export function momentBuilder(kind: MomentKind, base?: Moment): NativeObject {
  const fields = FIELDS[kind];
  const parameters = fields.map((field, index) => (base || kind === 'time' || index > 2 ? `${field}?` : field));
  return defineFunction(kind, kind === 'date' ? parameters : [...parameters, 'tzinfo?'], (args) => {
    const values = { ...(base?.fields ?? FIRST_MOMENT) };
    fields.forEach((field, index) => (values[field] = expectInt(args[index] ?? values[field], field)));
    const zone = args[fields.length];
    return new Moment(kind, wallOf(values), zone === undefined ? base?.zone : zoneGiven(zone));
  });
}

/** A `date`, `time` or `datetime`. A time lies on the day of `FIRST_MOMENT`. */
export class Moment extends NativeObject {
  readonly typeName: string;
  readonly fields: Readonly<Fields>;
  readonly offset: bigint | undefined;

  constructor(
    readonly kind: MomentKind,
    readonly wall: bigint,
    readonly zone?: TimeZone,
  ) {
    super();
    this.typeName = `datetime.${kind}`;
    this.fields = fieldsOf(wall);
    this.offset = offsetOf(zone);
    if (!(this.fields.year >= 1 && this.fields.year <= 9999)) fail('date value out of range');
  }

  static at(utc: bigint, zone: TimeZone | undefined): Moment {
    const local = zone?.at(utc);
    return new Moment('datetime', utc + (local?.offset ?? 0n), local);
  }

  /** A moment with no zone is taken to be in UTC. */
  get utc(): bigint {
    return this.wall - (this.offset ?? 0n);
  }

  toDate(): Moment {
    return new Moment('date', startOfDay(this.wall));
  }

  override attribute(name: string): Value | undefined {
    const { kind } = this;
    const field = FIELDS[kind].find((known) => known === name);
    if (field) return this.fields[field];
    if (name === 'replace') return momentBuilder(kind, this);
    if (name === 'tzinfo' && kind !== 'date') return this.zone ?? null;
    return (
      methodOf(SHARED_METHODS, this, name) ??
      (kind === 'time' ? undefined : methodOf(DATE_METHODS, this, name)) ??
      (kind === 'datetime' ? methodOf(DATETIME_METHODS, this, name) : undefined)
    );
  }

  override operate(operator: ArithmeticOperator, other: Value, reflected: boolean): Value | undefined {
    const subtracts = operator === '-' && !reflected;
    if (this.kind === 'time' || !(subtracts || operator === '+')) return undefined;
    if (other instanceof TimeDelta) {
      const shift = this.kind === 'date' ? floorDivide(other.micros, DAY) * DAY : other.micros;
      return new Moment(this.kind, this.wall + (subtracts ? -shift : shift), this.zone);
    }
    const gap = subtracts ? this.since(other) : undefined;
    return gap === undefined ? undefined : new TimeDelta(gap);
  }

  private since(other: Value): bigint | undefined {
    if (!(other instanceof Moment) || other.kind !== this.kind) return undefined;
    return !this.zone === !other.zone
      ? this.utc - other.utc
      : fail("can't mix offset-naive and offset-aware datetimes");
  }

  override compare(other: Value): number | undefined {
    const gap = this.since(other);
    return gap === undefined ? undefined : Number(gap);
  }

  override equalityKey(): string {
    return `${this.utc}${this.zone ? 'Z' : ''}`;
  }

  override format(spec: string): string {
    return strftime(spec, this.wall, this.offset, () => this.zone?.abbreviation() ?? '');
  }

  isoFormat(separator: string, precision = 'auto'): string {
    const { year, month, day, hour, minute, second, microsecond } = this.fields;
    const date = `${digits(year, 4)}-${digits(month)}-${digits(day)}`;
    if (this.kind === 'date') return date;
    const length =
      precision === 'auto' ? (microsecond ? 15 : 8) : (CLOCK_LENGTHS.get(precision) ?? fail('Unknown timespec value'));
    const clock = `${digits(hour)}:${digits(minute)}:${digits(second)}.${digits(microsecond, 6)}`.slice(0, length);
    return (this.kind === 'time' ? '' : date + separator) + clock + offsetText(this.offset, ':');
  }

  override str(): string {
    return this.isoFormat(' ');
  }

  override repr(): string {
    const values = FIELDS[this.kind].map((field) => this.fields[field]).join(', ');
    return `${this.typeName}(${values.replace(/(, 0){1,2}$/, '')}${this.zone ? `, tzinfo=${this.zone.repr?.() ?? this.zone.abbreviation()}` : ''})`;
  }
}

const CLOCK_LENGTHS = new Map(Object.entries({ hours: 2, minutes: 5, seconds: 8, milliseconds: 12, microseconds: 15 }));

const isoFormat = (moment: Moment, [separator = 'T', precision = 'auto']: Bound): string =>
  moment.isoFormat(expectString(separator), expectString(precision));

const SHARED_METHODS = defineRoutines<Moment>({
  computes: {
    strftime: ['format', (moment, [format]) => moment.format(expectString(format))],
    isoformat: ['sep? timespec?', isoFormat],
  },
});

const DATE_METHODS = defineRoutines<Moment>({
  computes: {
    weekday: ['', ({ wall }) => weekdayOf(wall)],
    isoweekday: ['', ({ wall }) => weekdayOf(wall) + 1],
    isocalendar: ['', ({ wall }) => new Tuple(isoCalendarOf(wall), ['year', 'week', 'weekday'])],
    toordinal: ['', ({ wall }) => Number(floorDivide(wall, DAY) + EPOCH_ORDINAL)],
    ctime: ['', (moment) => moment.format('%c')],
  },
});

const DATETIME_METHODS = defineRoutines<Moment>({
  computes: {
    date: ['', (moment) => moment.toDate()],
    time: ['', ({ wall }) => new Moment('time', wallOf(FIRST_MOMENT) + wall - startOfDay(wall))],
    timestamp: ['', ({ utc }) => new Float(Number(utc) / 1e6)],
    astimezone: ['tz?', ({ utc }, [zone]) => Moment.at(utc, zoneGiven(zone) ?? new FixedOffset(0n))],
    utcoffset: ['', ({ offset }) => (offset === undefined ? null : new TimeDelta(offset))],
    tzname: ['', ({ zone }) => zone?.abbreviation() ?? null],
  },
});
