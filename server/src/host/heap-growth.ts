// How far V8 lets the heap grow beyond what is alive before it collects. Only its main thread reads this flag.
import { setFlagsFromString } from 'node:v8';

const growBy = (percent: number): void => setFlagsFromString(`--heap-growing-percent=${percent}`);

/** A check drops its trees as it goes, and V8 would let the heap grow fourfold. Call it once the code is loaded. */
export const tuneHeapForChecks = (): void => growBy(40);

/** For work that nobody waits for, which can afford to collect more often. */
export async function withTightHeap(work: () => Promise<void>): Promise<void> {
  growBy(15);
  try {
    await work();
  } finally {
    tuneHeapForChecks();
  }
}

/** To V8's default. */
export const restoreHeapGrowth = (): void => growBy(0);
