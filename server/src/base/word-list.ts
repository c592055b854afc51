/** As in `a, b and c`. Intl.ListFormat would do, but loading its tables costs a tenth of a short command. */
export const wordList = (words: readonly string[]): string => listWith('and', words);

/** As in `a, b or c`. */
export const alternatives = (words: readonly string[]): string => listWith('or', words);

const listWith = (conjunction: string, words: readonly string[]): string =>
  words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.slice(-1).join('')}`;

/** Each word once, and no more than `most` entries, as in `a, b and 7 more`. */
export function shortWordList(words: readonly string[], most: number): string {
  const distinct = [...new Set(words)];
  return wordList(
    distinct.length > most ? [...distinct.slice(0, most - 1), `${distinct.length - most + 1} more`] : distinct,
  );
}

/** Short enough for a message that holds several lists. */
export const nameList = (names: readonly string[]): string => shortWordList(names, 4);

/** As in `1 fix` and `2 fixes`. */
export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;

export const capitalised = (sentence: string): string => sentence.charAt(0).toUpperCase() + sentence.slice(1);
