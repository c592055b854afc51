/** As in `a, b and c`. Intl.ListFormat would do, but loading its tables costs a tenth of a short command. */
export const wordList = (words: readonly string[]): string =>
  words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.slice(-1).join('')}`;
