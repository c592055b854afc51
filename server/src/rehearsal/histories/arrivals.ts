// Scenarios in which rows only arrive, and none changes.
import { DAY, durationText, HOUR, MINUTE, startOfMonth } from '../../analysis/time/calendar';
import { nameList } from '../../base/word-list';
import { isBounded, isTime, type Input, type World } from '../world/world';
import { valueAt, type EventPlan } from './events';
import type { History } from './history';
import { LEAD, MOST_STEPS, type Plot } from './plot';
import type { Scenario, Trial } from './scenario';

export type NewPlot = () => Plot;

/** Twice on the first day, and across a day and a month. Others fall where the edge of a window parts the first rows. */
function clocksOf({ start, step, reach, world }: Plot): number[] {
  const { lookbacks, cadence, isDaily } = world.timing;
  const nextMonth = startOfMonth(start, 1) + (start % DAY);
  const sameDay = isDaily || step < DAY || world.runsOncePerPeriod ? [] : [start + 6 * HOUR];
  if (cadence) {
    const end = Math.max(start + reach + step, step === DAY ? nextMonth + DAY : 0);
    const count = Math.min(Math.floor((end - start) / step), MOST_STEPS);
    return [...sameDay, ...Array.from({ length: count }, (_, index) => start + (index + 1) * step)];
  }
  const edges = lookbacks.flatMap((lookback) => [start + 3 * HOUR + lookback, start + 27 * HOUR + lookback]);
  const clocks = [...sameDay, start + 18 * HOUR, ...edges, nextMonth]
    .map((clock) => clock - (clock % MINUTE))
    .sort((a, b) => a - b);
  const periodOf = (clock: number): number => Math.floor(clock / (isDaily ? DAY : HOUR));
  return [...clocks, (clocks.at(-1) ?? start) + DAY].filter(
    (clock, index) => periodOf(clock) > periodOf(clocks[index - 1] ?? start),
  );
}

/** Past the position of any value that recurs. */
export const UNSEEN = 20;

export function newRows(plot: Plot, plan: Partial<EventPlan> = {}): History {
  const { world, variety } = plot;
  plot.open(undefined, plan);
  const clocks = clocksOf(plot);
  for (const [index, clock] of clocks.entries()) {
    // Two events of one batch share their values: first old ones, and last one that no earlier run has seen.
    const isLast = index > 0 && index === clocks.length - 1;
    const own = isLast ? { ...plan, recurring: UNSEEN } : plan;
    if ((index === 0 || isLast) && variety !== 'distinct' && !world.timing.isDaily)
      plot.event({ time: clock - 2 * LEAD, ...own });
    plot.loadAt(clock, own);
  }
  const turnsRowsAway = world.inputs.some(({ slots }) => slots.some(({ domain }) => domain.rejected.size > 0));
  return (turnsRowsAway ? plot.loadAt(plot.clock + plot.step, { ...plan, isOdd: true }) : plot).finish();
}

/** What the other scenarios add their one change to. If this differs, they can tell nothing. */
export function plainRuns(plot: Plot): Plot {
  plot.open();
  return plot.age().loadAt(plot.clock + plot.step);
}

export const forLoad = (name: Scenario['name'], isExpected: boolean, ...trials: Trial[]): Scenario => ({
  name,
  input: undefined,
  isExpected,
  trials,
});

export function oddSchedules(world: World, newPlot: NewPlot): Scenario[] {
  const longest = world.timing.lookbacks.at(-1);
  const tie: Trial = {
    when: "a row arrives with the watermark's own value",
    assumption: "no row arrives later with the watermark's own value",
    history() {
      const plot = newPlot();
      plot.open();
      // A row of a known group may not be stored, or have a key that its input has for that time already.
      const time = plot.age().loadAt(plot.clock + plot.step, { recurring: UNSEEN }).clock - LEAD;
      plot.event({ time, recurring: UNSEEN + 1 });
      return plot.loadAt(plot.clock + plot.step, { time }).finish();
    },
  };
  const emptyStart: Trial = {
    when: 'the first run finds no rows',
    assumption: 'the first run finds rows',
    history() {
      const plot = newPlot();
      return plot
        .run(plot.start)
        .loadAt(plot.start + plot.step)
        .finish();
    },
  };
  const missedRuns: Trial = {
    when: 'some runs are missed',
    assumption: longest ? `runs are no more than ${durationText(longest)} apart` : 'no run is missed',
    history() {
      const plot = newPlot();
      plot.open();
      plot.event({ time: plot.start + plot.step - LEAD });
      return plot
        .loadAt(startOfMonth(plot.start, 1) + (plot.start % DAY) + Math.ceil(plot.reach / DAY + 1) * DAY)
        .finish();
    },
  };
  const hasTimeWatermark =
    world.timing.hasWatermark && world.inputs.some(({ slots }) => slots.some((slot) => slot.isBounded && isTime(slot)));
  return [
    ...(hasTimeWatermark ? [forLoad('tie', false, tie)] : []),
    ...ofSchedule(world, newPlot),
    forLoad('empty-start', false, emptyStart),
    ...(world.runsOncePerPeriod ? [] : [forLoad('missed-runs', false, missedRuns)]),
  ];
}

/** For a load whose scheduler gives each run its period. */
function ofSchedule({ runsOncePerPeriod, timing }: World, newPlot: NewPlot): Scenario[] {
  const { cadence } = timing;
  if (!runsOncePerPeriod || (cadence !== DAY && cadence !== HOUR)) return [];
  const onTheEdge: Trial = {
    when: "a row's time is the very instant between two periods",
    assumption: "no row's time is the very instant between two periods",
    history() {
      const plot = newPlot();
      plot.open();
      const clock = plot.age().clock + cadence;
      return plot.loadAt(clock, { time: clock - (clock % cadence) }).finish();
    },
  };
  const lateRun: Trial = {
    when: `a run is ${durationText(cadence)} late`,
    assumption: 'no run is late or backfilled',
    history() {
      const plot = plainRuns(newPlot());
      const due = plot.clock + cadence;
      plot.event({ time: due - LEAD });
      return plot
        .run(due + cadence - 2 * LEAD, due)
        .loadAt(due + cadence)
        .finish();
    },
  };
  return [...(timing.hasWatermark ? [] : [forLoad('tie', false, onTheEdge)]), forLoad('late-run', false, lateRun)];
}

/** Two rows agree in all that the table's key is made of, and fall into two groups. */
export function splitKey(input: Input, world: World, newPlot: NewPlot): Scenario | undefined {
  const slots = world.finerThanKey.filter((slot) => slot.input === input);
  const [first] = slots;
  if (!first) return undefined;
  const history = (): History => {
    const plot = newPlot();
    plot.open();
    const clock = plot.age().clock + plot.step;
    plot.loadAt(clock, { recurring: UNSEEN });
    const pins = new Map(slots.map(({ domain }) => [domain, valueAt(domain, UNSEEN + 1)]));
    return plot.loadAt(clock + plot.step, { time: clock - LEAD / 2, recurring: UNSEEN, pins }).finish();
  };
  const names = nameList(slots.map(({ name }) => name));
  const trial = {
    when: `two rows of ${input.name} give one key, and differ in ${names}`,
    assumption: `the rows of ${input.name} that give one key agree in ${names}`,
    repeatsKey: true,
    history,
  };
  return { name: 'new-rows', input, isExpected: false, trials: [trial] };
}

export function thawing(input: Input, newPlot: NewPlot): Scenario {
  const history = (): History => {
    const plot = newPlot();
    plot.open();
    return plot
      .age()
      .loadAt(plot.clock + plot.step, { thaws: input })
      .finish();
  };
  const trial = {
    when: `new rows arrive in ${input.name}`,
    assumption: `no new rows arrive in ${input.name}`,
    hazard: 'new rows',
    history,
  };
  return { name: 'new-rows', input, isExpected: false, trials: [trial] };
}

const LAG = 4 * HOUR;

export function laggingInput(input: Input, world: World, newPlot: NewPlot): Scenario | undefined {
  const routes = world.routes.filter(({ inputs }) => inputs.has(input));
  const others = world.routes.filter((route) => !routes.includes(route));
  const canLag = input.slots.some(({ isBounded, isArrival }) => isBounded && !isArrival);
  if (!world.timing.hasWatermark || !canLag || routes.length === 0 || others.length === 0) return undefined;
  const history = (): History => {
    const plot = newPlot();
    plot.open();
    const clock = plot.age().clock + plot.step;
    const rank = plot.maker.reserveRank();
    plot.loadAt(clock, { routes: others });
    plot.event({ time: clock - LAG, rank, routes });
    return plot.run(clock + plot.step).finish();
  };
  const when = `${input.name} is ${durationText(LAG)} behind the other inputs`;
  return {
    name: 'lagging-input',
    input,
    isExpected: true,
    trials: [{ when, assumption: `${input.name} keeps up with the other inputs`, history }],
  };
}

const USUAL_DELAYS = [HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY];

export function lateRow(input: Input, world: World, newPlot: NewPlot): Scenario | undefined {
  const { lateHours } = input.declared;
  const routes = world.routes.filter(({ inputs }) => inputs.has(input));
  if (lateHours === 0 || !isBounded(input) || routes.length === 0) return undefined;
  const trialOf = (lateness: number, safe: number): Trial => ({
    when: `a row of ${input.name} arrives ${durationText(lateness)} late`,
    assumption:
      safe > 0
        ? `no row of ${input.name} is more than ${durationText(safe)} late`
        : `the rows of ${input.name} arrive in order`,
    hazard: safe > 0 ? `rows over ${durationText(safe)} late` : 'late rows',
    tolerance: safe > 0 ? durationText(safe) : undefined,
    history() {
      const plot = newPlot();
      plot.open();
      // Just after midnight, a window of whole days is at its shortest.
      const next = plot.age().clock + plot.step;
      const clock = plot.step === DAY ? next - (next % DAY) + 2 * LEAD : next;
      // An id that is handed out on arrival is never late, so only a guess puts it in the order of time.
      const rank = lateHours === undefined ? plot.maker.reserveRank() : undefined;
      plot.loadAt(clock);
      const later = world.runsOncePerPeriod ? clock + plot.step : clock + 2 * LEAD;
      plot.event({ time: clock + 2 * LEAD + MINUTE - lateness, arrival: clock + LEAD, routes, ...(rank && { rank }) });
      return plot.run(later).finish();
    },
  });
  if (lateHours !== undefined)
    return { name: 'late-row', input, isExpected: true, trials: [trialOf(Math.round(lateHours * 60) * MINUTE, 0)] };
  const { reach } = newPlot();
  const lengths = [...new Set([...USUAL_DELAYS, ...world.timing.lookbacks])]
    .filter((length) => length < reach && length >= HOUR)
    .sort((a, b) => a - b);
  return {
    name: 'late-row',
    input,
    isExpected: false,
    trials: [trialOf(reach, lengths.at(-1) ?? 0)],
    search: { lengths, trialOf },
  };
}
