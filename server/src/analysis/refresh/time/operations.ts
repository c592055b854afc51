// The many spellings of the two things that filters do to a time: cutting it down, and moving it.
import { once } from '../../../base/query';
import { byWord, wordSet } from '../../../base/word-set';
import type { Call, Expression } from '../../../sql/tree';
import { coarseType } from '../../columns/types';
import { DATE_CLOCKS, TIMESTAMP_CLOCKS } from '../../functions';
import { grainNamed, LENGTHS, type Grain } from './grain';

export interface Distance {
  /** Undefined where the amount is not a literal. */
  readonly days: number | undefined;
  /** A move by whole units of it keeps a time at the start of one. */
  readonly unit: Grain;
}

/** With neither a grain nor a distance, only the type changes. */
export interface TimeOperation {
  readonly operand: Expression;
  readonly grain?: Grain | undefined;
  readonly distance?: Distance;
}

const TRUNCATIONS = byWord<Grain>({
  minute: 'tostartofminute',
  hour: 'tostartofhour',
  day: 'date todate todate32 to_date trunc tostartofday toyyyymmdd',
  week: 'tomonday tostartofweek',
  month: 'tostartofmonth toyyyymm',
  quarter: 'tostartofquarter',
  year: 'tostartofyear toyear year',
});
const TRUNCATES_TO_UNIT = wordSet('date_trunc datetrunc timestamp_trunc datetime_trunc trunc');
const CONVERSIONS = wordSet(`timestamp datetime todatetime todatetime64 to_timestamp to_timestamp_ntz from_unixtime
  assumenotnull tonullable toint64 touint64 touint32`);
const MOVES = /^(?:date|time|timestamp|datetime)_?(add|sub)$/;
const MOVES_BY_UNIT = /^(add|subtract)_?([a-z]+s)$/;

function numberIn(value: Expression | undefined): number | undefined {
  if (value?.kind === 'cast') return numberIn(value.operand);
  if (value?.kind === 'literal') return /^\s*-?\d+(?:\.\d+)?\s*$/.test(value.value) ? Number(value.value) : undefined;
  const [only, more] = value?.kind === 'operation' && value.operator === '-' ? value.operands : [];
  const negated = only && !more ? numberIn(only) : undefined;
  return negated === undefined ? undefined : 0 - negated;
}

const unitIn = (value: Expression | undefined): Grain | undefined =>
  value?.kind === 'keyword' ? grainNamed(value.word) : value?.kind === 'literal' ? grainNamed(value.value) : undefined;

function distanceIn(unit: Grain | undefined, count: number | undefined): Distance | undefined {
  if (!unit) return undefined;
  const days = count === undefined ? undefined : count * (LENGTHS[unit] || 1 / 86_400);
  const inWholeDays = days !== undefined && Number.isInteger(days) && LENGTHS[unit] < 1;
  return { days, unit: inWholeDays ? 'day' : unit };
}

/** A bare number counts days, as it does beside a date. */
function distanceOf(value: Expression | undefined): Distance | undefined {
  if (value?.kind === 'operation' && value.operator === '*' && value.operands.length === 2) {
    // dbt's dateadd multiplies an interval of one unit.
    const step = distanceOf(value.operands.find(({ kind }) => kind === 'interval'));
    const times = numberIn(value.operands.find(({ kind }) => kind !== 'interval'));
    return step && { ...step, days: times === undefined || step.days === undefined ? undefined : step.days * times };
  }
  if (value?.kind === 'call')
    return distanceIn(grainNamed(value.name.replace('tointerval', '')), numberIn(value.args[0]));
  const inner = value?.kind === 'interval' ? value.value : value?.kind === 'cast' ? value.operand : value;
  if (value?.kind === 'interval' && value.unit) return distanceIn(grainNamed(value.unit), numberIn(inner));
  const [, count, unit] = (inner?.kind === 'literal' ? /^\s*(-?\d+)\s*([a-z]+)\s*$/i.exec(inner.value) : null) ?? [];
  if (unit !== undefined) return distanceIn(grainNamed(unit), Number(count));
  const days = numberIn(inner);
  return days === undefined ? undefined : { days, unit: Number.isInteger(days) ? 'day' : 'instant' };
}

function move(operand: Expression | undefined, by: Distance | undefined, back: boolean): TimeOperation | undefined {
  return operand && by && { operand, distance: { unit: by.unit, days: back && by.days ? -by.days : by.days } };
}

function operationOfCall({ name, args }: Call): TimeOperation | undefined {
  const [first, second, third] = args;
  if (!first) return undefined;
  if (second && TRUNCATES_TO_UNIT.has(name)) {
    const [operand, grain] = unitIn(first) ? [second, unitIn(first)] : [first, unitIn(second)];
    return grain && { operand, grain };
  }
  if (name === 'tostartofinterval') return second && { operand: first, grain: distanceOf(second)?.unit };
  // BigQuery's date(year, month, day) makes a date, and cuts none.
  if (TRUNCATIONS.has(name)) return third ? undefined : { operand: first, grain: TRUNCATIONS.get(name) };
  if (CONVERSIONS.has(name)) return { operand: first };
  const [, verb, unit] = MOVES.exec(name) ?? MOVES_BY_UNIT.exec(name) ?? [];
  if (verb === undefined) return undefined;
  if (unit !== undefined) return move(first, distanceIn(grainNamed(unit), numberIn(second)), verb !== 'add');
  return third
    ? move(third, distanceIn(unitIn(first), numberIn(second)), verb !== 'add')
    : move(first, distanceOf(second), verb !== 'add');
}

/** A longer sum is arithmetic, and no time. */
const MOST_TERMS = 8;

/** The last thing that is done to the value. */
export const timeOperationOf = once((expression: Expression): TimeOperation | undefined => {
  if (expression.kind === 'call') return operationOfCall(expression);
  if (expression.kind === 'cast')
    return { operand: expression.operand, grain: coarseType(expression.type.text) === 'date' ? 'day' : undefined };
  if (expression.kind !== 'operation' || !['+', '-'].includes(expression.operator)) return undefined;
  const { operator, operands } = expression;
  if (operands.length > MOST_TERMS) return undefined;
  const rest = operands.length > 2 ? { ...expression, operands: operands.slice(0, -1) } : operands.at(-2);
  return move(rest, distanceOf(operands.at(-1)), operator === '-');
});

const CLOCKS = byWord<Grain>({ instant: TIMESTAMP_CLOCKS, day: DATE_CLOCKS });

/** Of a call that reads the clock: its grain, and how many days from now it is. */
export function clockOf({ name }: Call): { readonly grain: Grain; readonly days: number } | undefined {
  const grain = CLOCKS.get(name);
  return grain && { grain, days: name === 'yesterday' ? -1 : 0 };
}
