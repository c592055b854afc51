// Spreads the news of a changed input to all that may depend on it, without visiting the whole project for a keystroke.
// Every model leads into some results, such as the list of edges, that every model reads in turn and that seldom
// change. The marking halts at such a hub, and goes on only if the hub has changed or is costly to bring up to date.
import type { ReactiveNode } from 'alien-signals/system';
import { attempt, runningAttempt } from './interruption';

/* eslint-disable @typescript-eslint/no-unsafe-enum-assignment, @typescript-eslint/no-unsafe-enum-comparison -- alien-signals' flags are a const enum, which a bundler cannot import */
export const CLEAN = 1;
export const RUNNING = 1 | 4;
export const DIRTY = 16;
export const MAYBE_DIRTY = 32;

/** What has dependencies. */
export interface Reader extends ReactiveNode {
  /** The last result, however stale. */
  readonly outcome: unknown;
  refresh(): void;
}

const READERS_OF_A_HUB = 200;
/** Enough to follow an edit through one model, and too few to follow it through a macro's callers. */
const RUNS_FOR_HUBS = 100;

/** Their readers are not marked yet, and may pass for clean. */
const halted: { readonly hub: Reader; readonly earlier: unknown }[] = [];
let isSettling = false;

function isHub({ subs }: Reader): boolean {
  let count = 0;
  for (let link = subs; link; link = link.nextSub) if (++count === READERS_OF_A_HUB) return true;
  return false;
}

/** `hasChanged` is false where the cell only may have. */
export function markReadersOf(cell: ReactiveNode, hasChanged: boolean): void {
  const waiting = [cell];
  for (let next; (next = waiting.pop());) {
    const mark = next === cell && hasChanged ? DIRTY : MAYBE_DIRTY;
    for (let link = next.subs; link; link = link.nextSub) {
      const reader = link.sub as Reader;
      const wasClean = reader.flags === CLEAN;
      reader.flags |= mark;
      if (!wasClean) continue;
      if (isHub(reader)) halted.push({ hub: reader, earlier: reader.outcome });
      else waiting.push(reader);
    }
  }
}

/**
 * Call it before any result is read. A hub may be worked out from a stale result behind another; that one's marks then
 * reach it, and it comes round again. `runCount` tells how many queries have run so far.
 */
export function finishMarking(runCount: () => number): void {
  if (halted.length === 0 || isSettling) return;
  // Marking is never lost, so it counts as finished work, after which the caller may give way.
  const caller = runningAttempt();
  const begun = caller?.begin() ?? 0;
  isSettling = true;
  const lastRun = runCount() + RUNS_FOR_HUBS;
  try {
    for (let next; (next = halted.shift());) {
      const { hub, earlier } = next;
      if (runCount() < lastRun) attempt(() => hub.refresh(), lastRun - runCount(), runCount);
      const hasChanged = hub.outcome !== earlier;
      if (hasChanged || hub.flags !== CLEAN) markReadersOf(hub, hasChanged);
    }
  } finally {
    isSettling = false;
  }
  caller?.end(begun);
}
