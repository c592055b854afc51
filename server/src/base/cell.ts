// Inputs and remembered results.
import { listAsAbandoned, sweepNowAndThen, unlistAsAbandoned, type Forgettable } from './abandoned';
import { bulkLevel, listAsBulky, shedBulkMadeSince, type Bulky } from './bulk';
import { Cell, disconnect } from './graph';
import { runningAttempt } from './interruption';
import { Run } from './run';
import { emptySlotsOf } from './slots';
import { finishMarking, markReadersOf, refresh } from './staleness';
import { currentObserver, enterQuery, isInsideQuery, leaveQuery } from './tracking';

let runCount = 0;
let sealed = false;

const runsSoFar = (): number => runCount;

export const finishPendingMarks = (): void => finishMarking(runsSoFar);

/** For a process that has read all it will: nothing can go stale from here on, so reads are no longer recorded. */
export function sealInputs(): void {
  sealed = true;
}

/** Frees all that is remembered about a key. It does so only once inputs are sealed, since readers would not be told. */
export function forgetIfSealed(key: object): void {
  if (sealed) emptySlotsOf(key);
}

export class Input<Value> extends Cell {
  constructor(private value: Value) {
    super();
  }

  get outcome(): unknown {
    return this.value;
  }

  get(): Value {
    currentObserver()?.noteRead(this);
    return this.value;
  }

  set(value: Value): void {
    if (value === this.value) return;
    if (sealed) throw new Error('An input changed after all were sealed.');
    if (this.firstReader && isInsideQuery()) throw new Error('A query changed an input.');
    this.value = value;
    if (!this.firstReader) return;
    markReadersOf(this, true);
    sweepNowAndThen();
  }
}

export interface QueryOptions<Value> {
  /** When it holds, the earlier result is kept, and what read it does not run again. It must compare all that readers use. */
  readonly same?: (earlier: Value, later: Value) => boolean;
  /**
   * The result stays when the trees that it was made from are dropped, and so do its readers. It must hold no part of
   * a tree, which test/base/retention.test.ts checks.
   */
  readonly retain?: boolean;
  /** For `queryBy`. A second run would give another object for the same thing, so `forgetIfSealed` leaves the result. */
  readonly givesIdentity?: boolean;
}

export interface Recipe<Key, Name, Value> extends QueryOptions<Value> {
  readonly compute: (key: Key, name: Name) => Value;
  /** Lets go of a cell that has forgotten its result. */
  readonly release?: (key: Key, name: Name) => void;
}

/** A throw is remembered like a result. */
class Thrown {
  constructor(readonly error: unknown) {}
}

const NEVER_RUN = new Thrown(undefined);
const DROPPED = new Thrown(undefined);

export class Result<Key, Name, Value> extends Cell implements Bulky, Forgettable {
  private value: Value | Thrown = NEVER_RUN;

  constructor(
    private readonly recipe: Recipe<Key, Name, Value>,
    readonly key: Key,
    readonly name: Name,
  ) {
    super();
    this.state = 'stale';
  }

  get outcome(): unknown {
    return this.value;
  }

  get(): Value {
    this.bringUpToDate();
    currentObserver()?.noteRead(this);
    if (this.value instanceof Thrown) throw this.value.error;
    return this.value;
  }

  bringUpToDate(): void {
    if (!isInsideQuery()) finishPendingMarks();
    if (this.state !== 'current') refresh(this);
    // Nothing that it read has changed, so its readers are not told.
    if (this.value === DROPPED) this.update();
  }

  /** An interruption leaves the cell as it was. */
  override update(): void {
    const attempt = runningAttempt();
    const begun = attempt?.begin() ?? 0;
    const run = new Run(this, ++runCount, !sealed);
    const level = this.recipe.retain ? bulkLevel() : undefined;
    const value = this.compute(run);
    try {
      attempt?.end(begun);
    } catch (interruption) {
      run.discardReads();
      throw interruption;
    }
    run.keepReads();
    const wasDropped = this.value === DROPPED;
    this.state = 'current';
    this.value = value;
    this.isBulky = run.isBulky && typeof value === 'object' && !this.recipe.retain;
    if (this.isBulky) listAsBulky(this, run.bulkSize, wasDropped);
    if (level) shedBulkMadeSince(level);
  }

  private compute(run: Run): Value | Thrown {
    const { state, value: earlier } = this;
    const outer = enterQuery(run);
    this.state = 'running';
    try {
      const later = this.recipe.compute(this.key, this.name);
      return !(earlier instanceof Thrown) && this.recipe.same?.(earlier, later) ? earlier : later;
    } catch (error) {
      return new Thrown(error);
    } finally {
      this.state = state;
      leaveQuery(outer);
    }
  }

  drop(): void {
    if (this.value !== NEVER_RUN) this.value = DROPPED;
  }

  override abandon(): void {
    listAsAbandoned(this);
  }

  forgetIfUnread(): void {
    if (this.firstReader || this.value === NEVER_RUN) return;
    unlistAsAbandoned(this);
    this.value = NEVER_RUN;
    this.state = 'stale';
    disconnect(this.firstRead);
    this.firstRead = undefined;
    this.recipe.release?.(this.key, this.name);
  }
}
