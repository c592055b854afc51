// The server has one thread. All work that may be long runs in slices, between which messages are read and answered.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import { attempt } from '../base/interruption';

const SLICE_MS = 4;
/** Grows each slice a little, so that even work that remembers nothing comes to an end. */
const SLICE_GROWTH_MS = 0.005;
/** A job that is this old stands aside for a moment after a message, or a slice of a younger job, which goes first. */
const URGENT_MS = 20;
const ASIDE_MS = 10;

/** The last message, or the last slice of a young job. */
let lastUrgent: { readonly time: number; readonly job?: Job } = { time: -Infinity };

export function noteInput(): void {
  lastUrgent = { time: performance.now() };
}

/** The work for one request, or for one check of the workspace. */
export class Job {
  private readonly start = performance.now();
  private sliceStart = this.start;
  cancelled = false;

  cancel(): void {
    this.cancelled = true;
  }

  throwIfCancelled(): void {
    if (this.cancelled) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
  }

  /**
   * `work` may be interrupted and called again, so any effect of its must come last. The files may change meanwhile,
   * and the result is that of the files as they are at the end.
   * `stakeMs` is the time that an interruption loses beside the work's own, and so how long it may go on.
   */
  async run<Value>(work: () => Value, stakeMs = 0): Promise<Value> {
    for (let budget = Math.max(SLICE_MS, stakeMs); ; budget += SLICE_GROWTH_MS) {
      this.throwIfCancelled();
      const done = attempt(work, budget);
      if (done) return done.value;
      await this.giveWay();
    }
  }

  async runEach<Item>(items: readonly Item[], work: (item: Item) => void): Promise<void> {
    for (const item of items) await this.runStep(() => work(item));
  }

  /** For work that is made of many short steps, and may give way before each. */
  async runStep<Value>(step: () => Value): Promise<Value> {
    await this.giveWayIfDue();
    return this.run(step);
  }

  async giveWayIfDue(): Promise<void> {
    if (performance.now() - this.sliceStart > SLICE_MS) await this.giveWay();
  }

  private async giveWay(): Promise<void> {
    await setImmediate();
    const now = performance.now();
    if (now - this.start <= URGENT_MS) lastUrgent = { time: now, job: this };
    else if (lastUrgent.job !== this && now - lastUrgent.time < ASIDE_MS) await setTimeout(ASIDE_MS);
    this.sliceStart = performance.now();
  }
}
