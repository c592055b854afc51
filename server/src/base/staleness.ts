// Spreads the news of a changed input to all that may depend on it, without visiting the whole project for a keystroke.
// Every model leads into some results, such as the list of edges, that every model reads in turn and that seldom
// change. The marking halts at such a hub, and goes on only if the hub has changed or is costly to bring up to date.
import type { Cell, Edge } from './graph';
import { attempt, runningAttempt } from './interruption';

const READERS_OF_A_HUB = 200;
/** Enough to follow an edit through one model, and too few to follow it through a macro's callers. */
const RUNS_FOR_HUBS = 100;

/** Their readers are not marked yet, and may pass for current. */
const halted: { readonly hub: Cell; readonly earlier: unknown }[] = [];
let isSettling = false;

function isHub({ firstReader }: Cell): boolean {
  let count = 0;
  for (let edge = firstReader; edge; edge = edge.nextReader) if (++count === READERS_OF_A_HUB) return true;
  return false;
}

/** `hasChanged` is false where the cell only may have. */
export function markReadersOf(cell: Cell, hasChanged: boolean): void {
  const waiting = [cell];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    for (let edge = next.firstReader; edge; edge = edge.nextReader) {
      const { reader } = edge;
      const wasCurrent = reader.state === 'current';
      if (next === cell && hasChanged) reader.state = 'stale';
      else if (wasCurrent) reader.state = 'unsure';
      if (!wasCurrent) continue;
      if (isHub(reader)) halted.push({ hub: reader, earlier: reader.outcome });
      else waiting.push(reader);
    }
  }
}

/** Works a stale cell out again, and tells the readers that wait to hear whether it has changed. */
function updateAndTellReaders(cell: Cell): void {
  const earlier = cell.outcome;
  cell.update?.();
  if (cell.outcome === earlier) return;
  for (let edge = cell.firstReader; edge; edge = edge.nextReader) {
    if (edge.reader.state === 'unsure') edge.reader.state = 'stale';
  }
}

/**
 * Finds out whether an unsure cell is current or stale, by bringing what it read up to date until one has changed.
 * It keeps its own stack, since a chain of models may be thousands long.
 */
function resolveDoubt(root: Cell): void {
  if (root.state !== 'unsure') return;
  const path: Edge[] = [];
  let cell = root;
  let edge = root.firstRead;
  for (;;) {
    if (cell.state === 'unsure' && edge) {
      const { source } = edge;
      if (source.state === 'unsure' || source.state === 'stale') {
        path.push(edge);
        cell = source;
        edge = source.firstRead;
      } else {
        edge = edge.nextRead;
      }
      continue;
    }
    if (cell.state === 'unsure') cell.state = 'current';
    const back = path.pop();
    if (!back) return;
    if (cell.state === 'stale') updateAndTellReaders(cell);
    cell = back.reader;
    edge = back.nextRead;
  }
}

/** Makes a cell current. */
export function refresh(cell: Cell): void {
  if (cell.state === 'running') throw new Error('A query depends on itself.');
  resolveDoubt(cell);
  if (cell.state === 'stale') updateAndTellReaders(cell);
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
    for (let next = halted.shift(); next; next = halted.shift()) {
      const { hub, earlier } = next;
      if (runCount() < lastRun) attempt(() => refresh(hub), lastRun - runCount(), runCount);
      const hasChanged = hub.outcome !== earlier;
      if (hasChanged || hub.state !== 'current') markReadersOf(hub, hasChanged);
    }
  } finally {
    isSettling = false;
  }
  caller?.end(begun);
}
