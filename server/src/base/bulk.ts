// The map and the tree of compiled SQL take tens of times the room of its text, so a large workspace cannot keep them
// all. Results that hold such a text, or were made from one that does, are dropped together now and then, so that old
// and new trees never meet. They stay up to date, and are worked out again if they are asked for. A query with a `same`
// function is never dropped, and does not pass its bulk on to its readers.

export interface Bulky {
  drop(): void;
}

const bulky = new Set<Bulky>();
let heldSize = 0;
let holders = 0;

export function listAsBulky(result: Bulky): void {
  bulky.add(result);
}

export function addBulk(size: number): void {
  heldSize += size;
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

/** Call it only where nothing holds a result: between two files of a check, and never inside a query or a feature. */
export function shedBulkOver(limit: number): void {
  if (heldSize <= limit || holders > 0) return;
  for (const result of bulky) result.drop();
  bulky.clear();
  heldSize = 0;
}
