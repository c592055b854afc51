// Inputs and remembered results, on alien-signals' dependency graph. Its ready-made `computed` forgets a result,
// and all that led to it, when the last reader leaves; one half-typed ref would then discard every ancestor's work.
import { createReactiveSystem, type Link, type ReactiveNode } from 'alien-signals/system';
import { addBulk, listAsBulky, type Bulky } from './bulk';
import { runningAttempt } from './interruption';
import { CLEAN, DIRTY, finishMarking, markReadersOf, MAYBE_DIRTY, RUNNING, type Reader } from './staleness';

/* eslint-disable @typescript-eslint/no-unsafe-enum-assignment -- its flags are a const enum, which a bundler cannot import */

const graph = createReactiveSystem({
  update: (cell) => cell instanceof Result && cell.update(),
  notify: () => undefined,
  unwatched: (cell) => cell instanceof Result && abandoned.add(cell),
});

/** A result whose last reader has left is kept for one to two rounds of this many changes, in case a reader returns. */
const CHANGES_PER_ROUND = 100;

let abandoned = new Set<Pick<Result<never, never, never>, 'forgetIfUnread'>>();
let abandonedEarlier: typeof abandoned = new Set();
let changeCount = 0;

/** Each half-typed name leaves results that nothing will ask for again. */
function sweepNowAndThen(): void {
  if (++changeCount % CHANGES_PER_ROUND !== 0) return;
  const due = [...abandonedEarlier].filter((cell) => !abandoned.has(cell));
  [abandonedEarlier, abandoned] = [abandoned, new Set()];
  for (const cell of due) cell.forgetIfUnread();
}

let reader: (ReactiveNode & { isBulky: boolean }) | undefined;
let recording: Reads | undefined;
let runCount = 0;
let sealed = false;

const runsSoFar = (): number => runCount;

/** For a process that has read all it will: nothing can go stale from here on, so reads are no longer recorded. */
export function sealInputs(): void {
  sealed = true;
}

/** Says that the running query makes a text of this size, with its map. See bulk.ts. */
export function holdsBulk(size: number): void {
  addBulk(size);
  if (reader) reader.isBulky = true;
}

/** Runs work whose reads must not become dependencies of the query that is running. */
export function untracked<Value>(work: () => Value): Value {
  const outer = reader;
  reader = undefined;
  try {
    return work();
  } finally {
    reader = outer;
  }
}

abstract class Cell implements ReactiveNode {
  subs: Link | undefined = undefined;
  subsTail: Link | undefined = undefined;
  deps: Link | undefined = undefined;
  depsTail: Link | undefined = undefined;
  flags: number = CLEAN;

  protected noteRead(): void {
    if (sealed) return;
    if (reader) graph.link(this, reader, runCount);
    else recording?.add(this);
  }
}

export class Input<Value> extends Cell {
  constructor(private value: Value) {
    super();
  }

  get(): Value {
    this.noteRead();
    return this.value;
  }

  /** Never call this from inside a query. */
  set(value: Value): void {
    if (value === this.value) return;
    if (sealed) throw new Error('An input changed after all were sealed.');
    this.value = value;
    if (!this.subs) return;
    markReadersOf(this, true);
    sweepNowAndThen();
  }
}

/** When it holds, the earlier result is kept, and what read it does not run again. */
export type Same<Value> = (earlier: Value, later: Value) => boolean;

interface Recipe<Key, Name, Value> {
  readonly compute: (key: Key, name: Name) => Value;
  readonly same: Same<Value> | undefined;
  /** Lets go of a cell that has forgotten its result. */
  readonly release?: (key: Key, name: Name) => void;
}

/** A throw is remembered like a result. */
class Thrown {
  constructor(readonly error: unknown) {}
}

const NEVER_RUN = new Thrown(undefined);
const DROPPED = new Thrown(undefined);

export class Result<Key, Name, Value> extends Cell implements Reader, Bulky {
  private value: Value | Thrown = NEVER_RUN;
  isBulky = false;

  constructor(
    private readonly recipe: Recipe<Key, Name, Value>,
    private readonly key: Key,
    private readonly name: Name,
  ) {
    super();
    this.flags = CLEAN | DIRTY;
  }

  get outcome(): unknown {
    return this.value;
  }

  get(): Value {
    if (!reader) finishMarking(runsSoFar);
    if (this.flags !== CLEAN) this.refresh();
    if (this.value === DROPPED) this.restore();
    this.noteRead();
    if (this.isBulky && reader) reader.isBulky = true;
    if (this.value instanceof Thrown) throw this.value.error;
    return this.value;
  }

  refresh(): void {
    if (this.flags === RUNNING) throw new Error('A query depends on itself.');
    const stale = this.flags & DIRTY || (this.flags & MAYBE_DIRTY && this.deps && graph.checkDirty(this.deps, this));
    if (!stale) this.flags = CLEAN;
    else if (this.update() && this.subs) graph.shallowPropagate(this.subs);
  }

  /** Whether the result changed. An interruption leaves it dirty. */
  update(): boolean {
    this.flags = CLEAN | DIRTY;
    const attempt = runningAttempt();
    const begun = attempt?.begin() ?? 0;
    const earlier = this.value;
    let value = earlier;
    const outer = reader;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- reads are credited to the cell that is running
    reader = this;
    runCount++;
    this.depsTail = undefined;
    this.isBulky = false;
    this.flags = RUNNING;
    try {
      const later = this.recipe.compute(this.key, this.name);
      if (earlier instanceof Thrown || !this.recipe.same?.(earlier, later)) value = later;
    } catch (error) {
      value = new Thrown(error);
    } finally {
      reader = outer;
      this.flags = CLEAN | DIRTY;
    }
    attempt?.end(begun);
    this.flags = CLEAN;
    this.value = value;
    this.isBulky &&= typeof value === 'object' && !this.recipe.same;
    if (this.isBulky) listAsBulky(this);
    this.dropUnreadDependencies();
    return value !== earlier;
  }

  drop(): void {
    if (this.value !== NEVER_RUN) this.value = DROPPED;
  }

  /** Nothing has changed, so it stays clean like its readers, even if this is interrupted. */
  private restore(): void {
    try {
      this.update();
    } finally {
      this.flags = CLEAN;
    }
  }

  forgetIfUnread(): void {
    if (this.subs) return;
    this.value = NEVER_RUN;
    this.flags = CLEAN | DIRTY;
    this.depsTail = undefined;
    this.dropUnreadDependencies();
    this.recipe.release?.(this.key, this.name);
  }

  private dropUnreadDependencies(): void {
    let link = this.depsTail ? this.depsTail.nextDep : this.deps;
    while (link) link = graph.unlink(link, this);
  }
}

/** The inputs and results that some work has read, where that work awaits and so cannot be a query. */
export class Reads extends Cell {
  private readonly cells = new Set<Cell>();

  /** Until `pause`, each read from outside a query is taken for the work's own. */
  record(): void {
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- reads are credited to the work that is running
    recording = this;
  }

  pause(): void {
    if (recording === this) recording = undefined;
  }

  add(cell: Cell): void {
    if (!this.cells.has(cell)) graph.link(cell, this, runCount);
    this.cells.add(cell);
  }

  /** Whether reading it all again would give the same. It may run queries to find out. */
  areCurrent(): boolean {
    finishMarking(runsSoFar);
    const isStale = this.flags & DIRTY || (this.flags & MAYBE_DIRTY && this.deps && graph.checkDirty(this.deps, this));
    this.flags = isStale ? CLEAN | DIRTY : CLEAN;
    return !isStale;
  }

  /** Lets the results be forgotten once nothing else reads them. */
  release(): void {
    this.pause();
    this.cells.clear();
    this.flags = CLEAN | DIRTY;
    let link = this.deps;
    while (link) link = graph.unlink(link, this);
  }
}
