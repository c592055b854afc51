import type { Location } from '../base/source-file';
import type { Node } from '../project/handles';
import type { Reference } from './references';
import type { PackageCall } from './compiled';
import { pending } from './pending';

/** What dbt learns by running a node's template and hooks with `execute` false. */
export interface Parsed {
  readonly references: readonly Reference[];
  readonly calls: readonly PackageCall[];
  /** False where an error or an unknown may have hidden a reference or a `config` call. */
  readonly complete: boolean;
  /** Of each `config(…)` call, in order. */
  readonly configCalls: readonly Location[];
}

export const parsed: (node: Node) => Parsed = pending;
