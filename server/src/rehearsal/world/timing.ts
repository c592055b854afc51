// The filters that move from run to run, and when a rehearsal must run to try them.
import { conventionsOf } from '../../analysis/conventions';
import { convertedWatermarksOf } from '../../analysis/inputs/converted-watermarks';
import { conditionsAmong } from '../../analysis/predicates/conditions';
import { comparisonsAt, comparisonsIn } from '../../analysis/predicates/comparisons';
import { exprsOfStatement } from '../../analysis/predicates/flow';
import { coarser, isCoarser } from '../../analysis/time/grain';
import { timeValueOf } from '../../analysis/time/time-value-of';
import { holdsPlaceholder } from '../../base/unknown';
import { conjunctsOf, isCall, numberIn, type Expr } from '../../semantic/expr';
import { upstreamOf, type Value } from '../../semantic/follow';
import { LATEST_PARTITION, type Lowered } from '../../semantic/lower/lower';
import { isHeldByRun } from '../../semantic/runs';
import { findIn } from '../../semantic/walk';
import { DAY, HOUR } from '../../analysis/time/calendar';
import { varsPrinting, type VarLabel } from '../date-vars';
import { NotRun } from '../not-run';
import { PERIOD_LENGTHS } from '../../program/periods';
import { assignRole } from './roles';
import { columnOf, slotIn, type Part } from './survey';
import type { Tracer } from './trace';
import { isReadingOf, isRenderedFrom } from './volatile';
import { isTime, type IncrementFilter, type Input, type InputColumn, type Slot, type Timing } from './world';

/** What a value follows from run to run. `unknown` is any other placeholder. */
export type Mover = 'clock' | 'target' | 'unknown';

export function moverOf(tracer: Tracer, lowered: Lowered, value: Value): Mover | undefined {
  const { sql } = lowered;
  let mover: Mover | undefined;
  for (const each of tracer.upstreamOf(value)) {
    if (each.kind === 'stored' && tracer.survey.isTarget(each.table)) return 'target';
    // Only a query can have told a template what the warehouse holds.
    const isPlaceholder = each.kind === 'opaque' || (each.kind === 'literal' && holdsPlaceholder(each.value));
    if (isPlaceholder && sql.statements.length > 0) return 'target';
    if (varsPrinting(lowered, each).some((label) => tracer.survey.outline.dateVars?.has(label))) mover = 'clock';
    if (each.kind === 'parameter' && each.name === LATEST_PARTITION) return 'target';
    if (isReadingOf('clock', sql, each) || each.kind === 'parameter') mover = 'clock';
    else if (isPlaceholder) mover ??= 'unknown';
  }
  return mover;
}

/** A limit on the time or the order of some slots. */
export interface MovingBound {
  readonly part: Part;
  readonly condition: Expr;
  readonly subject: Expr;
  readonly limit: Expr;
  readonly slots: readonly Slot[];
  readonly mover: Mover;
  readonly operator: string;
  readonly isUpper: boolean;
}

export const varsLimiting = ({ part, limit }: MovingBound): VarLabel[] =>
  [...upstreamOf([limit])].flatMap((value) => varsPrinting(part.lowered, value));

function conditionsOf({ relations, operation }: Part): Expr[] {
  return [
    ...conditionsAmong(relations).map(({ expr }) => expr),
    ...exprsOfStatement(operation?.statement).flatMap(conjunctsOf),
  ];
}

function boundsIn(tracer: Tracer, part: Part, condition: Expr): MovingBound[] {
  return comparisonsIn([condition]).flatMap(({ operator, left: subject, right: limit }): MovingBound | [] => {
    const slots = tracer.slotsOf(subject);
    if (slots.length === 0 || operator === '<>') return [];
    // In `date_diff('day', placed_at, now()) < 3`, the clock is on the side of the row.
    const ownMover = numberIn(limit) === undefined ? undefined : moverOf(tracer, part.lowered, subject);
    const mover = ownMover ?? moverOf(tracer, part.lowered, limit);
    const isMatch = operator === '=' && mover === 'target' && !tracer.trace(limit).every(({ isSummary }) => isSummary);
    const isRowWise = !ownMover && tracer.trace(limit).some(({ isStored, isSummary }) => !isStored && !isSummary);
    if (!mover || (mover === 'unknown' && operator === '=') || isMatch || isRowWise || ownMover === 'target') return [];
    return { part, condition, subject, limit, slots, mover, operator, isUpper: !ownMover && !operator.startsWith('>') };
  });
}

/** The sides of each comparison that follows the clock, even where it is no plain bound. */
export const movingComparisons = (tracer: Tracer): Expr[] =>
  tracer.survey.parts.flatMap((part) =>
    comparisonsIn(conditionsOf(part)).flatMap(({ left, right }) =>
      moverOf(tracer, part.lowered, right) === 'clock' ? [left, right] : [],
    ),
  );

/** As `due_at < now() as is_overdue` does. */
export function slotsTestedByClock(tracer: Tracer): Slot[] {
  const { written, lowered } = tracer.survey.outline.write;
  const behind = tracer.upstreamOf(...written.list);
  const tests = [...behind].flatMap((value) => (value.kind === 'call' ? comparisonsAt(value) : []));
  const tested = tests.filter(({ right }) => moverOf(tracer, lowered, right) === 'clock');
  return [...new Set(tested.flatMap(({ left }) => tracer.slotsOf(left)))];
}

export function findMovingBounds(tracer: Tracer): MovingBound[] {
  const { parts, outline, inputs } = tracer.survey;
  const bounds = parts.flatMap((part) => conditionsOf(part).flatMap((condition) => boundsIn(tracer, part, condition)));
  for (const { part, subject, slots, mover, limit } of bounds) {
    const readsClock =
      mover === 'clock' &&
      (limit.kind === 'literal' ||
        [...tracer.upstreamOf(limit)].some((each) => each.kind === 'call' && each.definition?.volatility));
    if (readsClock) for (const slot of tracer.copiesIn(subject)) assignRole(slot.domain, 'time');
    if (!part.isFirstRun) for (const slot of slots) slot.isBounded = true;
  }
  for (const column of outline.changeColumn === undefined ? [] : tracer.survey.writtenAs(outline.changeColumn)) {
    for (const slot of tracer.copiesIn(column)) assignRole(slot.domain, 'time');
  }
  for (const part of parts) {
    for (const scan of part.relations.filter((relation) => relation.kind === 'scan')) {
      const key = outline.batches?.columnOf(scan.table);
      const column = key === undefined ? undefined : scan.columns.find({ name: key, key });
      if (!column) continue;
      const input = inputs.get(scan.table.node?.id ?? '');
      const slots = input ? [slotIn(input, columnOf(input, column))] : tracer.slotsOf(column);
      for (const slot of slots) {
        slot.isBounded = true;
        assignRole(slot.domain, 'time');
      }
    }
    if (part.operation && !part.isFirstRun) refuseForeignWatermark(tracer, part);
  }
  return bounds;
}

/** A stand-in would give the same limit in each run, and so leave the increment untried. */
function refuseUnknownFunctionIn(tracer: Tracer, watermark: Expr): void {
  for (const value of tracer.upstreamOf(watermark)) {
    if (value.kind !== 'call' || value.definition) continue;
    throw new NotRun(
      'unknown-value',
      `Its watermark comes from ${value.spelling}(), which a rehearsal cannot call.`,
      'Read the watermark with a query.',
    );
  }
}

/** Whoever keeps such a table decides which rows are new, and made-up rows cannot stand for that. */
function refuseForeignWatermark(tracer: Tracer, part: Part): void {
  const { sql } = part.lowered;
  for (const condition of conditionsOf(part)) {
    if (sql.node && isHeldByRun(sql, condition, 'first')) continue;
    for (const { operator, left, right } of comparisonsIn([condition])) {
      const limits = tracer.trace(right);
      const isLookedUp = limits.length > 0 && limits.every(({ isStored, isSummary }) => isSummary && !isStored);
      const isRow = tracer.trace(left).some(({ isSummary }) => !isSummary);
      const isUnknown = sql.script && operator.startsWith('>') && isRow && limits.length === 0;
      if (isUnknown && !moverOf(tracer, part.lowered, right)) refuseUnknownFunctionIn(tracer, right);
      const foreign = limits.find(({ slot }) => !tracer.slotsOf(left).some(({ input }) => input === slot.input));
      if (!operator.startsWith('>') || !isLookedUp || !isRow || !foreign || moverOf(tracer, part.lowered, right))
        continue;
      const { name } = foreign.slot.input;
      throw new NotRun(
        'unknown-value',
        `Its watermark comes from ${name}, which this load does not write.`,
        'Take the watermark from the table itself.',
      );
    }
  }
}

/** How far before the clock or the watermark a limit lies. Undefined where the SQL does not show it. */
function distanceOf({ part, subject, limit }: MovingBound): number | undefined {
  const { lowered } = part;
  const [unit] = findIn(subject, 'call').flatMap((call) => (isCall(call, 'date_diff') ? call.args.slice(0, 1) : []));
  if (unit?.kind === 'word') return (numberIn(limit) ?? 0) * (unit.word === 'hour' ? HOUR : DAY);
  const { days } = timeValueOf(lowered, limit);
  return days === undefined ? undefined : ((timeValueOf(lowered, subject).days ?? 0) - days) * DAY;
}

function goesByWholeDays({ part, subject, limit, slots }: MovingBound): boolean {
  const floors = [subject, limit].map((side) => timeValueOf(part.lowered, side).floor ?? 'instant');
  return floors.some((floor) => isCoarser(floor, 'hour')) || slots.every(({ grain }) => isCoarser(grain, 'hour'));
}

/** As `placed_at <= now()` and `date(placed_at) <= current_date` do. */
function onlyShutsOutTheFuture(bound: MovingBound): boolean {
  const { part, subject, limit, operator, mover, slots } = bound;
  const distance = distanceOf(bound);
  if (mover !== 'clock' || operator === '=' || distance === undefined || distance > 0) return false;
  const { floor = 'instant', base } = timeValueOf(part.lowered, limit);
  const subjectFloor = timeValueOf(part.lowered, subject).floor ?? 'instant';
  const isCutAlike = operator === '<=' && slots.every(({ grain }) => !isCoarser(floor, coarser(grain, subjectFloor)));
  return base === 'clock' && (floor === 'instant' || isCutAlike || (distance <= -DAY && !isCoarser(floor, 'day')));
}

/** Where a template works the limit out. */
const UNKNOWN_LOOKBACK = 3 * DAY;
const LONGEST_LOOKBACK = 400 * DAY;
const MOST_LOOKBACKS = 3;

/** Later dates stand for "never". */
const LAST_YEAR = 2090;

function latestDateIn({ survey }: Tracer): number {
  let latest = survey.outline.batches?.begin ?? 0;
  for (const { lowered, relations } of survey.parts) {
    for (const literal of conditionsAmong(relations).flatMap(({ expr }) => findIn(expr, 'literal'))) {
      const [day] = /^\d{4}-\d\d-\d\d/.exec(literal.value) ?? [];
      const isFixed = day !== undefined && !isRenderedFrom('clock', lowered.sql, literal);
      if (isFixed && Number(day.slice(0, 4)) < LAST_YEAR) latest = Math.max(latest, Date.parse(day) || 0);
    }
  }
  return latest;
}

/** A load that makes a row for each day has to run on each. */
function generatesDays({ survey }: Tracer): boolean {
  const isSeries = (value: Value): boolean =>
    value.kind === 'call' && ['generate_series', 'numbers', 'generator', 'range'].includes(value.name);
  const recurs = survey.parts.some(({ relations }) =>
    relations.some((each) => each.kind === 'derived' && each.cte?.isRecursive),
  );
  return recurs || [...survey.values].some(isSeries);
}

/** A model may be built a whole day at a time. A source with any instant but that of loading gets rows all day. */
function holdsWholeDays({ columns, slots, table }: Input): boolean {
  const isDay = ({ grain }: Slot): boolean => isCoarser(grain, 'hour');
  if (!slots.every((slot) => !slot.isBounded || !isTime(slot) || isDay(slot))) return false;
  const isInstant = ({ type, slots: own }: InputColumn): boolean =>
    type?.family === 'timestamp' && own.every((slot) => slot.notes !== 'load' && !isDay(slot));
  return table.node?.kind === 'model' || !columns.some(isInstant);
}

const hasClosedEnd = (part: Part): boolean =>
  comparisonsIn(conditionsOf(part)).some(
    ({ operator, right }) => operator === '<=' && findIn(right, 'parameter').length > 0,
  );

export function timingOf(tracer: Tracer, all: readonly MovingBound[]): Timing {
  const { outline, inputs } = tracer.survey;
  const { write } = outline;
  const bounds = all.filter(({ part, slots }) => !part.isFirstRun && slots.some(isTime));
  const distances = bounds.map((bound) => distanceOf(bound) ?? UNKNOWN_LOOKBACK);
  const lookbacks = [...distances, outline.batches?.lookback ?? 0].filter(
    (distance) => distance > 0 && distance <= LONGEST_LOOKBACK,
  );
  const ascending = [...new Set(lookbacks)].sort((a, b) => a - b);
  const ragged = bounds.filter((bound) => !bound.isUpper && !goesByWholeDays(bound)).map(distanceOf);
  const uppers = bounds.filter((bound) => bound.isUpper && !onlyShutsOutTheFuture(bound));
  const isHourly =
    uppers.some(({ mover }) => mover === 'clock') &&
    ascending.length > 0 &&
    ascending.every((distance) => distance < DAY);

  const bounded = [...inputs.values()].filter(({ slots }) => slots.some((slot) => slot.isBounded && isTime(slot)));
  const ownCadence = uppers.length === 0 && !generatesDays(tracer) ? undefined : isHourly ? HOUR : DAY;
  return {
    after: latestDateIn(tracer),
    lookbacks:
      ascending.length > MOST_LOOKBACKS
        ? [...ascending.slice(0, MOST_LOOKBACKS - 1), ...ascending.slice(-1)]
        : ascending,
    raggedLookback: ascending.findLast((length) => ragged.includes(length)),
    cadence: outline.schedule ? PERIOD_LENGTHS[outline.schedule.unit] : ownCadence,
    delay: Math.max(0, ...uppers.map((bound) => distanceOf(bound) ?? 0)),
    isDaily: bounded.length > 0 && bounded.every(holdsWholeDays),
    hasClockWindow: bounds.some(({ mover, isUpper }) => mover === 'clock' && !isUpper),
    hasClosedEnd: outline.schedule !== undefined && tracer.survey.parts.some(hasClosedEnd),
    goesByWeeks: bounds.some(({ part, limit }) => timeValueOf(part.lowered, limit).floor === 'week'),
    cutsFractions: convertedWatermarksOf(write, conventionsOf(write.lowered.sql)).some(({ by }) => by === 'precision'),
    isTriggered: write.lowered.sql.scheduling?.isTriggered ?? false,
    hasWatermark: all.some(({ mover, isUpper }) => mover === 'target' && !isUpper),
  };
}

export function filtersOf(bounds: readonly MovingBound[]): IncrementFilter[] {
  const own = bounds.filter(({ part }) => part.operation && !part.isFirstRun);
  const lowerFirst = own.toSorted(
    (a, b) => Number(a.isUpper) - Number(b.isUpper) || a.condition.start - b.condition.start,
  );
  return lowerFirst.map(({ part, condition, slots, mover }) => ({
    isInFullRefresh:
      mover === 'clock' && part.operation?.model !== undefined && isHeldByRun(part.lowered.sql, condition, 'first'),
    location: part.lowered.sql.map.originOf(condition).site,
    inputs: new Set(slots.map(({ input }) => input)),
  }));
}
