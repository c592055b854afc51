// Histories in which one group has rows on both sides of what a run reads.
import { HOUR, MINUTE } from '../../analysis/time/calendar';
import { nameList } from '../../base/word-list';
import type { Cell } from '../engine';
import type { RowTest, Threshold } from '../world/summaries';
import type { Domain, Input, Pins, World } from '../world/world';
import { UNSEEN, type NewPlot } from './arrivals';
import { valueAt } from './events';
import type { History } from './history';
import { LEAD, MOST_STEPS, type Plot } from './plot';
import type { Scenario, Trial } from './scenario';

/** Shrinking tries to do without each row that a count needs. */
const MOST_ROWS = 101;
const MOST_THRESHOLDS = 3;
/** Past the position of any value that the usual rows have. */
const HIGH = 500;

/** The events of one group: so many earlier ones, and one later. */
export interface Group {
  readonly count: number;
  readonly earlier: Pins;
  readonly later: Pins;
}

const NO_PINS: Pins = new Map();
export const TWO_USUAL_ROWS: Group = { count: 1, earlier: NO_PINS, later: NO_PINS };

/** The earlier events are there before the first run, on days of their own if they are few. */
function acrossRuns(plot: Plot, { count, earlier, later }: Group): History {
  const spacing = count > MOST_STEPS ? MINUTE : plot.step;
  for (let left = count - 1; left >= 0; left--)
    plot.event({ time: plot.start - 3 * plot.step - LEAD - left * spacing, recurring: UNSEEN, pins: earlier });
  plot.open();
  return plot
    .age()
    .loadAt(plot.clock + plot.step, { recurring: UNSEEN, pins: later })
    .finish();
}

/** The events are of one day, and come in two runs. */
function withinADay(plot: Plot, { count, earlier, later }: Group): Plot {
  const { start } = plot;
  plot.open();
  for (let left = count - 1; left >= 0; left--)
    plot.event({ time: start + HOUR - LEAD - (left * MINUTE) / 3, recurring: UNSEEN, pins: earlier });
  return plot.run(start + HOUR).loadAt(start + 2 * HOUR, { recurring: UNSEEN, pins: later });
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

/** Each way in which the load's runs may part the group. None where no value recurs. */
function historiesOf(world: World, newPlot: NewPlot, group: Group): (() => History)[] {
  const { timing, inputs, runsOncePerPeriod } = world;
  const hasGroups = inputs.some(({ slots }) => slots.some(({ domain }) => domain.recurs === 'freely'));
  if (!hasGroups || newPlot().variety === 'distinct') return [];
  const histories = [() => acrossRuns(newPlot(), group)];
  if (timing.hasWatermark && !timing.isDaily && !timing.cadence && !runsOncePerPeriod)
    histories.push(() => withinADay(newPlot(), group).finish());
  const lookback = partingLookbackOf(world);
  if (lookback) histories.push(() => acrossAnEdge(newPlot(), group, lookback));
  return histories;
}

function pinsFor(tests: readonly RowTest[], outcome: 'passing' | 'failing'): Pins {
  const anyOther = (domain: Domain): string => valueAt(domain, UNSEEN + (outcome === 'passing' ? 1 : 2));
  const pins = new Map<Domain, Cell>();
  for (const { domain, [outcome]: value } of tests) {
    if (value !== undefined) pins.set(domain, value);
    else if (domain.role !== 'time') pins.set(domain, anyOther(domain));
  }
  return pins;
}

/** Neither the earlier rows nor the later one reach the threshold alone. */
function groupReaching({ total, summed }: Threshold, passing: Pins): Group {
  const numbers = summed.map((domain, index) => [domain, index === 0 ? String(Math.ceil(total / 2)) : '1'] as const);
  const pins = new Map([...passing, ...numbers]);
  return { count: summed.length > 0 ? 1 : total - 1, earlier: pins, later: pins };
}

const isWithinReach = ({ total, summed }: Threshold): boolean => summed.length > 0 || total <= MOST_ROWS;

function trialsOf(world: World, newPlot: NewPlot, when: string, group: Group): Trial[] {
  const shows = [...group.earlier.keys(), ...group.later.keys()].flatMap(({ slots }) => slots);
  return historiesOf(world, newPlot, group).map((history) => ({
    when,
    assumption: 'no new rows arrive',
    shows,
    history,
  }));
}

export function thresholdTrials(world: World, newPlot: NewPlot): Trial[] {
  const { tests, thresholds } = world.summaries;
  return thresholds
    .filter(isWithinReach)
    .slice(0, MOST_THRESHOLDS)
    .map((threshold) => groupReaching(threshold, pinsFor(tests, 'passing')))
    .flatMap((group) => trialsOf(world, newPlot, "a group's total passes a threshold", group));
}

/** A verdict must not seem to cover a count that no group came near. */
export function unreachedThreshold(world: World, newPlot: NewPlot): Scenario[] {
  const threshold = world.summaries.thresholds.find((each) => !isWithinReach(each));
  const input = world.inputs.find(({ isLeading }) => isLeading);
  if (!threshold || !input || historiesOf(world, newPlot, TWO_USUAL_ROWS).length === 0) return [];
  const obstacle = `No made-up group reaches a count of ${threshold.total}, which the SQL tests for.`;
  return [{ name: 'new-rows', input, isExpected: false, trials: [], obstacle }];
}

export function unlikeRowTrials(world: World, newPlot: NewPlot): Trial[] {
  const { tests } = world.summaries;
  if (tests.length === 0) return [];
  const [passing, failing] = [pinsFor(tests, 'passing'), pinsFor(tests, 'failing')];
  const groups = [
    { count: 1, earlier: passing, later: failing },
    { count: 1, earlier: failing, later: passing },
  ];
  return groups.flatMap((group) =>
    trialsOf(world, newPlot, 'a group gets a row that is unlike its earlier one', group),
  );
}

/** It is not expected, since `max` is also put on values that only grow, and on those that a group's rows share. */
export function fallingValue(input: Input, world: World, newPlot: NewPlot): Scenario | undefined {
  const slots = world.summaries.maximised.filter((slot) => slot.input === input && slot.domain.role !== 'boolean');
  const earlier = new Map(slots.map(({ domain }) => [domain, valueAt(domain, HIGH)]));
  const later = new Map(slots.map(({ domain }) => [domain, valueAt(domain, 1)]));
  const histories = slots.length > 0 ? historiesOf(world, newPlot, { count: 1, earlier, later }) : [];
  if (histories.length === 0) return undefined;
  const names = nameList(slots.map(({ name }) => name));
  const words = {
    when: `a group's new row of ${input.name} has a lower ${names} than its earlier one`,
    assumption: `a group's newest row of ${input.name} has its greatest ${names}`,
  };
  return { name: 'new-rows', input, isExpected: false, trials: histories.map((history) => ({ ...words, history })) };
}
