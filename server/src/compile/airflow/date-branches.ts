// Finds the runs for which a template gives other SQL, by rendering it for the dates that templates single out.
import type { Rendered } from '../../jinja/render';
import { dailyRunEndingAt, DAY, ORDINARY_DAY, timeIn, type DagRun } from './dag-run';
import { followsTime } from './run-values';

/** Each is checked as a script of its own. */
const MOST_BRANCHES = 8;

/** For all renders together. */
const MOST_STEPS = 2_000_000;

const MOST_WRITTEN_DATES = 20;

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Each day of a month, the days around the start of each month, and each hour of a day. */
function calendarTimes(): number[] {
  const year = ORDINARY_DAY.getUTCFullYear();
  const month = ORDINARY_DAY.getUTCMonth();
  return [
    ...upTo(31).map((index) => Date.UTC(year, month, index + 2)),
    ...upTo(12).flatMap((each) => [0, 1, 2].map((day) => Date.UTC(year, each, day))),
    ...upTo(24).map((hour) => Date.UTC(year, month, ORDINARY_DAY.getUTCDate(), hour)),
  ];
}

/** A template may keep its old logic for the runs before a date, which a backfill still takes. */
function timesAroundWrittenDates(text: string): number[] {
  const written = [...text.matchAll(/\b((?:19|20)\d\d)(?:-|, *|)(\d\d?)(?:-|, *|)(\d\d?)\b/g)];
  return written.slice(0, MOST_WRITTEN_DATES).flatMap(([, year = '', month = '', day = '']) => {
    const time = timeIn(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`);
    return time === undefined ? [] : [time - DAY, time, time + DAY, time + 2 * DAY];
  });
}

/** The same for two renders that take the same branches, however often a loop turns. */
function branchesTakenBy({ map }: Rendered): string {
  const fixed = map.segments.filter((segment) => !followsTime(segment));
  return JSON.stringify([...new Set(fixed.map(({ site, piece }) => `${site.start} ${piece.text}`))]);
}

/** The time at which one run starts for each other way through the template. `text` is the template's own. */
export function startsOfOtherBranches(
  ordinary: Rendered,
  renderFor: (run: DagRun) => Rendered,
  text: string,
): number[] {
  const seen = new Set([branchesTakenBy(ordinary)]);
  const starts: number[] = [];
  let steps = ordinary.steps;
  for (const time of [...calendarTimes(), ...timesAroundWrittenDates(text)]) {
    if (starts.length === MOST_BRANCHES || steps > MOST_STEPS) break;
    const rendered = renderFor(dailyRunEndingAt(time));
    steps += rendered.steps;
    const branches = branchesTakenBy(rendered);
    if (rendered.errors.length === 0 && !seen.has(branches)) starts.push(time);
    seen.add(branches);
  }
  return starts;
}
