// The server has one thread. All work that may be long runs in slices, between which messages are read and answered.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
import { attempt } from '../base/interruption';

const SLICE_MS = 5;
/** Grows each slice a little, so that even work that remembers nothing comes to an end. */
const SLICE_GROWTH_MS = 0.005;
/** Reading a message and answering it takes several turns of the event loop, which no slice should come between. */
const QUIET_MS = 15;

export type Stop = Pick<CancellationToken, 'isCancellationRequested'>;

let lastInput = -Infinity;
let sliceStart = 0;

export function noteInput(): void {
  lastInput = performance.now();
}

async function giveWay(): Promise<void> {
  await setImmediate();
  if (performance.now() - lastInput < QUIET_MS) await setTimeout(QUIET_MS);
  sliceStart = performance.now();
}

export function throwIfStopped(stop: Stop): void {
  if (stop.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
}

/** The files may change between slices. The result is always that of the files as they are at the end. */
export async function inSlices<Value>(work: () => Value, stop: Stop): Promise<Value> {
  for (let budget = SLICE_MS; ; budget += SLICE_GROWTH_MS) {
    throwIfStopped(stop);
    const done = attempt(work, budget);
    if (done) return done.value;
    await giveWay();
  }
}

/** `work` may be interrupted and called again for the same item, so any effect of its must come last. */
export async function eachInSlices<Item>(
  items: readonly Item[],
  work: (item: Item, index: number) => void,
  stop: Stop,
): Promise<void> {
  sliceStart = performance.now();
  for (const [index, item] of items.entries()) {
    if (performance.now() - sliceStart > SLICE_MS) await giveWay();
    await inSlices(() => work(item, index), stop);
  }
}
