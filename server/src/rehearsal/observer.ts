// Plays a history on the stage, and notes what the table holds and what it should hold.
import { signatureOf, type History } from './histories/history';
import { NotRun } from './not-run';
import type { Contents, Observation, ZeroDivision } from './oracles/outcome';
import { projected, sameRows } from './oracles/rows';
import { RunError } from './run-error';
import type { Stage, ZeroQuotient } from './stage';
import type { Player } from './subject';

/** What the runs that many histories open with have left. */
interface Opening {
  readonly runCount: number;
  readonly states: readonly Contents[];
  readonly restore: () => void;
}

/** One way to play a history. */
interface Manner {
  /** The inputs hold their rows in reverse order. */
  readonly isReversed: boolean;
  readonly zeroQuotient: ZeroQuotient;
}

type Playing = Pick<Observation, 'states' | 'error'>;

export class Observer {
  private readonly openings = new Map<string, Opening>();
  private readonly references = new Map<string, Contents>();
  /** The history that is being observed is searched for a division by zero. */
  private seeksZeroDivision = false;
  /** A run has divided by zero where a full refresh does not. */
  private hasFoundZeroInIncrement = false;

  constructor(
    private readonly stage: Stage,
    private readonly player: Player,
  ) {}

  async observe(history: History, isReversed: boolean): Promise<Observation> {
    this.seeksZeroDivision = this.isWorthSeekingZeroDivision(isReversed);
    const manner: Manner = { isReversed, zeroQuotient: 'by a stand-in' };
    const seen = await this.playBesideFullRefresh(history, manner);
    if (!this.seeksZeroDivision || seen.error?.run === 0) return seen;
    const zeroDivision = await this.zeroDivisionIn(history, manner, seen.states);
    if (!zeroDivision || zeroDivision.isInFullRefresh || this.stage.stopsAtZeroDivisor)
      return { ...seen, zeroDivision };
    // The stand-in would itself set the table apart from a full refresh, where the engine may give a NULL that the load expects.
    this.hasFoundZeroInIncrement = true;
    return { ...(await this.playBesideFullRefresh(history, { isReversed, zeroQuotient: 'as NULL' })), zeroDivision };
  }

  private async playBesideFullRefresh(history: History, manner: Manner): Promise<Observation> {
    const { states, error } = await this.playUntilError(history, manner);
    if (error?.run === 0) return { states, references: [], error };
    const references = [];
    for (const index of history.runs.keys()) {
      if (this.keepsHistory || index === history.runs.length - 1)
        references.push(await this.referenceAt(history, index, manner));
    }
    return { states, references, error };
  }

  /**
   * To stop at a zero divisor would also stop at those in rows and columns that an engine never works out. So the history is
   * played again with another quotient, and only one that reaches the table counts.
   */
  private async zeroDivisionIn(
    history: History,
    manner: Manner,
    states: readonly Contents[],
  ): Promise<ZeroDivision | undefined> {
    const withNull: Manner = { ...manner, zeroQuotient: 'as NULL' };
    const others = (await this.playUntilError(history, withNull)).states;
    const run = states.findIndex((state, index) => !this.areAlike(state, others[index] ?? state));
    if (run < 0) return undefined;
    if (run === 0) return { run, isInFullRefresh: true };
    const refreshed = await this.referenceAt(history, run, manner);
    return { run, isInFullRefresh: !this.areAlike(refreshed, await this.referenceAt(history, run, withNull)) };
  }

  private areAlike(a: Contents, b: Contents): boolean {
    const keys = a.columns.map(({ key }) => key).filter((key) => !this.stage.world.stamps.has(key));
    return sameRows(projected(a, keys), projected(b, keys));
  }

  /** It doubles the runs. Where it can only show that a stand-in was used, the first history and those that differ will do. */
  private isWorthSeekingZeroDivision(isReversed: boolean): boolean {
    const { world, stopsAtZeroDivisor } = this.stage;
    if (world.divisors.length === 0) return false;
    return stopsAtZeroDivisor || this.hasFoundZeroInIncrement || isReversed || this.references.size === 0;
  }

  private get keepsHistory(): boolean {
    return this.stage.outline.history !== undefined;
  }

  private async playUntilError(history: History, manner: Manner): Promise<Playing> {
    const states: Contents[] = [];
    this.stage.begin(history, manner.isReversed);
    this.stage.divideByZero(manner.zeroQuotient);
    try {
      await this.play(history, manner, states);
      return { states };
    } catch (thrown) {
      if (!(thrown instanceof RunError)) throw thrown;
      return { states, error: { kind: 'error', run: thrown.run, because: thrown.because } };
    }
  }

  private async play({ runs }: History, manner: Manner, states: Contents[]): Promise<void> {
    const { stage, player } = this;
    const start = runs[0]?.clock ?? 0;
    const runCount = runs.slice(0, -1).findIndex(({ endsOpening }) => endsOpening) + 1;
    const signature = JSON.stringify(manner) + signatureOf(runs.slice(0, runCount));
    const opening = this.openings.get(signature);
    opening?.restore();
    states.push(...(opening?.states ?? []));
    for (const [index, { clock, due }] of runs.entries()) {
      if (opening && index < opening.runCount) continue;
      stage.enter(index, clock);
      await (index === 0 ? player.firstRun({ clock, due, start }) : player.nextRun({ clock, due, start }));
      const endsOpening = index + 1 === runCount;
      const restore = endsOpening ? stage.save() : undefined;
      // A run's error shows only once its statements are sent, and an opening with one must not be kept.
      if (this.keepsHistory || this.seeksZeroDivision || index === 0 || index === runs.length - 1 || endsOpening)
        states.push(await this.contents());
      if (restore) this.openings.set(signature, { runCount, states: [...states], restore });
    }
  }

  private async referenceAt({ runs }: History, index: number, manner: Manner): Promise<Contents> {
    const signature = JSON.stringify(manner) + signatureOf(runs.slice(0, index + 1));
    const known = this.references.get(signature);
    if (known) return known;
    // The table should hold what runs on time would give it.
    const clocks = runs.slice(0, index + 1).map(({ clock, due }) => due ?? clock);
    const clock = clocks.at(-1) ?? 0;
    this.stage.enter(index, clock);
    this.stage.divideByZero(manner.zeroQuotient);
    await this.player.rebuild({ clock, start: clocks[0] ?? 0, clocks });
    const contents = await this.contents();
    this.references.set(signature, contents);
    return contents;
  }

  private async contents(): Promise<Contents> {
    const table = this.stage.tableAt(this.stage.outline.target);
    if (!table) throw new NotRun('no-rows', 'A run leaves no table behind.', 'Keep the table that it loads.');
    return {
      columns: table.schema.columns,
      types: table.types,
      rows: await this.stage.fetch(`select * from ${table.sql}`),
    };
  }
}
