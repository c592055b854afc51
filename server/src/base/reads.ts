import { finishPendingMarks } from './cell';
import { Cell, connect, disconnect, type Edge } from './graph';
import { resolveDoubt } from './staleness';
import { startObserving, stopObserving, type Observer } from './tracking';

/** The inputs and results that some work has read, where that work awaits and so cannot be a query. */
export class Reads extends Cell implements Observer {
  readonly outcome = undefined;
  private readonly cells = new Set<Cell>();
  private lastRead: Edge | undefined;

  /** Until `pause`, each read from outside a query is taken for the work's own. */
  record(): void {
    startObserving(this);
  }

  pause(): void {
    stopObserving(this);
  }

  noteRead(cell: Cell): void {
    if (this.cells.has(cell)) return;
    this.cells.add(cell);
    const edge = connect(cell, this);
    if (this.lastRead) this.lastRead.nextRead = edge;
    else this.firstRead = edge;
    this.lastRead = edge;
  }

  /** Whether reading it all again would give the same. It may run queries to find out. */
  areCurrent(): boolean {
    finishPendingMarks();
    resolveDoubt(this);
    return this.state === 'current';
  }

  /** Lets the results be forgotten once nothing else reads them. */
  release(): void {
    this.pause();
    this.cells.clear();
    this.state = 'stale';
    disconnect(this.firstRead);
    this.firstRead = undefined;
    this.lastRead = undefined;
  }
}
