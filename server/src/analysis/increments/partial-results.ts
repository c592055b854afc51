// Aggregates that see only the increment, and whose results are stored as if they had seen all rows.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import { isCall, type Call, type Expr } from '../../semantic/expr';
import { sourcesAmong, upstreamOf, type Value } from '../../semantic/follow';
import type { Aggregate, Relation } from '../../semantic/relation';
import { sourcesIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { keyValuesOf } from '../keys/declared-keys';
import { flowInto, flowOf } from '../predicates/flow';
import { boundsOver, movingBoundsOf, type RowBound } from '../predicates/row-bounds';
import { timeValueOf } from '../time/time-value-of';
import { shareRoot, timelineOf, type Timeline } from '../time/timeline';
import { groupsDetermine, isNamedForAnInstant } from './group-times';
import { incrementBoundsOf, splitOf, type Split } from './splits';
import { addsToStoredRows, readsStoredRows } from './stored-rows';

export interface PartialResult {
  readonly call: Call;
  readonly bound: RowBound;
  readonly split: Split;
  /** The aggregate's groups, or the window's partition. */
  readonly groups: readonly Expr[];
  /** False where the rows of a group may well all arrive together. */
  readonly spansRuns: boolean;
}

export const isTotal = ({ definition }: Call): boolean => definition?.accumulates !== undefined;

export const writtenValuesOf = once(({ written }: Write): ReadonlySet<Value> => upstreamOf(written.list));

export const timelineOfExpr = (write: Write, expr: Expr, conventions: Conventions): Timeline =>
  timelineOf(write, timeValueOf(write.lowered, expr), conventions);

export function isFilteredTime(write: Write, bound: RowBound, expr: Expr, conventions: Conventions): boolean {
  const line = timelineOfExpr(write, expr, conventions);
  if (line.isExact) return shareRoot(line, timelineOfExpr(write, bound.subject, conventions));
  // A parent may make any value of a time, such as that day's price, so only this SQL's own copies count then.
  const { isExact, columns } = timeValueOf(write.lowered, expr);
  return isExact && timeValueOf(write.lowered, bound.subject).columns.some((column) => columns.includes(column));
}

/** In a long chain of filtered selects, each further bound would be weighed against every aggregate after it. */
const MOST_BOUNDS = 20;

/** Gives the bounds that rows pass before a step, the nearest first. */
export function boundFinder(write: Write, isWanted: (bound: RowBound) => boolean): (step: Relation) => RowBound[] {
  const byRelation = grouped(
    incrementBoundsOf(write).filter(isWanted),
    ({ condition }): Relation => condition.relation,
  );
  return (step) =>
    byRelation.size === 0
      ? []
      : [...flowInto(step)].flatMap((each) => byRelation.get(each) ?? []).slice(0, MOST_BOUNDS);
}

/** `min` and `max` often stand for any value of a group. But the least time is in its oldest rows, and the greatest is not. */
function needsEarlierRows(write: Write, bound: RowBound, call: Call, conventions: Conventions): boolean {
  const [operand] = call.args;
  if (isTotal(call)) return true;
  if (!operand || !isCall(call, 'min', 'max')) return false;
  if (isFilteredTime(write, bound, operand, conventions)) return call.name === 'min';
  const names = [...writtenValuesOf(write)].flatMap((value) =>
    value.kind === 'computed' && value.expr === call ? value.name : [],
  );
  if (!names.some((name) => conventions.suggests('extreme', name))) return false;
  const { grain, roots } = timelineOfExpr(write, operand, conventions);
  return call.name === 'min' || !(grain ?? roots.some(({ name }) => conventions.suggests('key', name)));
}

/** It puts the elements of an unnested value back in their order, and so stays within one row of the source. */
const reassembles = ({ orderBy }: Call): boolean =>
  [...upstreamOf(orderBy.map(({ expr }) => expr))].some(({ kind }) => kind === 'generated');

/** Gives whether the stored rows are an aggregate's groups, or as many, and not other rows that its totals are joined to. */
function keyedByGroupsTest(keyValues: readonly Value[]): (aggregate: Aggregate) => boolean {
  const key = upstreamOf(keyValues);
  const sources = sourcesAmong(key);
  return (aggregate) =>
    !aggregate.calls.some((call) => key.has(call)) &&
    (sourcesIn(aggregate).some((source) => sources.has(source)) || aggregate.groups.length >= keyValues.length);
}

/** The filter is on a summary, which is joined to the rows of another table, which are the ones counted. */
function onlyPicksKeys({ condition }: RowBound, values: readonly Value[], aggregate: Aggregate): boolean {
  const used = sourcesAmong(upstreamOf(values));
  const flows = sourcesIn(aggregate).flatMap((source) => (used.has(source) ? [flowInto(source)] : []));
  const filtered = flows.length > 1 ? flows.find((flow) => flow.has(condition.relation)) : undefined;
  return filtered !== undefined && [...filtered].some(({ kind }) => kind === 'aggregate');
}

/** One that is sure to span runs comes first. */
export function partialAggregateOf(write: Write, conventions: Conventions): PartialResult | undefined {
  const aggregates = flowOf(write).filter((relation) => relation.kind === 'aggregate');
  const keyValues = aggregates.length > 0 && movingBoundsOf(write).length > 0 ? keyValuesOf(write) : undefined;
  if (!keyValues || readsStoredRows(write) || addsToStoredRows(write)) return undefined;
  // A script has no first run to compare with, and there a window on the clock may be what the total means.
  const boundsBefore = boundFinder(write, ({ from }) => write.model !== undefined || from !== 'clock');
  let doubtful: PartialResult | undefined;
  for (const aggregate of aggregates.filter(keyedByGroupsTest(keyValues))) {
    const groups = aggregate.groups.map((group) => timeValueOf(write.lowered, group));
    const splits = new Map(boundsBefore(aggregate).map((bound) => [bound, splitOf(write, bound, groups, conventions)]));
    const earlier = [...splits.keys()].filter((bound) => splits.get(bound));
    const stored = aggregate.calls.filter((call) => writtenValuesOf(write).has(call) && !reassembles(call));
    const totalsFirst = stored.toSorted((a, b) => Number(isTotal(b)) - Number(isTotal(a)));
    for (const call of totalsFirst) {
      const values = [...call.args, ...(call.filter ? [call.filter] : [])];
      for (const bound of boundsOver(earlier, values, aggregate)) {
        if (onlyPicksKeys(bound, values, aggregate)) continue;
        const split = needsEarlierRows(write, bound, call, conventions) && splits.get(bound);
        if (!split || groupsDetermine(write, aggregate, aggregate.groups, bound.subject)) continue;
        if (aggregate.groups.some((group) => isNamedForAnInstant(group, conventions))) continue;
        // Over a window on the clock, `min` often just folds the copies of a row that comes once.
        const spansRuns = call.name !== 'min' || bound.from !== 'clock';
        const result = { call, bound, split, groups: aggregate.groups, spansRuns };
        if (result.spansRuns) return result;
        doubtful ??= result;
      }
    }
  }
  return doubtful;
}
