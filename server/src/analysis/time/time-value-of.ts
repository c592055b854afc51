// Reads an expression or a column as a `TimeValue`, through CTEs, subqueries and a script's variables.
import { DeepMemo } from '../../base/deep-memo';
import { once, withoutReads } from '../../base/query';
import { holdsPlaceholder } from '../../base/unknown';
import { isCall, numberIn, type Call, type Expr, type Literal, type Parameter } from '../../semantic/expr';
import { copiedFrom, type Value } from '../../semantic/follow';
import type { Lowered } from '../../semantic/lower/lower';
import { timeUnitNamed, type TimeUnit } from '../../semantic/time-unit';
import type { SqlType } from '../../semantic/types/type';
import { assignedValueOf } from '../../semantic/variables';
import { operandsOf } from '../../semantic/walk';
import { grainOfUnit } from './grain';
import { timeOfRunText } from './run-dates';
import { anyOf, cut, moved, originOfCall, startingAt, type TimeValue } from './time-value';
import { zoneConversionAt } from './zones';

const UNKNOWN = startingAt('unknown');
const MILLISECONDS_IN_A_DAY = 86_400_000;

/** The parameters that go by position, so that two of them are not one value. */
const NAMELESS_PARAMETERS = ['?', '%s'];

const asLookup = (value: TimeValue): TimeValue =>
  value.base === 'row' ? { ...value, base: 'lookup', origin: undefined } : value;

const FRACTION_DIGITS: Partial<Record<TimeUnit, number>> = { second: 0, millisecond: 3 };

const withDigits = (value: TimeValue, digits: number | undefined): TimeValue =>
  digits === undefined ? value : { ...value, fractionDigits: Math.min(digits, value.fractionDigits ?? digits) };

/** Undefined where the type's name does not give them. */
export function fractionDigitsOf(type: SqlType): number | undefined {
  const digits = type.family === 'timestamp' ? /\((\d)\)/.exec(type.name ?? '')?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}

function castTo(type: SqlType, value: TimeValue): TimeValue {
  if (type.family === 'date') return cut(value, 'day');
  return withDigits(value, fractionDigitsOf(type));
}

/** The one operand of a step of time arithmetic, and what the step does to it. */
export function timeStepOf(expr: Expr): { operand: Expr; apply: (value: TimeValue) => TimeValue } | undefined {
  if (expr.kind === 'cast') return { operand: expr.operand, apply: (value) => castTo(expr.type, value) };
  if (expr.kind !== 'call') return undefined;
  const [first, second, third] = expr.args;
  if (!first) return undefined;

  const unit = first.kind === 'word' ? timeUnitNamed(first.word) : undefined;
  if (second && unit && (expr.name === 'date_trunc' || (expr.name === 'extract' && unit === 'year')))
    return { operand: second, apply: (value) => withDigits(cut(value, grainOfUnit(unit)), FRACTION_DIGITS[unit]) };
  if (expr.name === 'date_add' && second?.kind === 'interval' && second.unit) {
    const { amount, unit: step } = second;
    return { operand: first, apply: (value) => moved(value, numberIn(amount), step) };
  }
  if ((expr.name === '+' || expr.name === '-') && second) {
    const counts = expr.args.slice(1).map(numberIn);
    if (!counts.every((count) => count !== undefined)) return undefined;
    const total = counts.reduce((sum, count) => sum + count, 0);
    return { operand: first, apply: (value) => moved(value, expr.name === '-' ? -total : total, 'day') };
  }

  const kept = expr.definition?.monotonicIn;
  // BigQuery's date(year, month, day) makes a date, and cuts none.
  if (!kept || (third && kept !== 'value')) return undefined;
  return { operand: first, apply: (value) => (kept === 'value' ? value : cut(value, grainOfUnit(kept))) };
}

class TimeValueReader {
  private readonly memo = new DeepMemo();
  readonly known = new Map<Value, TimeValue>();

  constructor(private readonly lowered: Lowered) {}

  read(value: Value): TimeValue {
    return this.known.get(value) ?? this.readAfresh(value);
  }

  private readAfresh(value: Value): TimeValue {
    return this.memo.get(this.known, value, UNKNOWN, () => this.compute(value));
  }

  private readAll(values: readonly Value[]): TimeValue[] {
    return values.map((value) => this.read(value));
  }

  private compute(value: Value): TimeValue {
    switch (value.kind) {
      case 'stored':
        return { ...startingAt('row', `${value.table.name}.${value.key}`), columns: [value] };
      case 'column':
      case 'passed':
      case 'computed':
      case 'merged':
      case 'unresolved': {
        const [only, ...others] = this.readAll(copiedFrom(value));
        return only && others.length > 0 ? anyOf([only, ...others]) : (only ?? UNKNOWN);
      }
      case 'generated':
        return UNKNOWN;
      case 'literal':
        return this.literal(value);
      case 'word':
        return startingAt('constant', value.word);
      case 'parameter':
        return this.parameter(value);
      case 'subquery': {
        const [only] = value.query.columns.list;
        return only ? asLookup(this.read(only)) : UNKNOWN;
      }
      case 'opaque':
      case 'row': {
        const base = value.kind === 'opaque' && value.isPlaceholder ? 'parameter' : 'unknown';
        return { ...startingAt(base), isExact: false, hasUnknownPart: true };
      }
      default: {
        const step = timeStepOf(value);
        if (step) return step.apply(this.read(step.operand));
        return value.kind === 'call' ? this.call(value) : this.madeOf(value);
      }
    }
  }

  private literal(literal: Literal): TimeValue {
    const { form, value } = literal;
    const { sql, map } = this.lowered.sql;
    // SQL from a config lies past the end.
    const marks = literal.start < sql.length ? map.marksIn(literal).map(({ kind }) => kind) : [];
    if (marks.includes('clock')) {
      // The first of a month may have been cut to the month.
      const grain = /^\d{4}-\d\d-(?:0[2-9]|[1-3]\d)$/.test(value) ? 'day' : undefined;
      return { ...startingAt('clock', undefined, grain), days: undefined };
    }
    const ofRun = timeOfRunText(this.lowered.sql, value);
    if (ofRun) return ofRun;
    if (holdsPlaceholder(value) || /^[$&{]/.test(value) || marks.includes('var') || marks.includes('env'))
      return startingAt('parameter', `'${value}'`);
    if (form === 'number') return { ...startingAt('constant', 'number'), days: Number(value) };
    const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::[\d.]+)?))?$/.exec(value) ?? [];
    const instant = day === undefined ? NaN : Date.parse(`${day}T${time}Z`);
    if (Number.isNaN(instant)) return startingAt('constant', `'${value}'`);
    return { ...startingAt('constant', 'date'), days: instant / MILLISECONDS_IN_A_DAY };
  }

  private parameter(parameter: Parameter): TimeValue {
    const assigned = assignedValueOf(this.lowered, parameter);
    const { name } = parameter;
    const { sql } = this.lowered;
    const ofRun = timeOfRunText(sql, sql.sql.slice(parameter.start, parameter.end));
    if (ofRun) return ofRun;
    if (!assigned)
      return { ...startingAt('parameter', NAMELESS_PARAMETERS.includes(name) ? undefined : name), parameter: name };
    const value = asLookup(this.read(assigned));
    return { ...value, origin: value.origin ?? `${name} at ${assigned.start}` };
  }

  private call(call: Call): TimeValue {
    const { definition, args } = call;
    if (definition?.volatility === 'clock') {
      const now = { ...startingAt('clock', 'now', 'instant'), reading: call };
      return call.type?.family === 'date' ? cut(now, 'day') : now;
    }
    const converted = zoneConversionAt(call, this.lowered.sql.dialect);
    if (converted) {
      const { isExact, conversions = isExact ? [] : undefined } = this.read(converted.time);
      return { ...this.madeOf(call), conversions: conversions && [...conversions, converted.conversion] };
    }
    const [first] = args;
    if (!first) return definition ? UNKNOWN : this.madeOf(call);
    if (call.name === 'greatest' || call.name === 'coalesce') {
      const isFirst = call.name === 'coalesce' && this.read(first).base !== 'row';
      const value = isFirst ? this.read(first) : anyOf(this.readAll(args));
      return { ...value, origin: originOfCall(call.name, this.readAll(args)), hasFallback: true };
    }
    if (call.over || !isCall(call, 'max', 'maxornull', 'min', 'any_value')) return this.madeOf(call);
    const value = { ...this.read(first), origin: undefined };
    return call.name.startsWith('max') && value.base === 'row' ? { ...value, reading: call } : value;
  }

  /** Of anything that does not keep the order of its operand. */
  private madeOf(expr: Expr): TimeValue {
    const operands = this.readAll(operandsOf(expr));
    const isSteady = expr.kind !== 'call' || (!expr.definition?.volatility && !expr.definition?.role);
    const name = 'name' in expr ? expr.name : expr.kind === 'interval' ? `${expr.unit}s` : expr.kind;
    const { base, columns, reading, followsRun, hasFallback = false, hasUnknownPart = false } = anyOf(operands);
    const origin = isSteady ? originOfCall(name, operands) : undefined;
    return { ...startingAt(base, origin), columns, reading, followsRun, hasFallback, hasUnknownPart, isExact: false };
  }
}

const readerOf = once((lowered: Lowered) => new TimeValueReader(lowered));

export function timeValueOf(lowered: Lowered, value: Value): TimeValue {
  const reader = readerOf(lowered);
  return reader.known.get(value) ?? withoutReads(() => reader.read(value));
}
