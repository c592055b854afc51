// Whether the new rows fill the partitions that they replace.
import { isCall, type Expr } from '../../semantic/expr';
import { sourcesAmong, upstreamOf } from '../../semantic/follow';
import { timeUnitNamed } from '../../semantic/time-unit';
import { exprsOf, findIn, relationsUnder, subqueriesIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { antiJoinsWithTarget } from '../predicates/anti-joins';
import { conditionsAmong, type Condition } from '../predicates/conditions';
import { flowOf } from '../predicates/flow';
import { isOnlyIncremental } from '../predicates/incremental';
import { boundsOver, type RowBound } from '../predicates/row-bounds';
import { grainOfUnit } from '../time/grain';
import { cut, reachesFurtherBack, type TimeValue } from '../time/time-value';
import { timeValueOf } from '../time/time-value-of';
import { shareRoot, timelineOf } from '../time/timeline';
import { incrementBoundsOf, splitOf, type Split } from './splits';

/** What the new rows have for each part of the partitioning. Undefined unless all are known. */
export function partitionsOf({ partitioning, lowered }: Write): TimeValue[] | undefined {
  const { exprs = [], dataType, granularity = '' } = partitioning ?? {};
  // A static partition is replaced whatever the rows hold, and a range of integers has no grain.
  if (exprs.length === 0 || exprs.some((expr) => isCall(expr, '=')) || dataType === 'int64') return undefined;
  const unit = timeUnitNamed(granularity);
  const values = exprs.map((expr) => timeValueOf(lowered, expr));
  if (values.some(({ base }) => base === 'unknown')) return undefined;
  return values.map((value) => (unit ? cut(value, grainOfUnit(unit)) : value));
}

/** Such as `status = 'open'`, on incremental runs alone, and on the way of the partitioning column. */
function constantFiltersOf(write: Write, partitioning: readonly Expr[]): Condition[] {
  const sources = sourcesAmong(upstreamOf(partitioning));
  return conditionsAmong(flowOf(write)).filter(({ expr, sources: [only, another] }) => {
    const [tested, ...values] = isCall(expr, '=', 'in') ? expr.args : [];
    if (tested?.kind !== 'column' || !only || another || !sources.has(only)) return false;
    return (
      values.every((value) => timeValueOf(write.lowered, value).base === 'constant') && isOnlyIncremental(write, expr)
    );
  });
}

/** A condition that leaves out rows which the target holds, and has no regard to their partitions. */
export function exclusionWithinPartitions(write: Write): Condition | undefined {
  const exprs = write.partitioning?.exprs ?? [];
  const keys = new Set([...upstreamOf(exprs)].flatMap((value) => (value.kind === 'column' ? value.column.key : [])));
  const exclusions = antiJoinsWithTarget(write).flatMap(({ condition }) => condition ?? []);
  const comparesPartitions = ({ expr, relation }: Condition): boolean => {
    const joins = relation.kind === 'filter' && isCall(expr, 'is null') ? conditionsAmong([relation.input]) : [];
    const named = [expr, ...joins.map((join) => join.expr)].flatMap((each) => [each, ...exprsInSubqueriesOf(each)]);
    return named.flatMap((each) => findIn(each, 'column')).some(({ column }) => keys.has(column.key));
  };
  return [...exclusions, ...(write.model ? constantFiltersOf(write, exprs) : [])].find(
    (each) => !comparesPartitions(each),
  );
}

const exprsInSubqueriesOf = (expr: Expr): Expr[] => [...relationsUnder(subqueriesIn(expr))].flatMap(exprsOf);

export interface PartitionSplit {
  readonly bound: RowBound;
  readonly split: Split;
  /** False where the filtered column may well be another name for the partition's own time. */
  readonly isEvident: boolean;
}

/** The first bound that takes only part of a partition. */
export function partitionSplitOf(
  write: Write,
  partitions: readonly TimeValue[],
  conventions: Conventions,
): PartitionSplit | undefined {
  const bounds = boundsOver(incrementBoundsOf(write), write.partitioning?.exprs ?? []);
  const splits = new Map(bounds.map((bound) => [bound, splitOf(write, bound, partitions, conventions)]));
  const timelineOfValue = (value: TimeValue) => timelineOf(write, value, conventions);
  const picksPartitions = (bound: RowBound): boolean => {
    const rows = timelineOfValue(timeValueOf(write.lowered, bound.subject));
    return !splits.get(bound) && partitions.some((partition) => shareRoot(timelineOfValue(partition), rows));
  };
  const whole = bounds.filter(picksPartitions);
  // Beside a bound that picks whole partitions, one that is no narrower only spares the engine a longer scan.
  const onlyPrunes = ({ from, limit }: RowBound): boolean =>
    from !== 'target' && whole.some((other) => !reachesFurtherBack(other.limit, limit));
  for (const [bound, split] of splits) {
    const isUnclear = bound.from === 'table' && split?.by !== 'time' && !write.model;
    if (!split || isUnclear || onlyPrunes(bound)) continue;
    // Whoever gives a range, or compares a column with the last stored partition, takes the two for one time.
    const isTakenAsPartition =
      bound.from === 'parameter' ||
      partitions.some((partition) => shareRoot(timelineOfValue(partition), timelineOfValue(bound.limit)));
    return { bound, split, isEvident: split.by === 'time' || !isTakenAsPartition };
  }
  return undefined;
}
