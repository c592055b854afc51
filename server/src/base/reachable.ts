/** The items and all that `next` leads to from them in at most `steps`, the nearest first. Cycles do no harm. */
export function reachable<Item>(
  from: Iterable<Item>,
  next: (item: Item) => readonly Item[],
  steps = Infinity,
): Set<Item> {
  const found = new Set(from);
  let frontier = [...found];
  for (let step = 0; step < steps && frontier.length > 0; step++) {
    frontier = frontier.flatMap((item) => next(item).filter((each) => !found.has(each) && found.add(each)));
  }
  return found;
}
