import { closest, distance } from 'fastest-levenshtein';

/** The candidate that a misspelt name most likely meant, if any is near enough to suggest. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const best = closest(name, candidates);
  return distance(name, best) <= Math.max(2, name.length / 3) ? best : undefined;
}
