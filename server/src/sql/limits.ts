/** What lies deeper than this in brackets, subqueries and blocks is opaque. */
export const MAX_NESTING = 200;

/** A long run of mixed operators makes a tree tall without any nesting. */
export const MAX_HEIGHT = 3 * MAX_NESTING;

/** A longer text is opaque as a whole. Tokens and their tree take some 200 bytes each, and a token may be one character. */
export const MAX_TOKENS = 2_000_000;

export type SqlLimit = 'nesting' | 'height' | 'tokens';

/** Each completes a sentence about the SQL that was not read. */
export const PAST_LIMIT: Readonly<Record<SqlLimit, string>> = {
  nesting: `nests more than ${MAX_NESTING} deep`,
  height: `chains more than ${MAX_HEIGHT} mixed operators`,
  tokens: 'has more than two million words, values and symbols',
};
