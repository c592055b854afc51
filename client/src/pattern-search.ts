// VS Code looks for all that was typed in one field, so it would find nothing for "SCD type 2".
import type { SnippetChoice } from '../../server/src/lsp/protocol';

/** `scd2` is two words, and a plural is its singular. */
const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}+|\d+/gu) ?? []).map((word) => word.replace(/(?<=\p{L}{3})s$/u, ''));

/** The patterns in which each typed word starts a word. Those that it names come before those that it describes. */
export function searchPatterns(patterns: readonly SnippetChoice[], typed: string): SnippetChoice[] {
  const wanted = wordsOf(typed);
  const foundIn = (fieldsOf: (pattern: SnippetChoice) => string[]): SnippetChoice[] =>
    patterns.filter((pattern) => {
      const words = fieldsOf(pattern).flatMap(wordsOf);
      return wanted.every((start) => words.some((word) => word.startsWith(start)));
    });
  const ranked = [
    ...foundIn(({ title }) => [title]),
    ...foundIn(({ title, keywords, group }) => [title, keywords, group]),
    ...foundIn(({ title, keywords, group, description, detail }) => [title, keywords, group, description, detail]),
  ];
  return [...new Set(ranked)];
}
