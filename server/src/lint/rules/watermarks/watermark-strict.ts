import type { Conventions } from '../../../analysis/conventions';
import { keepsDuplicates, rereads } from '../../../analysis/increments/guards';
import { replacesRows } from '../../../analysis/increments/row-versions';
import { hasSibling } from '../../../analysis/increments/siblings';
import { buildsOnStoredRows } from '../../../analysis/increments/stored-rows';
import { enforcedKeysOf, includesKey } from '../../../analysis/keys/declared-keys';
import { nullKeysOf } from '../../../analysis/keys/null-keys';
import {
  movingBoundsOf,
  targetWatermarksOf,
  upperBoundsBeside,
  type RowBound,
} from '../../../analysis/predicates/row-bounds';
import type { Grain } from '../../../analysis/time/grain';
import { timeValueOf } from '../../../analysis/time/time-value-of';
import { grainNamedBy, timelineOf } from '../../../analysis/time/timeline';
import { isIncremental } from '../../../semantic/effect';
import type { Operation, Write } from '../../../semantic/write';
import { after, fixIn } from '../../fix-in';
import { operatorOf } from '../../fixes/keywords';
import { defineGuessingRule } from '../../guesses';
import { incrementalSql, latest, typedModelExample } from '../../refreshes/examples';
import { placeIn, quote } from '../../refreshes/places';
import type { Fix } from '../../rule';

const filteredBy = (operator: string) =>
  typedModelExample(
    'orders_now',
    incrementalSql("unique_key='id'", 'id, order_date', `order_date ${operator} ${latest('order_date')}`),
  );

export const watermarkStrict = defineGuessingRule({
  name: 'watermark-strict',
  severity: 'info',
  summary: "`>` against the target's maximum skips rows that arrive later with that same value.",
  harm: `A row that reaches the source after a run, with the value that the run saw last, is never loaded. With a
timestamp that takes a coincidence. With a date or a truncated time it is the rest of that day, and the finding is a
warning. Use \`>=\` with a key that absorbs the overlap. A load that adds new sums to stored ones would count the
overlap twice, so it gets no fix.`,
  silent:
    'The filter looks back, the latest rows are deleted first, or a test or a constraint says that the column is unique.',
  bad: filteredBy('>'),
  good: filteredBy('>='),
  isMinor: true,
  check(write, report, conventions) {
    if (!isIncremental(write.effect)) return;
    for (const bound of targetWatermarksOf(write)) {
      if (bound.inclusive || rereads(write, bound, conventions) !== false || isUnique(write, bound, conventions))
        continue;
      if (hasSibling(write, { effects: ['delete'], on: write.target }, deletesLatestRows)) return;
      const period = periodOf(write, bound, conventions);
      const isAbsorbed = !keepsDuplicates(write);
      const isCountedTwice = isAbsorbed && buildsOnStoredRows(write);
      const advice = isCountedTwice
        ? 'Work those rows out anew from the source, since >= alone would count them twice'
        : `Use >=${isAbsorbed ? '' : ', with a key or an anti-join to absorb the overlap'}`;
      const lost =
        period === 'instant'
          ? `with the same ${quote(write, bound.subject)} as the last one loaded`
          : `for the last ${period} that was loaded`;
      report({
        ...placeIn(write, bound.comparison),
        severity: period === 'instant' || endsBeforeNow(write, bound) ? 'info' : 'warning',
        message: `Rows that arrive later ${lost} never reach ${write.name}. ${advice}.`,
        fixes: !isCountedTwice && storesRereadRowsOnce(write) ? madeInclusive(write, bound) : [],
      });
    }
  },
});

/** The stretch of time whose rows share one value of the filtered column. */
function periodOf(write: Write, { subject, limit }: RowBound, conventions: Conventions): Grain {
  const { grain } = timelineOf(write, timeValueOf(write.lowered, subject), conventions);
  if (grain && (grain !== 'instant' || subject.type?.family === 'timestamp')) return grain;
  return timelineOf(write, limit, conventions).grain ?? 'instant';
}

/** As `where day = (select max(day) …)` or `where day >= :since` does, so that the watermark moves back. */
const deletesLatestRows = (deletion: Operation): boolean =>
  movingBoundsOf(deletion).some(({ side }) => side === 'lower');

function isUnique(write: Write, { subject, limit }: RowBound, conventions: Conventions): boolean {
  const rows = timeValueOf(write.lowered, subject);
  if (rows.floor) return false;
  if (rows.columns.some(({ table, name }) => includesKey([name], enforcedKeysOf(write, table)))) return true;
  const isSerial = (name: string): boolean => conventions.suggests('key', name) && !grainNamedBy(conventions, name);
  return [...rows.columns, ...limit.columns].some(({ name }) => isSerial(name));
}

/** It loads only periods that are over, so that just a late row is lost, and not the rest of a day. */
const endsBeforeNow = (write: Write, lower: RowBound): boolean =>
  upperBoundsBeside(write, lower).some(
    ({ from, limit, inclusive }) =>
      from === 'clock' && limit.floor !== 'instant' && (!inclusive || (limit.days ?? 0) < 0),
  );

/** A collapsing engine cancels rows in pairs, and a NULL key matches no stored row. */
function storesRereadRowsOnce(write: Write): boolean {
  if (write.effect === 'append') return replacesRows(write);
  return (write.effect === 'upsert' || write.effect === 'insert-new') && nullKeysOf(write).length === 0;
}

function madeInclusive({ lowered: { sql } }: Write, bound: RowBound): Fix[] {
  const operator = operatorOf(sql, bound, /[<>]/);
  return operator ? fixIn(sql, { title: 'Include the last value', safe: false }, [after(operator, '=')]) : [];
}
