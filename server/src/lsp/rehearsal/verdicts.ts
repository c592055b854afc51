import type { Reads } from '../../base/query';
import type { Rehearsal } from '../../rehearsal/result';
import type { Subject } from '../../rehearsal/subject';
import type { Shrinking } from '../../rehearsal/trials';
import type { Job } from '../job';

export interface FinishedRehearsal {
  readonly rehearsal: Rehearsal;
  readonly shrinks: Shrinking;
  readonly reads: Reads;
}

/** Each keeps alive the results that it was made from. */
const MOST_FOR_CLOSED_FILES = 30;

export const keyOf = ({ location, id }: Subject | Rehearsal): string => `${location.file.path}\n${id}`;

/** The rehearsals that have ended, for as long as what they read stays the same. */
export class Verdicts {
  /** The oldest first. */
  private readonly byKey = new Map<string, FinishedRehearsal>();

  /** After an edit of another file than the load's own, it runs queries to find out whether the verdict still stands. */
  of(subject: Subject): FinishedRehearsal | undefined {
    const verdict = this.byKey.get(keyOf(subject));
    return verdict?.rehearsal.location.file === subject.location.file && verdict.reads.areCurrent()
      ? verdict
      : undefined;
  }

  remember(verdict: FinishedRehearsal): void {
    this.forget(verdict.rehearsal);
    this.byKey.set(keyOf(verdict.rehearsal), verdict);
  }

  forget(load: Subject | Rehearsal): void {
    this.byKey.get(keyOf(load))?.reads.release();
    this.byKey.delete(keyOf(load));
  }

  /** Whether there was one to forget. */
  async forgetOutdated(job: Job, isOpen: (path: string) => boolean): Promise<boolean> {
    const countBefore = this.byKey.size;
    const ofClosed = [...this.byKey.values()].filter(({ rehearsal }) => !isOpen(rehearsal.location.file.path));
    for (const { rehearsal } of ofClosed.slice(0, -MOST_FOR_CLOSED_FILES)) this.forget(rehearsal);
    await job.runEach([...this.byKey.values()], ({ rehearsal, reads }) => {
      if (!reads.areCurrent()) this.forget(rehearsal);
    });
    return this.byKey.size < countBefore;
  }
}
