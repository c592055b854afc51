import { dependsOnRun, isFullyKnown } from '../../../analysis/increments/run-dependence';
import { boundsIn, type Bound } from '../../../analysis/predicates/bounds';
import { boundsOver, movingBoundsOf, type RowBound } from '../../../analysis/predicates/row-bounds';
import { reachesFurtherBack } from '../../../analysis/time/time-value';
import { rowChangesOf } from '../../../plan/row-changes';
import { upstreamOf } from '../../../semantic/follow';
import { findIn } from '../../../semantic/walk';
import { writtenColumn, type Write } from '../../../semantic/write';
import { incrementalSql, modelExample } from '../../refreshes/examples';
import { placeIn, placeOfConfig, quote } from '../../refreshes/places';
import { defineRule } from '../../rule';

const matchingBack = (days: number) =>
  modelExample(
    'orders_now',
    incrementalSql(
      `incremental_strategy='merge', unique_key='id', incremental_predicates=['DBT_INTERNAL_DEST.order_date >= current_date - ${days}']`,
      'id, amount, order_date',
      'order_date >= current_date - 7',
    ),
  );

export const predicateNarrower = defineRule<Write>({
  name: 'predicate-narrower',
  severity: 'warning',
  summary: "`incremental_predicates`, or a merge's own condition, cover a shorter range than the source's filter.",
  harm: `The merge looks for stored rows only within the predicate's range. An older row that the filter lets through
finds no match there, and is inserted again. Databricks's \`delete+insert\` applies the predicate to the new rows, so
there the older row is dropped. Let the predicate reach back at least as far as the filter.`,
  silent: 'The two cannot be compared: they are on different columns, or one is not counted back from the clock.',
  bad: matchingBack(2),
  good: matchingBack(7),
  check(write, report) {
    const { model, effect, lowered } = write;
    if (effect !== 'upsert' && effect !== 'insert-new') return;
    const filtersBatch = Boolean(model && rowChangesOf(model)?.batchFilter.length);
    for (const { condition, configIndex } of write.predicates) {
      const predicate = boundsIn(lowered, condition).find(
        ({ side, limit }) => side === 'lower' && limit.base === 'clock',
      );
      const wider = predicate && widerBoundThan(write, predicate);
      if (!predicate || (!wider && (filtersBatch || !readsAllRows(write)))) continue;
      const place =
        model && configIndex !== undefined
          ? placeOfConfig(model, ['predicates', 'incremental_predicates'], (items) => items[configIndex])
          : placeIn(write, predicate.comparison);
      const reader = wider ? `the filter ${quote(write, wider.comparison)}` : 'the unfiltered query';
      report({
        ...place,
        message: filtersBatch
          ? `This keeps new rows over a shorter range than ${reader} reads, so the older ones are dropped and never reach ${write.name}. Use the same range in both.`
          : `This looks for stored rows over a shorter range than ${reader} reads, so the older rows find no match and are added to ${write.name} again. Use the same range in both.`,
        links: wider ? [{ location: placeIn(write, wider.comparison).location, message: "The source's filter." }] : [],
      });
    }
  },
});

/** A script's source may be a staging table that holds only the latest rows. */
const readsAllRows = (write: Write): boolean =>
  write.model !== undefined && movingBoundsOf(write).length === 0 && isFullyKnown(write) && !dependsOnRun(write);

/** Every lower bound on what fills the predicate's column must reach further back. */
function widerBoundThan(write: Write, { subject, limit }: Bound): RowBound | undefined {
  const lower = movingBoundsOf(write).filter(({ side }) => side === 'lower');
  const isWider = (bound: Bound): boolean => reachesFurtherBack(bound.limit, limit);
  const [reference, more] = lower.some(isWider) ? findIn(subject, 'column') : [];
  const column = reference && !more && writtenColumn(write, reference.column.name);
  if (!column) return undefined;
  const upstream = upstreamOf([column]);
  const own = boundsOver(lower, [column]).filter((bound) =>
    [...upstreamOf([bound.subject])].some((each) => upstream.has(each)),
  );
  return own.every(isWider) ? own[0] : undefined;
}
