// A stand-in must not cause a difference, and neither may what was left out.
import type { ScenarioName } from './histories/scenario';
import type { NotRun } from './not-run';
import { failuresOf, type Rehearsal, type ScenarioResult } from './result';
import { omissionDoubt } from './world/doubts';
import type { World } from './world/world';

const OF_OLD_ROWS: readonly ScenarioName[] = ['update', 'duplicate', 'null-value'];

/** Withdraws each difference that proves nothing, and gives the verdict on the rest. */
export function withVerdict(found: Rehearsal, world: World): Rehearsal {
  const doubtOf = ({ name }: ScenarioResult): NotRun | undefined =>
    world.doubt ?? omissionDoubt(found.omitted) ?? (OF_OLD_ROWS.includes(name) ? world.keyDoubt : undefined);
  const scenarios = found.scenarios.map((scenario): ScenarioResult => {
    const { name, input, isExpected, result } = scenario;
    const doubt = result === 'differs' ? doubtOf(scenario) : undefined;
    return doubt ? { name, input, isExpected, result: 'not-run', reason: doubt.reason } : scenario;
  });
  if (failuresOf({ ...found, scenarios }).length > 0) return { ...found, scenarios, verdict: 'fails' };
  const [doubt] = failuresOf(found).map(doubtOf);
  if (!doubt) return { ...found, scenarios, verdict: 'holds' };
  const { kind, reason, remedy } = doubt;
  return { ...found, scenarios: [], verdict: 'not-run', notRun: { kind, reason, remedy } };
}
