import type { Location } from '../base/source-file';
import type { Unknown } from '../base/unknown';
import type { Project } from './handles';
import { pending } from './pending';
import type { Yaml } from './yaml/tree';

export interface Profile {
  readonly origin:
    | { readonly kind: 'profile'; readonly location: Location }
    /** `reason` says why no profile is in use, and `evidence` what the adapter was inferred from. */
    | { readonly kind: 'inferred'; readonly reason: string; readonly evidence: string }
    | { readonly kind: 'none'; readonly reason: string };
  readonly name: string | undefined;
  readonly targetName: string | Unknown;
  readonly targets: readonly string[];
  /** The adapter, such as `postgres`. */
  readonly type: string | undefined;
  /** Undefined on an adapter that has no databases. */
  readonly database: string | Unknown | undefined;
  readonly schema: string | Unknown;
  /** The target's other fields, rendered. Never holds a credential. */
  readonly fields: ReadonlyMap<string, Yaml>;
}

export const profileOf: (project: Project) => Profile = pending;
