import type { Unknown } from '../base/unknown';
import type { Node } from '../project/handles';
import { pending } from './pending';

/** Where a node lies in the warehouse. */
export interface Relation {
  /** Undefined on an adapter that has no databases. */
  readonly database: string | Unknown | undefined;
  readonly schema: string | Unknown | undefined;
  readonly identifier: string | Unknown;
  /** As `ref`, `source` and `this` print it: quoted, and with a placeholder for an unknown part. */
  readonly text: string;
}

/** Stays the same object while the name does. */
export const relationOf: (node: Node) => Relation = pending;

/** The relation under another identifier, such as that of a temporary table. */
export const renamed: (node: Node, identifier: string, include?: { database?: boolean; schema?: boolean }) => string =
  pending;
