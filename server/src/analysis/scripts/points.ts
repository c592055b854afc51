// A bound of a range as a base and a distance from it, so that `current_date - 3` compares with `dateadd(day, -7, …)`.
import type { Expression, Literal } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { LENGTHS, type Grain } from '../refresh/time/grain';
import { clockOf, timeOperationOf, type Distance } from '../refresh/time/operations';

interface Point {
  /** `date` and `number` for literals, `today` and `now` for the clock, or any other expression. Only equal bases compare. */
  readonly base: string;
  /** In days, or in plain numbers. */
  readonly offset: number;
  readonly months: number;
}

const MONTHS_IN: Partial<Record<Grain, number>> = { month: 1, quarter: 3, year: 12 };
const MILLISECONDS_IN_A_DAY = 86_400_000;

function shifted(point: Point, { days, unit }: Distance): Point | undefined {
  if (days === undefined) return undefined;
  const months = MONTHS_IN[unit];
  return months
    ? { ...point, months: point.months + (days / LENGTHS[unit]) * months }
    : { ...point, offset: point.offset + days };
}

const at = (base: string, offset = 0): Point => ({ base, offset, months: 0 });

/** What we cannot work out is a base of its own, unless two readings of it may differ. */
export function pointOf(value: Expression | undefined): Point | undefined {
  if (!value) return undefined;
  const known = knownPointOf(value);
  if (known || value.kind === 'literal') return known;
  const mayDiffer =
    findAll(value, 'parameter').some(({ text }) => text === '?' || text === '%s') ||
    (['query', 'opaque', 'placeholder'] as const).some((kind) => findAll(value, kind).length > 0);
  return mayDiffer ? undefined : at(JSON.stringify(value, withoutSpans).toLowerCase());
}

const withoutSpans = (key: string, value: unknown): unknown => (key === 'start' || key === 'end' ? undefined : value);

function knownPointOf(value: Expression): Point | undefined {
  if (value.kind === 'literal') return pointOfLiteral(value);
  const clock = value.kind === 'call' ? clockOf(value) : undefined;
  if (clock) return at(clock.grain === 'day' ? 'today' : 'now', clock.days);
  const { operand, grain, distance } = timeOperationOf(value) ?? {};
  const point = pointOf(operand);
  if (!point || distance) return point && distance && shifted(point, distance);
  if (!grain) return point;
  if (grain !== 'day' || !Number.isInteger(point.offset)) return undefined;
  return point.base === 'now' ? { ...point, base: 'today' } : point;
}

function pointOfLiteral({ type, value }: Literal): Point | undefined {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::[\d.]+)?))?$/.exec(value) ?? [];
  const instant = day === undefined ? NaN : Date.parse(`${day}T${time ?? '00:00'}Z`);
  if (!Number.isNaN(instant)) return at('date', instant / MILLISECONDS_IN_A_DAY);
  if (type === 'number') return at('number', Number(value));
  return /^(?:\$\{[^}]*\}|\{\{[^}]*\}\}|«[^»]*»)$/.test(value) ? at(value) : undefined;
}

/** How far `b` lies after `a`. Undefined where that depends on the calendar or on a parameter. */
export function distanceBetween(a: Point, b: Point): number | undefined {
  if (a.base !== b.base) return undefined;
  const [months, offset] = [b.months - a.months, b.offset - a.offset];
  const [least, most] = [28 * months + offset, 31 * months + offset];
  return months === 0 || least * most > 0 ? least : undefined;
}
