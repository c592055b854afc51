// The scenarios that befall every load: rows arrive, a run is repeated, and time passes.
import { cutTo, DAY } from '../../analysis/time/calendar';
import type { Outline } from '../subject';
import { isTime, type World } from '../world/world';
import { forLoad, newRows, plainRuns, UNSEEN, type NewPlot } from './arrivals';
import { backfillTrials } from './backfills';
import type { EventPlan } from './events';
import type { History } from './history';
import { LEAD, type Plot } from './plot';
import type { Scenario, Trial } from './scenario';
import { acrossAnEdge, partingLookbackOf, TWO_USUAL_ROWS, unlikeRowTrials } from './split-groups';
import { thresholdTrials } from './thresholds';

/** Past any quarter or year in which a row may expire. */
const LONG_PAUSE = 400 * DAY;

export function alwaysExpected(world: World, outline: Outline, newPlot: NewPlot): Scenario[] {
  const rerun: Trial = {
    when: 'a run is repeated',
    assumption: 'no run is repeated',
    history() {
      const plot = plainRuns(newPlot());
      return plot.run(plot.clock + LEAD).finish();
    },
  };
  return [
    forLoad('new-rows', true, ...arrivalTrials(world, newPlot)),
    forLoad('rerun', true, rerun, ...backfillTrials(world, outline, newPlot)),
    forLoad('time-passes', true, ...pauseTrials(world, newPlot)),
  ];
}

function arrivalTrials(world: World, newPlot: NewPlot): Trial[] {
  const { timing, runsOncePerPeriod, escapes, routes, inputs } = world;
  const trial = (when: string, play: (plot: Plot) => History): Trial => ({
    when,
    assumption: 'no new rows arrive',
    history: () => play(newPlot()),
  });
  const trials = [trial('new rows arrive', newRows), trial('new rows arrive', (plot) => plainRuns(plot).finish())];
  if (timing.hasClockWindow && !timing.cadence && !timing.isDaily && !runsOncePerPeriod)
    trials.push(trial('a row arrives shortly before midnight', beforeMidnight));
  if (timing.isTriggered && !timing.isDaily) trials.push(trial('a row arrives shortly after a run', afterARun));
  if (timing.goesByWeeks && !timing.cadence) trials.push(trial('rows arrive on a Sunday and a Monday', overAWeekend));
  const hasKeyedGroups = inputs.some(({ slots }) =>
    slots.some(({ isInTargetKey, domain }) => isInTargetKey && domain.recurs === 'freely'),
  );
  const hasRecurringKeys = hasKeyedGroups && newPlot().variety === 'recurring';
  const lookback = partingLookbackOf(world);
  if (hasRecurringKeys && lookback)
    trials.push(trial('new rows arrive', (plot) => acrossAnEdge(plot, TWO_USUAL_ROWS, lookback)));
  if (hasRecurringKeys && routes.length > 1)
    trials.push(trial('a value comes through one arm of a union, and later through another', acrossArms));
  for (const pins of escapes)
    trials.push(
      trial("a row passes the increment's filter by another arm of its OR", (plot) => readAgain(plot, { pins })),
    );
  if (timing.cutsFractions)
    trials.push(trial('a time has a fraction of a second', (plot) => readAgain(plot, { hasFraction: true })));
  return [...trials, ...thresholdTrials(world, newPlot), ...unlikeRowTrials(world, newPlot)];
}

/** However often a load runs, some rows come between its last run of one day and the end of that day. */
function beforeMidnight(plot: Plot): History {
  plot.open();
  const midnight = cutTo(plot.age().clock, 'day') + DAY;
  plot.event({ time: midnight - LEAD / 2 });
  return plot.run(midnight + LEAD / 2).finish();
}

function afterARun(plot: Plot): History {
  plot.open();
  plot.age().event({ time: plot.clock + LEAD });
  return plot.run(plot.clock + plot.step).finish();
}

/** Weeks start on either day, and a filter and a group may disagree on which. */
function overAWeekend(plot: Plot): History {
  plot.open();
  const sunday = plot.start + (7 - new Date(plot.start).getUTCDay()) * DAY;
  for (const days of [0, 1, 2, 7, 8, 14, 15]) plot.loadAt(sunday + days * DAY);
  return plot.finish();
}

/** The usual event has a row in each arm, so that all arms are equally old for each value. */
function acrossArms(plot: Plot): History {
  const { routes } = plot.world;
  plot.event({ time: plot.start - 3 * plot.step - LEAD, routes: routes.slice(0, 1), recurring: UNSEEN });
  plot.open();
  return plot
    .age()
    .loadAt(plot.clock + plot.step, { routes: routes.slice(1), recurring: UNSEEN })
    .finish();
}

/** For a row that does its harm when the next run reads it too. */
function readAgain(plot: Plot, plan: Partial<EventPlan>): History {
  plot.open();
  plot.age().loadAt(plot.clock + plot.step, plan);
  return plot.run(plot.clock + plot.step).finish();
}

function pauseTrials({ testedByClock, timing }: World, newPlot: NewPlot): Trial[] {
  const words = { when: 'time passes', assumption: 'no time passes' };
  const pause = (length: number | undefined, plan: Partial<EventPlan>): History => {
    const plot = newPlot();
    plot.open(undefined, plan);
    return plot
      .age(false)
      .run(plot.clock + (length ?? plot.step))
      .finish();
  };
  const short = { ...words, history: () => pause(undefined, {}) };
  if (testedByClock.length === 0) return [short];
  // What is known to note a past moment stays in the past.
  const ahead = testedByClock.filter((slot) => isTime(slot) && !slot.notes && !slot.isBounded && !slot.isJoined);
  return [short, { ...words, history: () => pause(timing.cadence ?? LONG_PAUSE, { ahead }) }];
}
