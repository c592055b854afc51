import type { Unknown } from '../base/unknown';
import type { Node } from './handles';
import { pending } from './pending';

export interface SourceTable {
  /** Undefined means the target's database. */
  readonly database: string | Unknown | undefined;
  readonly schema: string | Unknown;
  readonly identifier: string | Unknown;
  /** Only what the source or the table sets. */
  readonly quoting: { readonly database?: boolean; readonly schema?: boolean; readonly identifier?: boolean };
}

export const sourceTableOf: (source: Node) => SourceTable = pending;
