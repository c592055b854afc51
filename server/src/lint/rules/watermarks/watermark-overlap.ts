import type { Conventions } from '../../../analysis/conventions';
import {
  appendsBlindly,
  closingBoundOf,
  keepsDuplicates,
  rereads,
  stampsEachRun,
} from '../../../analysis/increments/guards';
import { scriptWritesTo } from '../../../analysis/increments/workspace-writes';
import { isOnlyIncremental } from '../../../analysis/predicates/incremental';
import {
  movingBoundsOf,
  targetWatermarksOf,
  upperBoundsBeside,
  type RowBound,
} from '../../../analysis/predicates/row-bounds';
import type { Write } from '../../../semantic/write';
import { defineGuessingRule } from '../../guesses';
import { incrementalSql, latest, modelExample } from '../../refreshes/examples';
import { placeIn } from '../../refreshes/places';

const configured = (config: string) =>
  modelExample('order_log', incrementalSql(config, 'id, ordered_at', `ordered_at >= ${latest('ordered_at')}`));

export const watermarkOverlap = defineGuessingRule({
  name: 'watermark-overlap',
  severity: 'warning',
  summary: 'A load that appends reads again some rows that it has loaded, by `>=` or a look-back.',
  harm: `The rows in the overlap are stored once more on each run. An overlap is the right way to catch late rows, but
something must absorb it: a key, or an anti-join with the target.`,
  silent: `A key, an anti-join, a stricter watermark or an earlier delete absorbs the overlap. A window on the clock has
an upper bound, or is no longer than a day, and so may match the schedule.`,
  bad: configured(''),
  good: configured("unique_key='id'"),
  check(write, report, conventions) {
    if (!keepsDuplicates(write)) return;
    const overlap = movingBoundsOf(write).find(
      (bound) => overlaps(write, bound, conventions) && !closingBoundOf(write, bound, conventions),
    );
    if (!overlap || !appendsBlindly(write) || (overlap.from === 'clock' && stampsEachRun(write))) return;
    if (targetWatermarksOf(write).some((bound) => rereads(write, bound, conventions) !== true)) return;
    report({
      ...placeIn(write, overlap.comparison),
      message: `This filter lets through rows that ${write.name} already holds, and the load appends, so each run stores them again. Add ${write.model ? 'a unique_key' : 'a merge by key'} or an anti-join.`,
    });
  },
});

function overlaps(write: Write, bound: RowBound, conventions: Conventions): boolean {
  const { side, from, limit, inclusive, condition } = bound;
  if (side !== 'lower' || bound.isEquality) return false;
  if (from === 'target') return limit.reading !== undefined && rereads(write, bound, conventions) === true;
  const isOpenEnded = upperBoundsBeside(write, bound).length === 0;
  if (from === 'table') {
    if (!limit.isExact || limit.days !== 0) return limit.isExact && (limit.days ?? 0) < 0;
    const writes = limit.columns.flatMap(({ table }) => scriptWritesTo(write, table));
    const isAdvanced = writes.some(({ effect }) => effect === 'update' || effect === 'upsert');
    return limit.base === 'lookup' && inclusive && isOpenEnded && isAdvanced;
  }
  if (from !== 'clock' || limit.days === undefined || !isOnlyIncremental(write, condition.expr)) return false;
  return isOpenEnded && (limit.days < -1 || (limit.days === -1 && limit.floor !== 'instant' && inclusive));
}
