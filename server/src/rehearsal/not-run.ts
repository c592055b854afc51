import { clipped } from '../base/clipped';
import type { Delete, Insert, Merge, Update } from '../semantic/statement';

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

export const explanationOf = ({ reason, remedy }: Pick<NotRun, 'reason' | 'remedy'>): string => `${reason} ${remedy}`;

export const OWN_FAULT = new NotRun('engine', 'Refresh Lens failed on this load.', 'Report the error that it logged.');

export const unsupported = (what: string): NotRun =>
  new NotRun(
    'unsupported-sql',
    `${what} has no translation to DuckDB.`,
    'Move that part into a table of its own, which a rehearsal fills with made-up rows.',
  );

export const CHANGE_IN_CTE = new NotRun(
  'unsupported-sql',
  'A change inside a CTE is not rehearsed in a model, a hook or a CREATE TABLE.',
  'Write each INSERT, UPDATE and DELETE as a statement of its own, with the rows that they share in a temporary table.',
);

/** The start of a statement, on one line. */
export const shortened = (sql: string): string => clipped(sql.replace(/\s+/g, ' '), 60);

/** Refuses a statement of which only a part could be run. */
export function requireWholeChange({ hasUnread, changes }: Insert | Update | Delete | Merge): void {
  if (hasUnread) {
    throw new NotRun(
      'unread-sql',
      'Part of a statement is unknown, or could not be read.',
      'Complete it, or write it in another way.',
    );
  }
  if (changes.length > 0) throw CHANGE_IN_CTE;
}
