import { fail } from '../errors';
import type { ArithmeticOperator } from '../operators';
import { expectNumber } from '../values/convert';
import { defineFunction } from '../values/native';
import { isInt, isNumeric, numberArithmetic, scaleAndRound, toDouble } from '../values/numbers';
import { Float, NativeObject, type Value } from '../values/value';

// Every time and duration is a count of microseconds.
export const MILLISECOND = 1000n;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

export const floorModulo = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;
export const floorDivide = (a: bigint, b: bigint): bigint => (a - floorModulo(a, b)) / b;

export const digits = (value: number | bigint, width = 2): string => String(value).padStart(width, '0');

/** `amount` of a unit, to the nearest microsecond. */
export function microsOf(amount: number, unit: bigint): bigint {
  if (!Number.isFinite(amount)) fail('cannot convert an infinite or undefined float to a time');
  const whole = Math.trunc(amount);
  return BigInt(whole) * unit + scaleAndRound((amount - whole) * Number(unit), 0) * BigInt(Math.sign(amount));
}

export class TimeDelta extends NativeObject {
  readonly typeName = 'datetime.timedelta';
  private readonly parts: Readonly<Record<'days' | 'seconds' | 'microseconds', number>>;

  constructor(readonly micros: bigint) {
    super();
    this.parts = {
      days: Number(floorDivide(micros, DAY)),
      seconds: Number(floorModulo(micros, DAY) / SECOND),
      microseconds: Number(floorModulo(micros, SECOND)),
    };
    if (Math.abs(this.parts.days) > 999_999_999) fail('a timedelta must be under 1,000,000,000 days');
  }

  override attribute(name: string): Value | undefined {
    if (name === 'total_seconds') return defineFunction(name, [], () => new Float(Number(this.micros) / 1e6));
    return name === 'days' || name === 'seconds' || name === 'microseconds' ? this.parts[name] : undefined;
  }

  override operate(operator: ArithmeticOperator, other: Value, reflected: boolean): Value | undefined {
    const { micros } = this;
    if (other instanceof TimeDelta) {
      if (operator === '*' || operator === '**') return undefined;
      const result = numberArithmetic(operator, micros, other.micros);
      return operator === '//' || result instanceof Float ? result : new TimeDelta(BigInt(result));
    }
    if (!isNumeric(other)) return undefined;
    if (operator === '*') return new TimeDelta(microsOf(toDouble(other), micros));
    if (reflected || !(operator === '/' || (operator === '//' && isInt(other)))) return undefined;
    return new TimeDelta(microsOf(toDouble(numberArithmetic(operator, micros, other)), 1n));
  }

  override compare(other: Value): number | undefined {
    return other instanceof TimeDelta ? Number(this.micros - other.micros) : undefined;
  }

  override equalityKey(): string {
    return String(this.micros);
  }

  override isTrue(): boolean {
    return this.micros !== 0n;
  }

  override str(): string {
    const { days, seconds, microseconds } = this.parts;
    const clock = `${Math.floor(seconds / 3600)}:${digits(Math.floor(seconds / 60) % 60)}:${digits(seconds % 60)}`;
    const fraction = microseconds ? `.${digits(microseconds, 6)}` : '';
    return `${days ? `${days} day${Math.abs(days) === 1 ? '' : 's'}, ` : ''}${clock}${fraction}`;
  }

  override repr(): string {
    const given = Object.entries(this.parts).filter(([, amount]) => amount !== 0);
    return `datetime.timedelta(${given.map((part) => part.join('=')).join(', ') || '0'})`;
  }
}

const UNITS = {
  days: DAY,
  seconds: SECOND,
  microseconds: 1n,
  milliseconds: MILLISECOND,
  minutes: MINUTE,
  hours: HOUR,
  weeks: 7n * DAY,
};

export const TIMEDELTA = defineFunction(
  'timedelta',
  Object.keys(UNITS).map((unit) => `${unit}?`),
  (args) =>
    new TimeDelta(Object.values(UNITS).reduce((sum, unit, i) => sum + microsOf(expectNumber(args[i] ?? 0), unit), 0n)),
);
