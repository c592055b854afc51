import { conventionsOf, type Conventions } from '../../../analysis/conventions';
import { relationsOf } from '../../../analysis/predicates/flow';
import { targetWatermarksOf } from '../../../analysis/predicates/row-bounds';
import type { TimeValue } from '../../../analysis/time/time-value';
import { timelineOf } from '../../../analysis/time/timeline';
import { once } from '../../../base/query';
import { valueTraitsOf } from '../../../dialects/value-traits';
import { isIncremental } from '../../../semantic/effect';
import type { Call } from '../../../semantic/expr';
import { isTemporal } from '../../../semantic/types/type';
import type { Write } from '../../../semantic/write';
import { after, before, fixIn } from '../../fix-in';
import { incrementalSql, latest, modelExample } from '../../refreshes/examples';
import { placeIn } from '../../refreshes/places';
import { defineRule, type Fix } from '../../rule';

const filteredBy = (limit: string) =>
  modelExample('orders_now', incrementalSql("unique_key='id'", 'id, updated_at', `updated_at >= ${limit}`));

export const nullWatermark = defineRule<Write>({
  name: 'null-watermark',
  severity: 'info',
  summary: 'The watermark is NULL while the target is empty.',
  harm: `\`max\` of no rows is NULL, and no row compares as greater than NULL. A target that is once empty, because its
first run found nothing or someone cleared it, stays empty for good. Give \`coalesce\` a value to start from.`,
  silent:
    'The watermark has a fallback, or an `OR` provides for it. On ClickHouse, where `max` of no rows is a default.',
  bad: filteredBy('(select max(updated_at) from {{ this }})'),
  good: filteredBy(latest('updated_at')),
  isMinor: true,
  check(write, report) {
    if (!isIncremental(write.effect) || write.load.dialect.defaultsInPlaceOfNull || write.guard) return;
    const conventions = conventionsOf(write.lowered.sql);
    for (const { limit, comparison } of targetWatermarksOf(write)) {
      if (limit.hasFallback || !limit.isExact || !limit.reading) continue;
      report({
        ...placeIn(write, comparison),
        message: `If ${write.name} is ever empty, this watermark is NULL and no row passes, so it stays empty. Wrap it in coalesce.`,
        fixes: coalesced(write, limit, limit.reading, conventions),
      });
    }
  },
});

/** A value that is before any that the column holds. */
function startOf(write: Write, limit: TimeValue, { type }: Call, conventions: Conventions): string | undefined {
  if (type ? type.family === 'integer' : limit.columns.some(({ name }) => conventions.suggests('key', name)))
    return '-1';
  const isTime = type ? isTemporal(type) : timelineOf(write, limit, conventions).grain !== undefined;
  return isTime ? `${valueTraitsOf(write.load.dialect).typedDateLiterals ? 'date ' : ''}'1900-01-01'` : undefined;
}

const groupedCallsOf = once(
  (write: Write): ReadonlySet<Call> =>
    new Set(
      relationsOf(write).flatMap((each) => (each.kind === 'aggregate' && each.groups.length > 0 ? each.calls : [])),
    ),
);

function coalesced(write: Write, limit: TimeValue, max: Call, conventions: Conventions): Fix[] {
  // Where the maximum is taken for each key, a new key has no row to coalesce.
  const start = groupedCallsOf(write).has(max) ? undefined : startOf(write, limit, max, conventions);
  if (start === undefined) return [];
  const fix = { title: `Start from ${start} when the table is empty`, safe: max.type !== undefined };
  return fixIn(write.lowered.sql, fix, [before(max, 'coalesce('), after(max, `, ${start})`)]);
}
