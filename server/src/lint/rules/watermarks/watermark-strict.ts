import { factsIn } from '../../../analysis/columns/facts';
import { upperBoundsBeside, watermarksOf, type Bound } from '../../../analysis/refresh/bounds';
import type { StepKind } from '../../../analysis/refresh/companions';
import { isIncremental, type TableRefresh } from '../../../analysis/refresh/description';
import { aggregatesIn, isSelect, targetReadsOf, type TableRead } from '../../../analysis/refresh/flow';
import { isTargetChangedBy, readsStoredRows, rereads } from '../../../analysis/refresh/guards';
import { nullKeysOf } from '../../../analysis/refresh/null-keys';
import { engineOf } from '../../../analysis/refresh/of-model';
import { namesId } from '../../../analysis/refresh/time/column-names';
import { momentOf, timelineOf } from '../../../analysis/refresh/time/timeline';
import { addsToStored } from '../../../analysis/refresh/totals';
import { isTestedUnique } from '../../../analysis/refresh/unique-keys';
import { boundsIn } from '../../../analysis/scripts/ranges';
import { tableFactsOf } from '../../../semantic/scripts/table-facts';
import { after, fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { matchBetween } from '../refreshes/edits';
import { incrementalSql, latest, modelExample } from '../refreshes/examples';
import { placeIn, quote } from '../refreshes/places';

const filteredBy = (operator: string) =>
  modelExample(
    'orders_now',
    incrementalSql("unique_key='id'", 'id, order_date', `order_date ${operator} ${latest('order_date')}`),
  );

export const watermarkStrict = defineRule<TableRefresh>({
  name: 'watermark-strict',
  severity: 'info',
  summary: "`>` against the target's maximum skips rows that arrive later with that same value.",
  harm: `A row that reaches the source after a run, with the value that the run saw last, is never loaded. With a
timestamp that takes a coincidence. With a date or a truncated time it is the rest of that day, and the finding is a
warning. Use \`>=\` with a key that absorbs the overlap. A load that adds new sums to stored ones would count the
overlap twice, so it gets no fix.`,
  silent: 'The filter looks back, the latest rows are deleted first, or the column is an id or is tested to be unique.',
  bad: filteredBy('>'),
  good: filteredBy('>='),
  check(refresh, report) {
    if (!isIncremental(refresh)) return;
    for (const bound of watermarksOf(refresh)) {
      if (bound.inclusive || rereads(refresh, bound) !== false || isUnique(refresh, bound)) continue;
      if (isTargetChangedBy(refresh, deletesLatestRows)) return;
      const { grain = 'instant' } = timelineOf(refresh, momentOf(refresh, bound.subject));
      const { grain: stored = 'instant' } = timelineOf(refresh, bound.limit);
      const period =
        grain === 'instant' && factsIn(refresh.names(), bound.subject).type !== 'timestamp' ? stored : grain;
      const isAbsorbed = refresh.method !== 'append';
      const isCountedTwice = isAbsorbed && buildsOnStoredRows(refresh);
      const advice = isCountedTwice
        ? 'Work those rows out anew from the source, since >= alone would count them twice'
        : `Use >=${isAbsorbed ? '' : ', with a key or an anti-join to absorb the overlap'}`;
      const lost =
        period === 'instant'
          ? `with the same ${quote(refresh, bound.subject)} as the last one loaded`
          : `for the last ${period} that was loaded`;
      report({
        ...placeIn(refresh, bound.comparison),
        severity: period === 'instant' || endsBeforeNow(refresh, bound) ? 'info' : 'warning',
        message: `Rows that arrive later ${lost} never reach ${refresh.name}. ${advice}.`,
        fixes: !isCountedTwice && storesRereadRowsOnce(refresh) ? madeInclusive(refresh, bound) : [],
      });
    }
  },
});

/** As `where day = (select max(day) …)` or `where day >= :since` does, so that the watermark moves back. */
const deletesLatestRows: StepKind = ({ statement }) =>
  statement.kind === 'delete' &&
  boundsIn(statement.where).some(({ side, value }) => side === 'lower' && value.kind !== 'literal');

function isUnique(refresh: TableRefresh, { subject, limit }: Bound): boolean {
  return [...momentOf(refresh, subject).columns, ...limit.columns].some(
    ({ name, table }) =>
      (namesId(name) && !/date|day|time/i.test(name)) ||
      (table.node && !table.isThis && isTestedUnique(table.node, [name])),
  );
}

/** It loads only periods that are over, so that just a late row is lost, and not the rest of a day. */
const endsBeforeNow = (refresh: TableRefresh, lower: Bound): boolean =>
  upperBoundsBeside(refresh, lower).some(
    ({ from, limit, inclusive }) =>
      from === 'clock' && limit.floor !== 'instant' && (!inclusive || (limit.days ?? 0) < 0),
  );

/** As `stored.total + new.total` does, in a join, in a subquery or in a merge's update. */
function buildsOnStoredRows(refresh: TableRefresh): boolean {
  const watermarks = new Set(watermarksOf(refresh).map(({ limit }) => limit.reading));
  const readsMore = ({ scope }: TableRead): boolean =>
    !isSelect(scope) || !aggregatesIn(scope.owner).every((call) => watermarks.has(call));
  return readsStoredRows(refresh) || addsToStored(refresh) || targetReadsOf(refresh).some(readsMore);
}

/** A collapsing engine cancels rows in pairs, and a NULL key matches no stored row. */
function storesRereadRowsOnce(refresh: TableRefresh): boolean {
  const { method, model, step, workspace } = refresh;
  if (method !== 'fold') return (method === 'upsert' || method === 'insert-new') && nullKeysOf(refresh).length === 0;
  const engine = model ? engineOf(model) : step?.target && tableFactsOf(workspace, step.sql, step.target.key)?.engine;
  return /replacing/i.test(engine ?? '');
}

function madeInclusive(refresh: TableRefresh, { subject, value }: Bound): Fix[] {
  const { sql } = refresh.names();
  const operator =
    subject.start < value.start ? matchBetween(sql, subject, value, />/) : matchBetween(sql, value, subject, /</);
  return operator ? fixIn(sql, { title: 'Include the last value', safe: false }, [after(operator, '=')]) : [];
}
