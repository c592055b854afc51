/** One thing to declare of a rehearsal's input. It crosses the wire as it is. */
export interface Declaration {
  /** The id of an input. */
  readonly input: string;
  readonly key: 'updates' | 'deletes' | 'duplicates' | 'late';
  readonly value: boolean | string;
}
