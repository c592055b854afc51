import type { Location, Span } from '../../base/source-file';
import type { Macro, Node, Package } from '../../project/handles';

export type Subject =
  | { readonly kind: 'node'; readonly node: Node }
  | { readonly kind: 'macro'; readonly macro: Macro }
  | { readonly kind: 'var'; readonly name: string; readonly package: Package }
  | { readonly kind: 'config'; readonly key: string; readonly node: Node }
  /** A reference that may well be right, to something that we cannot see. */
  | { readonly kind: 'unknown'; readonly reason: string };

/** A place in a file that names something. */
export interface Mention {
  readonly subject: Subject;
  /** The name alone, without quotes. */
  readonly name: Location;
  /** Where the cursor counts as being on it, if that is more than the name. */
  readonly extent?: Span;
  readonly role: 'use' | 'declaration' | 'this';
}
