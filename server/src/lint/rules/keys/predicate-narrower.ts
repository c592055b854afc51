import { dependsOnRun, isFullyKnown } from '../../../analysis/increments/run-dependence';
import { filterWiderThan, type WiderFilter } from '../../../analysis/increments/unmatched-rows';
import { boundsIn, type Bound } from '../../../analysis/predicates/bounds';
import { movingBoundsOf } from '../../../analysis/predicates/row-bounds';
import { plannedChangesOf } from '../../../plan/row-changes';
import type { Write } from '../../../semantic/write';
import { defineGuessingRule } from '../../guesses';
import { incrementalSql, modelExample } from '../../refreshes/examples';
import { linkIn, placeIn, placeOfConfig, quote } from '../../refreshes/places';

const matchingBack = (days: number) =>
  modelExample(
    'orders_now',
    incrementalSql(
      `incremental_strategy='merge', unique_key='id', incremental_predicates=['DBT_INTERNAL_DEST.order_date >= current_date - ${days}']`,
      'id, amount, order_date',
      'order_date >= current_date - 7',
    ),
  );

export const predicateNarrower = defineGuessingRule({
  name: 'predicate-narrower',
  severity: 'warning',
  summary: "`incremental_predicates`, or a merge's own condition, cover a shorter range than the source's filter.",
  harm: `The merge looks for stored rows only within the predicate's range. An older row that the filter lets through
finds no match there, and is inserted again. Databricks's \`delete+insert\` applies the predicate to the new rows, so
there the older row is dropped. Let the predicate reach back at least as far as the filter.

The same limit in both is not enough where the predicate is on the row's day or month and the filter on its own time. A
filter that goes back to the latest stored rows outruns a predicate on the clock when no row comes for a while. That is a
note where it takes more than a week.`,
  silent:
    'The two cannot be compared: they are on unrelated columns, or the predicate is not counted back from the clock.',
  bad: matchingBack(2),
  good: matchingBack(7),
  check(write, report, conventions) {
    const { model, effect, lowered } = write;
    if (effect !== 'upsert' && effect !== 'insert-new') return;
    const filtersBatch = Boolean(model && plannedChangesOf(model)?.batchFilter.length);
    for (const { condition, configIndex } of write.predicates) {
      const predicate = boundsIn(lowered, condition).find(
        ({ side, limit }) => side === 'lower' && limit.base === 'clock',
      );
      const wider = predicate && filterWiderThan(write, predicate, conventions);
      const isHarmful = wider ? !filtersBatch || wider.cause !== 'watermark' : !filtersBatch && readsAllRows(write);
      if (!predicate || !isHarmful) continue;
      const place =
        model && configIndex !== undefined
          ? placeOfConfig(model, ['predicates', 'incremental_predicates'], (items) => items[configIndex])
          : placeIn(write, predicate.comparison);
      const needsLongPause =
        wider?.cause === 'watermark' && (predicate.limit.days ?? -Infinity) < -LIKELY_PAUSE_IN_DAYS;
      report({
        ...place,
        severity: needsLongPause ? 'info' : 'warning',
        message: harmOf(write, predicate, wider, filtersBatch),
        links: wider ? [linkIn(write, wider.bound.comparison, "The source's filter.")] : [],
      });
    }
  },
});

/** A script's source may be a staging table that holds only the latest rows. */
const readsAllRows = (write: Write): boolean =>
  write.model !== undefined && movingBoundsOf(write).length === 0 && isFullyKnown(write) && !dependsOnRun(write);

/** A source may well be quiet over a weekend or a holiday, or a load stand still that long. */
const LIKELY_PAUSE_IN_DAYS = 7;

function harmOf(write: Write, predicate: Bound, wider: WiderFilter | undefined, filtersBatch: boolean): string {
  const reader = wider ? `the filter ${quote(write, wider.bound.comparison)}` : 'the unfiltered query';
  const outcome = filtersBatch
    ? `are dropped and never reach ${write.name}`
    : `find no match and are added to ${write.name} again`;
  if (wider?.cause === 'watermark')
    return `This follows the clock, while ${reader} goes back to the latest stored rows. If no row comes for longer than this range, they ${outcome}. Use the same range in both.`;
  if (wider?.cause === 'cut')
    return `This tests the start of a row's ${wider.period}, which may be too early though the row itself passes ${reader}. Such rows ${outcome}. Cut this limit to the ${wider.period} too.`;
  return filtersBatch
    ? `This keeps new rows over a shorter range than ${reader} reads, so the older ones ${outcome}. Use the same range in both.`
    : `This looks for stored rows over a shorter range than ${reader} reads, so the older rows ${outcome}. Use the same range in both.`;
}
