import { finishPendingMarks, Result } from './cell';
import { Cell, connect, disconnect, readersOf, sourcesOf, type Edge } from './graph';
import { refresh } from './staleness';
import type { Steps } from './steps';
import { observed, startObserving, stopObserving, type Observer } from './tracking';

export type AnyResult = Result<unknown, unknown, unknown>;

/** How many cells are visited between two pauses of `forgetting`. */
const VISITS_PER_STEP = 2000;

/** The inputs and results that some work has read, where that work awaits and so cannot be a query. */
export class Reads extends Cell implements Observer {
  readonly outcome = undefined;
  /** In the order of the reads. */
  private readonly edges = new Map<Cell, Edge>();

  /** Until `pause`, each read from outside a query is taken for the work's own. */
  record(): void {
    startObserving(this);
  }

  pause(): void {
    stopObserving(this);
  }

  /** Records a part of the work that does not await. */
  recorded<Value>(work: () => Value): Value {
    return observed(this, work);
  }

  noteRead(cell: Cell): void {
    if (!this.edges.has(cell)) this.edges.set(cell, connect(cell, this));
  }

  /** A change of that cell no longer counts. */
  ignore(cell: Cell): void {
    disconnect(this.edges.get(cell));
    this.edges.delete(cell);
  }

  /** Whether reading it all again would give the same. It may run queries to find out. */
  areCurrent(): boolean {
    finishPendingMarks();
    for (const cell of this.edges.keys()) {
      if (this.state !== 'unsure') break;
      refresh(cell);
    }
    if (this.state === 'unsure') this.state = 'current';
    return this.state === 'current';
  }

  /**
   * Forgets the results behind the reads that pass the test, unless other work reads them, and takes over their own
   * reads. So `areCurrent` still notices each change, and also those that a forgotten result would have halted.
   * Take a step only just after `areCurrent` has held.
   */
  *forgetting(mayGo: (result: AnyResult) => boolean): Steps<void> {
    const waiting = [...this.edges.keys()];
    const blocked = new Set<Cell>();
    let visits = 0;
    for (let cell = waiting.pop(); cell; cell = waiting.pop()) {
      if (++visits % VISITS_PER_STEP === 0) yield;
      if (!(cell instanceof Result)) continue;
      const hasOtherReaders = this.hasOtherReaders(cell);
      if ((hasOtherReaders && blocked.has(cell)) || !mayGo(cell)) continue;
      if (hasOtherReaders) {
        // Some may be answers to old questions, which nothing reads and which would keep all behind them.
        blocked.add(cell);
        for (const reader of readersOf(cell)) waiting.push(reader);
      } else {
        blocked.delete(cell);
        for (const source of this.takeOver(cell)) waiting.push(source);
      }
    }
  }

  /** Lets the results be forgotten once nothing else reads them. */
  release(): void {
    this.pause();
    this.state = 'stale';
    for (const cell of this.edges.keys()) this.ignore(cell);
  }

  private hasOtherReaders({ firstReader }: Cell): boolean {
    return firstReader !== undefined && (firstReader.reader !== this || firstReader.nextReader !== undefined);
  }

  /** Gives what the result had read. */
  private takeOver(result: AnyResult): Cell[] {
    const sources = sourcesOf(result);
    if (this.edges.has(result)) for (const source of sources) this.noteRead(source);
    this.ignore(result);
    result.forgetIfUnread();
    return sources;
  }
}
