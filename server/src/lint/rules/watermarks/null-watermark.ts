import { factsIn } from '../../../analysis/columns/facts';
import { watermarksOf, type Bound } from '../../../analysis/refresh/bounds';
import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { isGrouped, isSelect, targetReadsOf } from '../../../analysis/refresh/flow';
import { namesId } from '../../../analysis/refresh/time/column-names';
import { timelineOf } from '../../../analysis/refresh/time/timeline';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Call } from '../../../sql/tree';
import { after, before, fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { incrementalSql, latest, modelExample } from '../refreshes/examples';
import { placeIn } from '../refreshes/places';

const filteredBy = (limit: string) =>
  modelExample('orders_now', incrementalSql("unique_key='id'", 'id, updated_at', `updated_at >= ${limit}`));

export const nullWatermark = defineRule<TableRefresh>({
  name: 'null-watermark',
  severity: 'info',
  summary: 'The watermark is NULL while the target is empty.',
  harm: `\`max\` of no rows is NULL, and no row compares as greater than NULL. A target that is once empty, because its
first run found nothing or someone cleared it, stays empty for good. Give \`coalesce\` a value to start from.`,
  silent:
    'The watermark has a fallback, or an `OR` provides for it. On ClickHouse, where `max` of no rows is a default.',
  bad: filteredBy('(select max(updated_at) from {{ this }})'),
  good: filteredBy(latest('updated_at')),
  check(refresh, report) {
    if (!isIncremental(refresh) || refresh.dialect.defaultsInPlaceOfNull) return;
    for (const bound of watermarksOf(refresh)) {
      const { hasFallback, isExact, reading } = bound.limit;
      if (hasFallback || !isExact || !reading || refresh.step?.guard) continue;
      report({
        ...placeIn(refresh, bound.comparison),
        message: `While ${refresh.name} is empty this watermark is NULL and no row passes, so it stays empty. Wrap it in coalesce.`,
        fixes: coalesced(refresh, bound, reading),
      });
    }
  },
});

function coalesced(refresh: TableRefresh, { limit }: Bound, max: Call): Fix[] {
  const names = refresh.names();
  // Where the maximum is taken for each key, a new key has no row to coalesce.
  if (targetReadsOf(refresh).some(({ scope }) => isSelect(scope) && isGrouped(scope.owner))) return [];
  const { type } = factsIn(names, max);
  const isNumber = type ? type === 'integer' : limit.columns.some(({ name }) => namesId(name));
  const isTime = type ? type === 'date' || type === 'timestamp' : timelineOf(refresh, limit).grain !== undefined;
  if (!isNumber && !isTime) return [];
  const start = isNumber ? '-1' : `${valueTraitsOf(refresh.dialect).typedDateLiterals ? 'date ' : ''}'1900-01-01'`;
  return fixIn(names.sql, { title: `Start from ${start} when the table is empty`, safe: type !== undefined }, [
    before(max, 'coalesce('),
    after(max, `, ${start})`),
  ]);
}
