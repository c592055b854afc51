import { query, queryBy, sameItems, type Handle } from './query';

const BATCH_SIZE = 128;

/**
 * A query for `itemsOf(key).flatMap(...)` over a list as long as the project. An edit redoes one batch and not the
 * whole list, and interrupted work goes on from the last whole batch.
 */
export function flatMapQuery<Key extends Handle, Item, Found>(
  itemsOf: (key: Key) => readonly Item[],
  find: (item: Item, key: Key) => readonly Found[],
): (key: Key) => readonly Found[] {
  const listOf = query(itemsOf);
  const batchOf = queryBy(
    (key: Key, start: number): readonly Found[] => {
      const found: Found[] = [];
      for (const item of listOf(key).slice(start, start + BATCH_SIZE))
        for (const each of find(item, key)) found.push(each);
      return found;
    },
    { same: sameItems, retain: true },
  );
  return query(
    (key: Key): readonly Found[] => {
      const count = Math.ceil(listOf(key).length / BATCH_SIZE);
      const batches = Array.from({ length: count }, (_, index) => batchOf(key, index * BATCH_SIZE));
      return ([] as Found[]).concat(...batches);
    },
    { same: sameItems, retain: true },
  );
}
