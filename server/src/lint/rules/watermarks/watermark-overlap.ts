import { isEquality } from '../../../semantic/scripts/conditions';
import {
  boundsOf,
  closingBoundOf,
  isOnlyIncremental,
  upperBoundsBeside,
  watermarksOf,
  type Bound,
} from '../../../analysis/refresh/bounds';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { appendsBlindly, rereads, stampsEachRun } from '../../../analysis/refresh/guards';
import { habitsOf } from '../../../analysis/refresh/table-habits';
import { defineRule } from '../../rule';
import { incrementalSql, latest, modelExample } from '../refreshes/examples';
import { placeIn } from '../refreshes/places';

const configured = (config: string) =>
  modelExample('order_log', incrementalSql(config, 'id, ordered_at', `ordered_at >= ${latest('ordered_at')}`));

export const watermarkOverlap = defineRule<TableRefresh>({
  name: 'watermark-overlap',
  severity: 'warning',
  summary: 'A load that appends reads again some rows that it has loaded, by `>=` or a look-back.',
  harm: `The rows in the overlap are stored once more on each run. An overlap is the right way to catch late rows, but
something must absorb it: a key, or an anti-join with the target.`,
  silent: `A key, an anti-join, a stricter watermark or an earlier delete absorbs the overlap. A window on the clock has
an upper bound, or is no longer than a day, and so may match the schedule.`,
  bad: configured(''),
  good: configured("unique_key='id'"),
  check(refresh, report) {
    if (refresh.method !== 'append') return;
    const overlapping = boundsOf(refresh).filter(
      (bound) => overlaps(refresh, bound) && !closingBoundOf(refresh, bound),
    );
    if (overlapping.length === 0 || !appendsBlindly(refresh)) return;
    if (watermarksOf(refresh).some((bound) => rereads(refresh, bound) !== true)) return;
    const [first] = overlapping;
    if (!first || (first.from === 'clock' && stampsEachRun(refresh))) return;
    report({
      ...placeIn(refresh, first.comparison),
      message: `This filter lets through rows that ${refresh.name} already holds, and the load appends, so each run stores them again. Add ${refresh.model ? 'a unique_key' : 'a merge by key'} or an anti-join.`,
    });
  },
});

function overlaps(refresh: TableRefresh, bound: Bound): boolean {
  const { side, from, limit, comparison } = bound;
  if (side !== 'lower' || isEquality(bound)) return false;
  if (from === 'target') return limit.reading !== undefined && rereads(refresh, bound) === true;
  if (from === 'table') {
    if (!limit.isExact || limit.days !== 0) return limit.isExact && (limit.days ?? 0) < 0;
    const isAdvanced = limit.columns.some(({ table }) =>
      habitsOf(refresh.workspace, table.name).some(({ habit }) => habit === 'updated'),
    );
    return limit.base === 'lookup' && bound.inclusive && upperBoundsBeside(refresh, bound).length === 0 && isAdvanced;
  }
  if (from !== 'clock' || limit.days === undefined || !isOnlyIncremental(refresh, comparison)) return false;
  const reachesPastADay = limit.days < -1 || (limit.days === -1 && limit.floor !== 'instant' && bound.inclusive);
  return reachesPastADay && upperBoundsBeside(refresh, bound).length === 0;
}
