import { boundsOf, closingBoundOf, type Bound } from '../../../analysis/refresh/bounds';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { appendsBlindly, stampsEachRun } from '../../../analysis/refresh/guards';
import type { TextEdit } from '../../../base/edit';
import { fixIn, ownTextOf } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { matchBetween } from '../refreshes/edits';
import { placeIn, quote } from '../refreshes/places';

const windowOf = (condition: string) => ({
  files: { 'order_log.sql': `insert into order_log\nselect o.id, o.ordered_at\nfrom orders as o\nwhere ${condition};` },
});

export const closedWindow = defineRule<TableRefresh>({
  name: 'closed-window',
  severity: 'warning',
  summary: 'An append reads a window that includes both its ends.',
  harm: `One run's end is the next run's start, so a row at exactly that time is loaded by both. Include one end and
leave out the other.`,
  silent: `A key, an anti-join or an earlier delete absorbs the overlap. The ends are given as parameters and the column
is a date or a number, so that they may name the first and last value of the window.`,
  bad: windowOf('o.ordered_at between :window_start and :window_end'),
  good: windowOf('o.ordered_at >= :window_start and o.ordered_at < :window_end'),
  check(refresh, report) {
    if (refresh.method !== 'append') return;
    for (const lower of boundsOf(refresh)) {
      const upper = closingBoundOf(refresh, lower);
      if (!upper || !appendsBlindly(refresh) || stampsEachRun(refresh)) continue;
      report({
        ...placeIn(refresh, lower.comparison),
        message: `This window includes both its ends, so a row whose ${quote(refresh, lower.subject)} is on the boundary is appended to ${refresh.name} by two runs. Leave out one end.`,
        fixes: halfOpen(refresh, lower, upper),
      });
    }
  },
});

/** A stored maximum was loaded already, so that end is the one to leave out. */
function halfOpen(refresh: TableRefresh, lower: Bound, upper: Bound): Fix[] {
  const { sql } = refresh.names();
  const opensLower = lower.from === 'target';
  const edits: TextEdit[] = [];
  if (lower.comparison === upper.comparison) {
    const between = matchBetween(sql, lower.subject, lower.value, /between/i);
    const and = matchBetween(sql, lower.value, upper.value, /and/i);
    const subject = ownTextOf(sql, lower.subject);
    if (!between || !and || lower.comparison !== lower.condition || subject === undefined) return [];
    edits.push(
      { ...between, text: opensLower ? '>' : '>=' },
      { start: and.end, end: and.end, text: ` ${subject} ${opensLower ? '<=' : '<'}` },
    );
  } else {
    const { subject, value } = opensLower ? lower : upper;
    const sign =
      subject.start < value.start ? matchBetween(sql, subject, value, /=/) : matchBetween(sql, value, subject, /=/);
    if (sign) edits.push({ ...sign, text: '' });
  }
  return fixIn(sql, { title: 'Make the window half-open', safe: false }, edits);
}
