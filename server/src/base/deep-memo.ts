/** Low, because the chains of several models may be on the stack together. */
const MAX_DEPTH = 24;

interface Work {
  run(): void;
  /** Takes back the mark that it is under way. */
  forget(): void;
}

class TooDeep extends Error {
  constructor(readonly work: Work) {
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
    const forget = (): void => void cache.delete(key);
    const run = (): void => {
      cache.set(key, circular);
      this.depth++;
      try {
        cache.set(key, compute());
      } catch (error) {
        if (this.depth > 1) forget();
        throw error;
      } finally {
        this.depth--;
      }
    };
    if (this.depth === MAX_DEPTH) throw new TooDeep({ run, forget });
    if (this.depth === 0) drain({ run, forget });
    else run();
    return cache.get(key) as Value;
  }
}

function drain(first: Work): void {
  const waiting = [first];
  for (let work = waiting.at(-1); work; work = waiting.at(-1)) {
    try {
      work.run();
      waiting.pop();
    } catch (error) {
      if (error instanceof TooDeep) waiting.push(error.work);
      else {
        for (const unfinished of waiting) unfinished.forget();
        throw error;
      }
    }
  }
}
