// Cuts a history that differs down to the fewest events, runs and rows that still do.
import { isDeepStrictEqual } from 'node:util';
import type { Change, History, Run } from './histories/history';
import type { Judge } from './judge';
import type { Difference } from './oracles/outcome';
import type { World } from './world/world';

export interface Counterexample {
  readonly history: History;
  readonly difference: Difference;
}

const changesIn = ({ runs }: History): Change[] => runs.flatMap(({ changes }) => changes);

const keeping = ({ runs }: History, isKept: (change: Change) => boolean): History => ({
  runs: runs.map((run) => ({ ...run, changes: run.changes.filter(isKept) })),
});

const isIdle = ({ changes, isSettling }: Run): boolean => changes.length === 0 && !isSettling;

export class Shrinker {
  private best: Counterexample;

  constructor(
    private readonly judge: Judge,
    private readonly world: World,
    start: Counterexample,
    /** A first run with no rows is a scenario of its own, so no other may shrink into it. */
    private readonly needsFirstRows: boolean,
  ) {
    this.best = start;
  }

  async shrink(): Promise<Counterexample> {
    const start = this.best;
    await this.dropEvents([...new Set(changesIn(start.history).map(({ row }) => row.event))].reverse());
    await this.dropIdleRuns();
    await this.dropInputs();
    const { difference } = await this.judge.judge(this.best.history);
    return difference ? { history: this.best.history, difference } : start;
  }

  /** All at once if that works, and otherwise each half in turn. */
  private async dropEvents(events: readonly number[]): Promise<void> {
    if (events.length === 0) return;
    const isDropped = await this.attempt(keeping(this.best.history, ({ row }) => !events.includes(row.event)));
    if (isDropped || events.length === 1) return;
    const half = Math.ceil(events.length / 2);
    await this.dropEvents(events.slice(0, half));
    await this.dropEvents(events.slice(half));
  }

  private async dropIdleRuns(): Promise<void> {
    // A load that must run each day would fail for the want of any run in between.
    const mayGo = (run: Run, runs: readonly Run[]): boolean =>
      isIdle(run) && (!this.world.timing.cadence || run === runs.at(-1));
    for (const run of this.best.history.runs.toReversed()) {
      const { runs } = this.best.history;
      const own = runs.find(({ clock }) => clock === run.clock);
      if (own && mayGo(own, runs)) await this.attempt({ runs: runs.filter((each) => each !== own) });
    }
  }

  /** Rows that leave the very same difference when they go have no part in it. */
  private async dropInputs(): Promise<void> {
    const inputs = new Set(changesIn(this.best.history).map(({ row }) => row.input));
    for (const input of inputs.size > 1 ? inputs : []) {
      const history = keeping(this.best.history, ({ row }) => row.input !== input);
      const { difference } = await this.judge.glance(history);
      if (isDeepStrictEqual(difference, this.best.difference)) this.best = { ...this.best, history };
    }
  }

  private async attempt(candidate: History): Promise<boolean> {
    const firstWithRows = this.needsFirstRows ? candidate.runs.findIndex(({ changes }) => changes.length > 0) : 0;
    const history = { runs: candidate.runs.slice(Math.max(firstWithRows, 0)) };
    if (firstWithRows < 0 || history.runs.length === 0) return false;
    const { difference, firstRunHasRows } = await this.judge.glance(history);
    if (!difference || difference.kind !== this.best.difference.kind || (this.needsFirstRows && !firstRunHasRows))
      return false;
    this.best = { history, difference };
    return true;
  }
}
