// Tries each scenario of one load.
import { isDeepStrictEqual } from 'node:util';
import { plainRuns, type NewPlot } from './histories/arrivals';
import { withLookupsFirst, type History } from './histories/history';
import type { Scenario, ScenarioName, Trial } from './histories/scenario';
import { scenariosOf } from './histories/scenarios';
import type { Judgement, Judge } from './judge';
import type { ScenarioResult } from './result';
import { Shrinker, type Counterexample } from './shrink';
import type { Setting } from './story/setting';
import { storyOf } from './story/story';

export type Shrinking = 'none' | 'first failure' | 'all';

/** A scenario that is not expected is tried on no more inputs than this. */
const MOST_INPUTS = 6;

/** Nothing unusual befalls the rows in these, so no other scenario's difference can mask theirs. */
const ORDINARY_SCENARIOS: readonly ScenarioName[] = ['new-rows', 'rerun', 'time-passes'];

interface Found extends Judgement {
  readonly trial: Trial;
  readonly history: History;
}

export class Trials {
  private readonly results: ScenarioResult[] = [];

  constructor(
    private readonly setting: Setting,
    private readonly judge: Judge,
    private readonly newPlot: NewPlot,
    private readonly mayRepeatKeys: boolean,
    private readonly shrinks: Shrinking,
  ) {}

  async run(onlyExpected: boolean): Promise<ScenarioResult[]> {
    const { world, outline } = this.setting;
    for (const scenario of scenariosOf(world, outline, this.newPlot)) {
      const { name, input, isExpected } = scenario;
      if (onlyExpected && !isExpected) continue;
      this.results.push({ name, input: input?.id, isExpected, ...(await this.resultOf(scenario)) });
    }
    return this.results;
  }

  private async resultOf(scenario: Scenario): Promise<Pick<ScenarioResult, 'result' | 'reason' | 'story'>> {
    const reason = await this.reasonToSkip(scenario);
    if (reason !== undefined) return { result: 'not-run', reason };
    let hadImplausibleTrial = false;
    for (const trial of scenario.trials) {
      const found = await this.attempt(scenario, trial);
      if (!found.difference || (await this.isLateMatch(scenario, found))) continue;
      if (scenario.name === 'rerun' && (await this.isAsPlainRunsLeaveIt(found))) continue;
      if (trial.control && (await this.judge.judge(trial.control())).difference) continue;
      if (trial.needsFirstRows && !found.firstRunHasRows) continue;
      if (trial.repeatsKey && !found.isImplausible) continue;
      // Rows that are delivered twice repeat a key by their nature.
      const mayRepeatKeys = this.mayRepeatKeys || scenario.name === 'duplicate' || trial.repeatsKey;
      if (found.isImplausible && !mayRepeatKeys) {
        hadImplausibleTrial = true;
        continue;
      }
      const narrowest = await this.narrowed(scenario, found);
      return { result: 'differs', story: await this.tell(scenario, narrowest) };
    }
    return hadImplausibleTrial
      ? { result: 'not-run', reason: "A full refresh of its rows breaks the table's own key." }
      : { result: 'same' };
  }

  /** A made-up row may by chance match one of an earlier event. That is a scenario of its own, and not an expected one. */
  private async isLateMatch({ name }: Scenario, { history }: Found): Promise<boolean> {
    if (!ORDINARY_SCENARIOS.includes(name) || this.setting.outline.history) return false;
    return (await this.judge.judge(withLookupsFirst(history))).difference === undefined;
  }

  /** The table was wrong before the run was repeated, and is no more so after it. */
  private async isAsPlainRunsLeaveIt({ difference }: Found): Promise<boolean> {
    // A fault of history tells of one key, and not of all the rows.
    if (this.setting.outline.history) return false;
    return isDeepStrictEqual(difference, await this.differenceOfPlainRuns());
  }

  private async differenceOfPlainRuns(): Promise<Judgement['difference']> {
    return (await this.judge.judge(plainRuns(this.newPlot()).finish())).difference;
  }

  private async reasonToSkip({ name, input, isExpected }: Scenario): Promise<string | undefined> {
    const firstRunFails = this.results.some(({ story }) => story?.ending.kind === 'error' && story.ending.run === 0);
    if (firstRunFails) return 'The first run is an error.';
    if (!input && ORDINARY_SCENARIOS.includes(name)) return undefined;
    const differs = (wanted: ScenarioName): boolean =>
      this.results.some((each) => each.name === wanted && each.isExpected && each.result === 'differs');
    if (!isExpected && this.results.filter((each) => each.name === name).length >= MOST_INPUTS)
      return `It is tried on ${MOST_INPUTS} inputs at most.`;
    const plainRunsDiffer = differs('new-rows') && (await this.differenceOfPlainRuns()) !== undefined;
    const isMasked = plainRunsDiffer || (name === 'null-value' && differs('rerun'));
    return isMasked ? 'The table differs even without it.' : undefined;
  }

  private judgeOf({ name }: Scenario): Judge {
    return name === 'zero-divisor' ? this.judge.ofZeroDivisors() : this.judge;
  }

  private async attempt(scenario: Scenario, trial: Trial): Promise<Found> {
    const history = trial.history();
    return { trial, history, ...(await this.judgeOf(scenario).judge(history)) };
  }

  /** The shortest length that differs, found by halving. */
  private async narrowed({ search }: Scenario, longest: Found): Promise<Found> {
    if (!search) return longest;
    let found = longest;
    // Places among the lengths. Each starts just outside them.
    let safe = -1;
    let unsafe = search.lengths.length;
    while (unsafe - safe > 1) {
      // Most limits lie at the longest look-back, or else at none.
      const isFirstTry = safe < 0 && unsafe === search.lengths.length;
      const middle = isFirstTry ? 0 : Math.ceil((safe + unsafe) / 2);
      const trial = search.trialOf(search.lengths[middle] ?? 0, search.lengths[middle - 1] ?? 0);
      const history = trial.history();
      const { difference } = await this.judge.glance(history);
      if (difference) {
        found = { ...longest, trial, history, difference };
        unsafe = middle;
      } else {
        safe = middle;
      }
    }
    return found;
  }

  private async tell(scenario: Scenario, { trial, history, difference, firstRunHasRows }: Found) {
    if (!difference) return undefined;
    const isFirstFailure =
      scenario.isExpected && !this.results.some(({ isExpected, result }) => isExpected && result === 'differs');
    let counterexample: Counterexample = { history, difference };
    if (this.shrinks === 'all' || (this.shrinks === 'first failure' && isFirstFailure)) {
      counterexample = await new Shrinker(
        this.judgeOf(scenario),
        this.setting.world,
        counterexample,
        firstRunHasRows,
      ).shrink();
    }
    return storyOf(this.setting, scenario, trial, counterexample);
  }
}
