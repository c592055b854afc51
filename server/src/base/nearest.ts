import { closest, distance } from 'fastest-levenshtein';

/** The candidate that a misspelt name most likely meant, if any is near enough to suggest. */
export function nearest(name: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const best = closest(name, candidates);
  // Two swapped letters are two edits, but two edits also turn any two-letter name into any other.
  const slips = Math.min(Math.min(name.length - 1, Math.max(2, name.length / 3)), name.length / 2);
  return distance(name, best) <= slips ? best : undefined;
}
