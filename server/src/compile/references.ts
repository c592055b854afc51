import type { Location } from '../base/source-file';
import type { Node } from '../project/handles';
import { pending } from './pending';

/** The arguments of `ref` or `source`. */
export type Target =
  | {
      readonly kind: 'ref';
      readonly name: string;
      readonly package?: string | undefined;
      readonly version?: string | undefined;
    }
  | { readonly kind: 'source'; readonly name: string; readonly sourceName: string };

/** One call of `ref` or `source`. */
export interface Reference {
  readonly target: Target;
  /** The name where it is written, with its quotes. It may lie in a macro or a YAML file. */
  readonly location: Location;
  /** The call in the node's own text that led here: the `ref` itself, or the outermost macro call. */
  readonly call: Location;
}

export type Resolution =
  | { readonly kind: 'found'; readonly node: Node }
  | { readonly kind: 'disabled'; readonly node: Node }
  /** dbt would refuse the project. */
  | { readonly kind: 'missing' }
  /** It may be in a package that is not installed, another project, or a file that cannot be read. */
  | { readonly kind: 'unknown'; readonly reason: string };

export interface ResolvedReference extends Reference {
  readonly resolution: Resolution;
  /** A run reaches this `ref`, but dbt saw no such dependency when it parsed, so that run fails. */
  readonly hidden: boolean;
}

export const resolve: (from: Node, target: Target) => Resolution = pending;

/** Every reference that the parse, either run or a hook reaches, once for each place. */
export const referencesOf: (node: Node) => readonly ResolvedReference[] = pending;
