// Groups that pass a threshold only with both their earlier rows and a new one.
import type { Cell } from '../engine';
import type { Threshold } from '../world/summaries';
import { acceptedIn, type Domain, type Pins, type World } from '../world/world';
import { UNSEEN, type NewPlot } from './arrivals';
import { valueAt } from './events';
import type { Trial } from './scenario';
import { hasRecurringGroups, pinsFor, trialsOf, type Group } from './split-groups';

/** Enough for `count(*) > 100`. Shrinking tries to do without each row, so more would be slow. */
const MOST_ROWS = 101;
const MOST_THRESHOLDS = 3;

/** What each row adds: half the total, or as much as a filter or a test of the column allows. */
function shareOf({ total, summed: [domain] }: Threshold): number {
  if (!domain) return 1;
  const accepted = acceptedIn(domain)?.map(Number);
  const most = Math.min(Math.ceil(total / 2), domain.ceiling ?? Infinity);
  return accepted ? Math.max(0, ...accepted.filter((value) => value <= most)) : Math.max(0, most);
}

const rowCountOf = (threshold: Threshold): number => Math.ceil(threshold.total / shareOf(threshold));

const triedThresholdsOf = ({ summaries }: World): Threshold[] =>
  summaries.thresholds.filter((each) => rowCountOf(each) <= MOST_ROWS).slice(0, MOST_THRESHOLDS);

function groupReaching(threshold: Threshold, { summaries, timing }: World): Group {
  const passing = pinsFor(summaries.tests, 'passing');
  const pinsOfRow = (row: number): Pins => {
    const pins = new Map<Domain, Cell>(passing);
    for (const domain of threshold.distinct) {
      const accepted = acceptedIn(domain);
      pins.set(domain, accepted?.[row % accepted.length] ?? valueAt(domain, UNSEEN + row));
    }
    // The other factors of a product leave it as it is.
    for (const [index, domain] of threshold.summed.entries())
      pins.set(domain, index === 0 ? String(shareOf(threshold)) : (acceptedIn(domain)?.[0] ?? '1'));
    return pins;
  };
  const earlier = Array.from({ length: rowCountOf(threshold) - 1 }, (_, row) => pinsOfRow(row));
  return { earlier, later: pinsOfRow(earlier.length), hasWholeTwin: timing.hasWatermark };
}

export const thresholdTrials = (world: World, newPlot: NewPlot): Trial[] =>
  triedThresholdsOf(world).flatMap((threshold) =>
    trialsOf(world, newPlot, "a group's total passes a threshold", groupReaching(threshold, world)),
  );

/** A verdict must not seem to cover a total that no group came near. */
export function untriedThresholdsOf(world: World, newPlot: NewPlot): string[] {
  if (!hasRecurringGroups(world, newPlot)) return [];
  const tried = triedThresholdsOf(world);
  return world.summaries.thresholds
    .filter((each) => !tried.includes(each))
    .map(({ total }) => `a group whose total reaches ${total}`);
}
