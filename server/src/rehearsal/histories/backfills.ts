// A scheduler runs an earlier period again, after the one that follows it.
import { DAY, HOUR } from '../../analysis/time/calendar';
import type { Outline } from '../subject';
import type { World } from '../world/world';
import { UNSEEN, type NewPlot } from './arrivals';
import type { History } from './history';
import { LEAD, type Plot } from './plot';
import type { Trial } from './scenario';

/** Two periods with a row each, and one at the instant between them. No two share a key, so their order decides nothing. */
function twoPeriods(plot: Plot): Plot {
  const { step } = plot;
  plot.open();
  plot.age().loadAt(plot.clock + step, { recurring: UNSEEN });
  const clock = plot.clock + step;
  plot.event({ time: clock - (clock % step), recurring: UNSEEN + 1 });
  return plot.loadAt(clock, { recurring: UNSEEN + 2 }).run(clock + step);
}

/** For a script with a range that takes in its end, as BETWEEN does, and so may reach into the next period. */
export function backfillTrials({ timing }: World, { schedule, history }: Outline, newPlot: NewPlot): Trial[] {
  const isHourlyOrDaily = timing.cadence === DAY || timing.cadence === HOUR;
  if (!schedule || !isHourlyOrDaily || !timing.hasClosedEnd || timing.hasWatermark || history) return [];
  const backfilled = (): History => {
    const plot = twoPeriods(newPlot());
    return plot.run(plot.clock + LEAD, plot.clock - plot.step).finish();
  };
  const trial = {
    when: 'a period is run again after the next',
    assumption: 'no period is backfilled',
    history: backfilled,
    control: () => twoPeriods(newPlot()).finish(),
  };
  return [trial];
}
