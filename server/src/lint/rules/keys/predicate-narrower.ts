import { boundsOf, type Bound } from '../../../analysis/refresh/bounds';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { dependsOnRun, isFullyKnown } from '../../../analysis/refresh/guards';
import { predicatesOf, type Predicate } from '../../../analysis/refresh/partitions';
import { LENGTHS } from '../../../analysis/refresh/time/grain';
import type { Moment } from '../../../analysis/refresh/time/moment';
import { upstreamOf } from '../../../analysis/refresh/upstream';
import { rowChangesOf } from '../../../compile/plan/row-changes';
import { defineRule } from '../../rule';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn, placeOfConfig, quote } from '../refreshes/places';

const matchingBack = (days: number) =>
  modelExample(
    'orders_now',
    incrementalSql(
      `incremental_strategy='merge', unique_key='id', incremental_predicates=['DBT_INTERNAL_DEST.order_date >= current_date - ${days}']`,
      'id, amount, order_date',
      'order_date >= current_date - 7',
    ),
  );

export const predicateNarrower = defineRule<TableRefresh>({
  name: 'predicate-narrower',
  severity: 'warning',
  summary: "`incremental_predicates`, or a merge's own condition, cover a shorter range than the source's filter.",
  harm: `The merge looks for stored rows only within the predicate's range. An older row that the filter lets through
finds no match there, and is inserted again. Databricks's \`delete+insert\` applies the predicate to the new rows, so
there the older row is dropped. Let the predicate reach back at least as far as the filter.`,
  silent: 'The two cannot be compared: they are on different columns, or one is not counted back from the clock.',
  bad: matchingBack(2),
  good: matchingBack(7),
  check(refresh, report) {
    if (refresh.method !== 'upsert' && refresh.method !== 'insert-new') return;
    const filtersBatch = Boolean(refresh.model && rowChangesOf(refresh.model)?.batchFilter.length);
    for (const predicate of predicatesOf(refresh)) {
      const bound = widerBound(refresh, predicate);
      if (!bound && (filtersBatch || !readsAllRows(refresh))) continue;
      const { written } = predicate;
      const place =
        typeof written !== 'number'
          ? placeIn(refresh, written)
          : refresh.model &&
            placeOfConfig(refresh.model, ['predicates', 'incremental_predicates'], (items) => items[written]);
      if (!place) continue;
      const wider = bound ? `the filter ${quote(refresh, bound.comparison)}` : 'the unfiltered query';
      report({
        ...place,
        message: filtersBatch
          ? `This keeps new rows over a shorter range than ${wider} reads, so the older ones are dropped and never reach ${refresh.name}. Use the same range in both.`
          : `This looks for stored rows over a shorter range than ${wider} reads, so the older rows find no match and are added to ${refresh.name} again. Use the same range in both.`,
        links: bound
          ? [{ location: placeIn(refresh, bound.comparison).location, message: "The source's filter." }]
          : [],
      });
    }
  },
});

/** A script's source may be a staging table that holds only the latest rows. */
const readsAllRows = (refresh: TableRefresh): boolean =>
  refresh.model !== undefined && boundsOf(refresh).length === 0 && isFullyKnown(refresh) && !dependsOnRun(refresh);

/** Whether `a` is before `b` at every time of day, or they differ only in that `a` is cut further down. */
function reachesFurther(a: Moment, b: Moment): boolean {
  if (a.base !== 'clock' || !a.isExact || !b.isExact || a.days === undefined || b.days === undefined) return false;
  const [cutOfA, cutOfB] = [LENGTHS[a.floor ?? 'instant'], LENGTHS[b.floor ?? 'instant']];
  // A month has from 28 to 31 days.
  const slack = Math.abs(b.days) >= 28 ? Math.abs(b.days) / 25 : 0;
  if (a.days === b.days) return cutOfA > cutOfB;
  return a.days < b.days - slack - (cutOfB > cutOfA ? cutOfB : 0);
}

function widerBound(refresh: TableRefresh, { stored, limit }: Predicate): Bound | undefined {
  const lower = boundsOf(refresh).filter(({ side }) => side === 'lower');
  const column = lower.some((bound) => reachesFurther(bound.limit, limit)) ? stored() : undefined;
  if (!column) return undefined;
  const names = refresh.names();
  const { columns, inputs } = upstreamOf(names, [column]);
  const own = lower.filter(({ subject }) => {
    const limited = upstreamOf(names, [subject]);
    return (
      [...limited.inputs].every((input) => inputs.has(input)) && [...limited.columns].some((each) => columns.has(each))
    );
  });
  return own.every((bound) => reachesFurther(bound.limit, limit)) ? own[0] : undefined;
}
