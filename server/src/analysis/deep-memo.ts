/** Low, because the chains of several models may be on the stack together. */
const MAX_DEPTH = 24;

class TooDeep extends Error {
  constructor(readonly work: () => void) {
    super();
  }
}

/**
 * Memoises recursion along chains of any length, such as 10,000 CTEs that each read the last. When the stack grows
 * deep, it unwinds, does the innermost work first, and starts again. The recursion must not come back to the same
 * memo through a query, which would remember the unwinding as its result.
 */
export class DeepMemo {
  private depth = 0;

  /** `circular` is the answer to work that asks for its own result. */
  get<Key, Value>(cache: Map<Key, Value>, key: Key, circular: Value, compute: () => Value): Value {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as Value;
    const work = (): void => {
      cache.set(key, circular);
      this.depth++;
      try {
        cache.set(key, compute());
      } catch (error) {
        if (this.depth > 1 || !(error instanceof TooDeep)) cache.delete(key);
        throw error;
      } finally {
        this.depth--;
      }
    };
    if (this.depth === MAX_DEPTH) throw new TooDeep(work);
    if (this.depth === 0) drain(work);
    else work();
    return cache.get(key) as Value;
  }
}

function drain(first: () => void): void {
  const waiting = [first];
  for (let work = waiting.pop(); work; work = waiting.pop()) {
    try {
      work();
    } catch (error) {
      if (!(error instanceof TooDeep)) throw error;
      waiting.push(work, error.work);
    }
  }
}
