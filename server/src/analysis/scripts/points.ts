// A bound of a range as a base and a distance from it, so that `current_date - 3` compares with `dateadd(day, -7, …)`.
import { wordSet } from '../../base/word-set';
import type { Call, Expression } from '../../sql/tree';
import { findAll } from '../../sql/walk';

export interface Point {
  /** `date` and `number` for literals, `today` and `now` for the clock, or any other expression. Only equal bases compare. */
  readonly base: string;
  /** In days, or in plain numbers. */
  readonly offset: number;
  readonly months: number;
}

type Distance = Omit<Point, 'base'>;

const DAYS_IN = new Map([
  ['second', 1 / 86_400],
  ['minute', 1 / 1440],
  ['hour', 1 / 24],
  ['day', 1],
  ['dd', 1],
  ['d', 1],
  ['week', 7],
]);
const MONTHS_IN = new Map([
  ['month', 1],
  ['quarter', 3],
  ['year', 12],
]);
const TODAY = wordSet('current_date today curdate');
const NOW = wordSet('current_timestamp now getdate sysdate sysdatetime systimestamp localtimestamp');
const TO_DATE = wordSet('date todate to_date trunc');
const ADDERS = wordSet('dateadd date_add timestampadd timestamp_add datetime_add adddays');
const SUBTRACTERS = wordSet('date_sub timestamp_sub datetime_sub subtractdays');
const MILLISECONDS_IN_A_DAY = 86_400_000;

function numberOf(value: Expression | undefined): number | undefined {
  if (value?.kind === 'literal') return /^-?\d+(?:\.\d+)?$/.test(value.value) ? Number(value.value) : undefined;
  const negated =
    value?.kind === 'operation' && value.operator === '-' && value.operands.length === 1
      ? numberOf(value.operands[0])
      : undefined;
  return negated && -negated;
}

function distanceIn(unit: string, count: number | undefined): Distance | undefined {
  const [days, months] = [DAYS_IN.get(unit), MONTHS_IN.get(unit)];
  return count === undefined || (days ?? months) === undefined
    ? undefined
    : { offset: count * (days ?? 0), months: count * (months ?? 0) };
}

function distanceOf(value: Expression | undefined): Distance | undefined {
  if (value?.kind !== 'interval') return distanceIn('day', numberOf(value));
  if (value.unit) return distanceIn(value.unit, numberOf(value.value));
  const [, count, unit] =
    (value.value.kind === 'literal' ? /^\s*(-?\d+)\s*([a-z]+?)s?\s*$/i.exec(value.value.value) : null) ?? [];
  return unit === undefined ? undefined : distanceIn(unit.toLowerCase(), Number(count));
}

const shifted = (point: Point | undefined, by: Distance | undefined, sign: number): Point | undefined =>
  point && by && { base: point.base, offset: point.offset + sign * by.offset, months: point.months + sign * by.months };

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
  switch (value.kind) {
    case 'literal': {
      const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::[\d.]+)?))?$/.exec(value.value) ?? [];
      const instant = day === undefined ? NaN : Date.parse(`${day}T${time ?? '00:00'}Z`);
      if (!Number.isNaN(instant)) return at('date', instant / MILLISECONDS_IN_A_DAY);
      if (value.type === 'number') return at('number', Number(value.value));
      return /^(?:\$\{[^}]*\}|\{\{[^}]*\}\}|«[^»]*»)$/.test(value.value) ? at(value.value) : undefined;
    }
    case 'cast':
      return value.type.name === 'date' ? wholeDay(pointOf(value.operand)) : pointOf(value.operand);
    case 'call':
      return pointOfCall(value);
    case 'operation': {
      const [first, ...rest] = value.operands;
      if (rest.length === 0 || (value.operator !== '+' && value.operator !== '-')) return undefined;
      return rest.reduce(
        (point, by) => shifted(point, distanceOf(by), value.operator === '+' ? 1 : -1),
        pointOf(first),
      );
    }
    default:
      return undefined;
  }
}

function wholeDay(point: Point | undefined): Point | undefined {
  if (!point || !Number.isInteger(point.offset)) return undefined;
  return point.base === 'now' ? { ...point, base: 'today' } : point;
}

function pointOfCall({ name, args }: Call): Point | undefined {
  const [first, second, third] = args;
  if (!first)
    return TODAY.has(name)
      ? at('today')
      : NOW.has(name)
        ? at('now')
        : name === 'yesterday'
          ? at('today', -1)
          : undefined;
  if (!second) return TO_DATE.has(name) ? wholeDay(pointOf(first)) : undefined;
  if (!ADDERS.has(name) && !SUBTRACTERS.has(name)) return undefined;
  const sign = ADDERS.has(name) ? 1 : -1;
  if (!third) return shifted(pointOf(first), distanceOf(second), sign);
  const unit = first.kind === 'keyword' ? first.word : first.kind === 'literal' ? first.value.toLowerCase() : '';
  return shifted(pointOf(third), distanceIn(unit, numberOf(second)), sign);
}

/** How far `b` lies after `a`. Undefined where that depends on the calendar or on a parameter. */
export function distanceBetween(a: Point, b: Point): number | undefined {
  if (a.base !== b.base) return undefined;
  const [months, offset] = [b.months - a.months, b.offset - a.offset];
  const [least, most] = [28 * months + offset, 31 * months + offset];
  return months === 0 || least * most > 0 ? least : undefined;
}
