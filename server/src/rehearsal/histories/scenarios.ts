import type { Outline } from '../subject';
import type { World } from '../world/world';
import { alwaysExpected } from './always-expected';
import { laggingInput, lateRow, oddSchedules, splitKey, thawing, type NewPlot } from './arrivals';
import { InputChanges } from './changes';
import { SCENARIO_NAMES, type Scenario } from './scenario';
import { fallingValue } from './split-groups';
import { Updates } from './updates';
import { zeroDivisor } from './zero-divisor';

/** Each that can apply, in the order of their names. */
export function scenariosOf(world: World, outline: Outline, newPlot: NewPlot): Scenario[] {
  const withRows = world.inputs.filter((input) => world.routes.some(({ inputs }) => inputs.has(input)));
  const ofInputs = withRows.flatMap((input) => {
    if (input.isFrozen) return thawing(input, newPlot);
    const changes = new InputChanges(input, outline, newPlot);
    const updates = new Updates(input, world, outline, newPlot);
    const found = [
      splitKey(input, world, newPlot),
      fallingValue(input, world, newPlot),
      updates.keptVersions(),
      laggingInput(input, world, newPlot),
      updates.scenario(),
      changes.delete(),
      lateRow(input, world, newPlot),
      changes.duplicate(),
      ...changes.nullValues(),
      changes.lateMatch(),
    ];
    return found.filter((scenario) => scenario !== undefined);
  });
  const all = [
    ...alwaysExpected(world, outline, newPlot),
    ...ofInputs,
    ...oddSchedules(world, newPlot),
    ...zeroDivisor(world, outline, newPlot),
  ];
  return all.sort(
    (a, b) =>
      SCENARIO_NAMES.indexOf(a.name) - SCENARIO_NAMES.indexOf(b.name) || Number(b.isExpected) - Number(a.isExpected),
  );
}
