/** For long lists of keywords, which read better without quotes and commas. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** From each word of the lists to the name of its list. */
export const byWord = <Name extends string>(lists: Partial<Record<Name, string>>): ReadonlyMap<string, Name> =>
  new Map(
    (Object.entries(lists) as [Name, string][]).flatMap(([name, words]) =>
      [...wordSet(words)].map((word) => [word, name]),
    ),
  );
