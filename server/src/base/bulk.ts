// The map and the tree of compiled SQL take tens of times the room of its text, so a large workspace cannot keep them
// all. Results that hold such a text, or were made from one that does, are dropped together now and then, so that old
// and new trees never meet. They stay up to date, and are worked out again if they are asked for. A query with the
// option `retain` is never dropped, and does not pass its bulk on to its readers.
import { currentObserver, isInsideQuery } from './tracking';

export interface Bulky {
  drop(): void;
}

const bulky = new Set<Bulky>();
let heldSize = 0;
let holders = 0;

export function listAsBulky(result: Bulky): void {
  bulky.add(result);
}

/** Says that the running query makes a text of this size, with its map. */
export function holdsBulk(size: number): void {
  heldSize += size;
  currentObserver()?.noteBulk?.();
}

/** For work that holds results while it awaits. None is dropped meanwhile. */
export async function keepingBulk<Value>(work: () => Promise<Value>): Promise<Value> {
  holders++;
  try {
    return await work();
  } finally {
    holders--;
  }
}

/** Call it only where nothing holds a result: between two files of a check, and never inside a feature. */
export function shedBulkOver(limit: number): void {
  if (isInsideQuery()) throw new Error('Trees were dropped inside a query, which may hold one.');
  if (heldSize <= limit || holders > 0) return;
  for (const result of bulky) result.drop();
  bulky.clear();
  heldSize = 0;
}
