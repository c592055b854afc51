// Each half-typed name leaves results that nothing will ask for again. They are not forgotten at once: one half-typed
// ref would then discard the work on every ancestor.

export interface Forgettable {
  forgetIfUnread(): void;
}

/** A result whose last reader has left is kept for one to two rounds of this many changes, in case a reader returns. */
const CHANGES_PER_ROUND = 100;

let thisRound = new Set<Forgettable>();
let lastRound = new Set<Forgettable>();
let changeCount = 0;

export function listAsAbandoned(result: Forgettable): void {
  thisRound.add(result);
}

export function unlistAsAbandoned(result: Forgettable): void {
  thisRound.delete(result);
  lastRound.delete(result);
}

/** Call it after each change of an input. */
export function sweepNowAndThen(): void {
  if (++changeCount % CHANGES_PER_ROUND !== 0) return;
  const due = [...lastRound].filter((result) => !thisRound.has(result));
  lastRound = thisRound;
  thisRound = new Set();
  for (const result of due) result.forgetIfUnread();
}
