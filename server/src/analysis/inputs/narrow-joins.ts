// A joined input that a run reads over a shorter range than the rows which it is joined to.
import { addTo, grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { Stored } from '../../semantic/column';
import { isIncremental } from '../../semantic/effect';
import { sourcesAmong, upstreamOf } from '../../semantic/follow';
import type { Join, Relation } from '../../semantic/relation';
import { sourcesIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { startOfRange } from '../increments/range-starts';
import { incrementBoundsOf } from '../increments/splits';
import { readsStoredRows, replacesWholeRows } from '../increments/stored-rows';
import { equalitiesOf } from '../predicates/comparisons';
import { upperBoundsBeside, type RowBound } from '../predicates/row-bounds';
import { cut, distanceBetween, mayLieBefore, type TimeValue } from '../time/time-value';
import { timeValueOf } from '../time/time-value-of';
import { ownBoundsOf, type OwnBound } from './missed-rows';
import type { Route } from './routes';

export interface NarrowJoin {
  readonly joined: OwnBound;
  /** On the rows that it is joined to. */
  readonly leading: OwnBound;
  /** The joined range starts later, or else it is just the first value of the other. */
  readonly lacks: 'older rows' | 'newer rows';
}

/** Each join on the route, with the side by which the route enters it. */
function joinsOn({ steps }: Route): { join: Join; side: Relation }[] {
  return steps.flatMap((join, index) => {
    const side = steps[index - 1];
    return join.kind === 'join' && side ? { join, side } : [];
  });
}

/** Under each column of the left side. A model may have thousands of equalities, and hundreds of bounds. */
const equalTimesOf = once((write: Write) => {
  const byColumn = new Map<Stored, { own: TimeValue; other: TimeValue }[]>();
  for (const { left, right } of equalitiesOf(write)) {
    const own = timeValueOf(write.lowered, left);
    const other = timeValueOf(write.lowered, right);
    if (other.base === 'row') for (const column of own.columns) addTo(byColumn, column, { own, other });
  }
  return byColumn;
});

/** The values that a join sets equal to the bounded column. Undefined where one is moved, so that the ranges may differ. */
function timesJoinedTo(write: Write, { column }: OwnBound): TimeValue[] | undefined {
  const times: TimeValue[] = [];
  for (const { own, other } of equalTimesOf(write).get(column) ?? []) {
    if (own.days !== other.days || !own.isExact || !other.isExact) return undefined;
    if (!own.floor) times.push(other);
  }
  return times;
}

/** The bounds that the leading rows pass, apart from the joined input's own. */
const otherBoundsOf = (leading: OwnBound, joined: OwnBound): RowBound[] =>
  leading.route.gates
    .flatMap(({ bounds }) => bounds)
    .filter(({ comparison }) => comparison !== joined.bound.comparison);

/** `joined = a week ago` beside `leading >= a week ago`. Yesterday's partition of a table may be all that is meant. */
function takesOnlyFirstValue(write: Write, leading: OwnBound, joined: OwnBound): boolean {
  const { from, limit } = joined.bound;
  if (from !== 'clock' || (limit.days ?? 0) > -2 || upperBoundsBeside(write, leading.bound).length > 0) return false;
  return otherBoundsOf(leading, joined).every(
    (bound) => !bound.isEquality && distanceBetween(bound.limit, limit) === 0,
  );
}

function startsLater(write: Write, leading: OwnBound, joined: OwnBound, conventions: Conventions): boolean {
  const start = startOfRange(write, joined.bound, conventions);
  const others = otherBoundsOf(leading, joined);
  // Under `rates.day = date(sold_at)` a sale needs the rate from the start of its day.
  const period = timesJoinedTo(write, joined)?.find(({ columns }) => columns.includes(leading.column))?.floor;
  // A limit that is off by less than a minute costs next to no rows.
  const reachOf = (other: TimeValue): TimeValue => (period && period !== 'minute' ? cut(other, period) : other);
  return others.every((bound) => {
    const other = startOfRange(write, bound, conventions);
    return start && other && mayLieBefore(reachOf(other), start);
  });
}

/** A row that finds no partner is written all the same, over its stored copy. */
function emptiesColumns(write: Write, side: Relation, leading: OwnBound, joined: OwnBound): boolean {
  const dropsRow = leading.route.gates.some(({ bounds }) =>
    bounds.some(({ comparison }) => comparison === joined.bound.comparison),
  );
  if (dropsRow || joined.route.isRequired || !replacesWholeRows(write) || readsStoredRows(write)) return false;
  const written = sourcesAmong(upstreamOf(write.written.list));
  return sourcesIn(side).some((source) => source.isOptional && written.has(source));
}

export function narrowJoinsOf(write: Write, conventions: Conventions): NarrowJoin[] {
  if (!isIncremental(write.effect) || incrementBoundsOf(write).length < 2) return [];
  const entries = ownBoundsOf(write).flatMap((own) => joinsOn(own.route).map((entry) => ({ ...entry, own })));
  const leadingByJoin = grouped(
    entries.filter(({ join, side }) => side === join.first),
    ({ join }) => join,
  );
  const found = new Map<RowBound['comparison'], NarrowJoin>();
  for (const { join, side, own: joined } of entries) {
    const { comparison, isEquality } = joined.bound;
    if (side === join.first || found.has(comparison)) continue;
    const isWider = ({ own: leading }: { own: OwnBound }): boolean => {
      if (leading.bound.comparison === comparison) return false;
      if (isEquality) return takesOnlyFirstValue(write, leading, joined);
      return startsLater(write, leading, joined, conventions) && emptiesColumns(write, side, leading, joined);
    };
    const leading = leadingByJoin.get(join)?.find(isWider)?.own;
    if (leading && timesJoinedTo(write, joined))
      found.set(comparison, { joined, leading, lacks: isEquality ? 'newer rows' : 'older rows' });
  }
  return [...found.values()];
}
