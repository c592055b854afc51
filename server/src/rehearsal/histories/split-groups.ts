// Histories in which one group has rows on both sides of what a run reads.
import { HOUR, MINUTE, SECOND } from '../../analysis/time/calendar';
import { nameList } from '../../base/word-list';
import type { Cell } from '../engine';
import type { RowTest } from '../world/row-tests';
import { acceptedIn, type Domain, type Input, type Pins, type World } from '../world/world';
import { UNSEEN, type NewPlot } from './arrivals';
import { valueAt } from './events';
import type { History } from './history';
import { LEAD, MOST_STEPS, type Plot } from './plot';
import type { Scenario, Trial } from './scenario';

/** Positions past those of the values that the usual rows have. */
const ANY_PASSING = UNSEEN + 1;
const ANY_FAILING = UNSEEN + 2;
const HIGH = 500;

/** A hundred events then fit between two runs that are an hour apart. */
const CLOSE_SPACING = 20 * SECOND;

/** The values of each event of one group. */
export interface Group {
  readonly earlier: readonly Pins[];
  readonly later: Pins;
  /** Another group gets all these events at once. Where a HAVING turns the usual groups away, the watermark then has a value. */
  readonly hasWholeTwin?: boolean;
}

export const TWO_USUAL_ROWS: Group = { earlier: [new Map()], later: new Map() };

function addEvents(plot: Plot, events: readonly Pins[], recurring: number, end: number, spacing: number): void {
  for (const [index, pins] of events.entries())
    plot.event({ time: end - (events.length - 1 - index) * spacing, recurring, pins });
}

function addTwin(plot: Plot, { earlier, later, hasWholeTwin }: Group, spacing: number): void {
  if (hasWholeTwin) addEvents(plot, [...earlier, later], UNSEEN + 1, plot.start - 2 * plot.step - 2 * LEAD, spacing);
}

/** The earlier events are there before the first run, on days of their own if they are few. */
function acrossRuns(plot: Plot, group: Group): History {
  const { start, step } = plot;
  const spacing = group.earlier.length > MOST_STEPS ? MINUTE : step;
  addEvents(plot, group.earlier, UNSEEN, start - 3 * step - LEAD, spacing);
  addTwin(plot, group, spacing);
  plot.open();
  return plot
    .age()
    .loadAt(plot.clock + step, { recurring: UNSEEN, pins: group.later })
    .finish();
}

/** The events are of one day, and come in two runs. */
function withinADay(plot: Plot, group: Group): Plot {
  const { start } = plot;
  addTwin(plot, group, CLOSE_SPACING);
  plot.open();
  addEvents(plot, group.earlier, UNSEEN, start + HOUR - LEAD, CLOSE_SPACING);
  return plot.run(start + HOUR).loadAt(start + 2 * HOUR, { recurring: UNSEEN, pins: group.later });
}

/** The edge of a window then comes to lie between them. A watermark gets there only with the run after. */
export const acrossAnEdge = (plot: Plot, group: Group, lookback: number): History =>
  withinADay(plot, group)
    .loadAt(plot.start + 1.5 * HOUR + lookback)
    .run(plot.clock + LEAD)
    .finish();

/** The longest look-back that may part the rows of one day, if runs may fall where it does. */
export function partingLookbackOf({ timing, runsOncePerPeriod }: World): number | undefined {
  const { raggedLookback = 0, cadence } = timing;
  return raggedLookback >= HOUR && !cadence && !runsOncePerPeriod ? raggedLookback : undefined;
}

export const hasRecurringGroups = ({ inputs }: World, newPlot: NewPlot): boolean =>
  inputs.some(({ slots }) => slots.some(({ domain }) => domain.recurs === 'freely')) &&
  newPlot().variety !== 'distinct';

/** Each way in which the load's runs may part the group. */
function historiesOf(world: World, newPlot: NewPlot, group: Group): (() => History)[] {
  const { timing, runsOncePerPeriod } = world;
  if (!hasRecurringGroups(world, newPlot)) return [];
  const histories = [() => acrossRuns(newPlot(), group)];
  if (timing.hasWatermark && !timing.isDaily && !timing.cadence && !runsOncePerPeriod)
    histories.push(() => withinADay(newPlot(), group).finish());
  const lookback = partingLookbackOf(world);
  if (lookback) histories.push(() => acrossAnEdge(newPlot(), group, lookback));
  return histories;
}

export function trialsOf(world: World, newPlot: NewPlot, when: string, group: Group): Trial[] {
  const shows = [...group.later.keys(), ...(group.earlier[0]?.keys() ?? [])].flatMap(({ slots }) => slots);
  return historiesOf(world, newPlot, group).map((history) => ({
    when,
    assumption: 'no new rows arrive',
    shows,
    needsFirstRows: world.timing.hasWatermark,
    history,
  }));
}

export function pinsFor(tests: readonly RowTest[], outcome: 'passing' | 'failing'): Pins {
  const otherPosition = outcome === 'passing' ? ANY_PASSING : ANY_FAILING;
  const pins = new Map<Domain, Cell>();
  for (const test of tests) {
    const { domain } = test;
    const value = test[outcome];
    if (value !== undefined) pins.set(domain, value);
    else if (domain.role !== 'time') pins.set(domain, valueAt(domain, otherPosition));
  }
  return pins;
}

export function unlikeRowTrials(world: World, newPlot: NewPlot): Trial[] {
  const { tests } = world.summaries;
  if (tests.length === 0) return [];
  const [passing, failing] = [pinsFor(tests, 'passing'), pinsFor(tests, 'failing')];
  const groups = [
    { earlier: [passing], later: failing },
    { earlier: [failing], later: passing },
  ];
  return groups.flatMap((group) =>
    trialsOf(world, newPlot, 'a group gets a row that is unlike its earlier one', group),
  );
}

/** It is not expected, since `max` is also put on values that only grow, and on those that a group's rows share. */
export function fallingValue(input: Input, world: World, newPlot: NewPlot): Scenario | undefined {
  const slots = world.summaries.maximised.filter((slot) => slot.input === input && slot.domain.role !== 'boolean');
  const high = new Map(slots.map(({ domain }) => [domain, acceptedIn(domain)?.at(-1) ?? valueAt(domain, HIGH)]));
  const low = new Map(slots.map(({ domain }) => [domain, acceptedIn(domain)?.at(0) ?? valueAt(domain, 1)]));
  const histories = slots.length > 0 ? historiesOf(world, newPlot, { earlier: [high], later: low }) : [];
  if (histories.length === 0) return undefined;
  const names = nameList(slots.map(({ name }) => name));
  const words = {
    when: `a group's new row of ${input.name} has a lower ${names} than its earlier one`,
    assumption: `a group's newest row of ${input.name} has its greatest ${names}`,
  };
  return { name: 'new-rows', input, isExpected: false, trials: histories.map((history) => ({ ...words, history })) };
}
