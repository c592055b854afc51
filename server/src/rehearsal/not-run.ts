/** Ends a rehearsal that cannot be trusted to say anything. */
export class NotRun extends Error {
  constructor(
    /** Loads that are held back for one kind of reason share it. */
    readonly kind: NotRunKind,
    /** A sentence for the user. */
    readonly reason: string,
    /** What would let it run. */
    readonly remedy: string,
  ) {
    super(reason);
  }
}

export type NotRunKind =
  | 'unknown-value'
  | 'unread-sql'
  | 'invalid-sql'
  | 'unsupported-sql'
  | 'unsupported-strategy'
  | 'reaches-outside'
  | 'no-rows'
  | 'repeated-keys'
  | 'stand-in'
  | 'limit'
  | 'engine'
  | 'no-engine';

export const unsupported = (what: string): NotRun =>
  new NotRun(
    'unsupported-sql',
    `${what} has no translation to DuckDB.`,
    'Move that part into a table of its own, which a rehearsal fills with made-up rows.',
  );
