import type { CursorFeature } from '../results';

/** An entry of Insert Refresh Pattern. All text is plain. */
export interface SnippetChoice {
  /** The job to be done. Entries of one group are adjacent. */
  readonly group: string;
  readonly title: string;
  /** The prefix that completes to it or, where the engine cannot do the pattern, what is inserted instead. */
  readonly description: string;
  /** When to choose it, and what it costs. */
  readonly detail: string;
  /** In snippet syntax. */
  readonly insert: string;
}

export const snippetChoices: CursorFeature<SnippetChoice[]> = () => [];
