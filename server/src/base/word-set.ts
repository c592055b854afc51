/** For long lists of keywords, which read better without quotes and commas. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));
