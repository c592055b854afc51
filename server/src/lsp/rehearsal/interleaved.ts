// Runs a rehearsal on the server's one thread. It goes on from each wait for DuckDB only if nothing that it has read has
// changed, so it never sees two versions of the workspace.
import { keepingBulk } from '../../base/bulk';
import type { Reads } from '../../base/query';
import type { Steps } from '../../base/steps';
import type { DuckDbEngine } from '../../host/duckdb/engine';
import type { Database, Engine } from '../../rehearsal/engine';
import { rehearse } from '../../rehearsal/rehearse';
import type { Rehearsal } from '../../rehearsal/result';
import type { Subject } from '../../rehearsal/subject';
import type { Shrinking } from '../../rehearsal/trials';
import { Job } from '../job';

/** A query that takes this long may never end, so it is not waited for once its answer is of no use. */
const PATIENCE_MS = 1000;

export class Abandoned extends Error {}

function settlesWithin(pending: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    const settled = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    pending.then(settled, settled);
  });
}

export class InterleavedRehearsal implements Engine {
  private readonly job = new Job();

  constructor(
    private readonly engine: DuckDbEngine,
    private readonly reads: Reads,
    /** Settles when the server has time for the rehearsal, and says whether it is still wanted. */
    private readonly takeTurn: () => Promise<boolean>,
  ) {}

  /** Undefined where it was abandoned. */
  async run(subject: Subject, shrinks: Shrinking): Promise<Rehearsal | undefined> {
    try {
      return await keepingBulk(() => rehearse(subject, this, { shrinks, prepare: (start) => this.inSteps(start) }));
    } catch (error) {
      if (error instanceof Abandoned) return undefined;
      throw error;
    } finally {
      this.reads.pause();
    }
  }

  withDatabase<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    this.reads.pause();
    return this.engine.withDatabase(async (database) => {
      await this.resume();
      return work({ run: (commands) => this.waitFor(database.run(commands)) });
    });
  }

  private async waitFor<Value>(pending: Promise<Value>): Promise<Value> {
    this.reads.pause();
    try {
      while (!(await settlesWithin(pending, PATIENCE_MS))) await this.inSlices(() => undefined);
    } catch (error) {
      this.engine.close();
      throw error;
    }
    await this.resume();
    return pending;
  }

  private async resume(): Promise<void> {
    await this.inSlices(() => undefined);
    this.reads.record();
  }

  private async inSteps<Value>(start: () => Steps<Value>): Promise<Value> {
    let steps = start();
    let spentMs = 0;
    let isInStep = false;
    const takeStep = (): IteratorResult<void, Value> => {
      // An interruption ends a generator, and its steps so far are lost.
      if (isInStep) {
        steps = start();
        spentMs = 0;
      }
      isInStep = true;
      const begun = performance.now();
      const step = steps.next();
      spentMs += performance.now() - begun;
      return step;
    };
    for (;;) {
      const step = await this.inSlices(takeStep, spentMs);
      if (step.done) return step.value;
      isInStep = false;
      await this.job.giveWayIfDue();
    }
  }

  private async inSlices<Value>(work: () => Value, stakeMs = 0): Promise<Value> {
    const { reads } = this;
    reads.pause();
    if (!(await this.takeTurn())) throw new Abandoned();
    return this.job.run(() => {
      if (!reads.areCurrent()) throw new Abandoned();
      return reads.recorded(work);
    }, stakeMs);
  }
}
