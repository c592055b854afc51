import type { Package } from './handles';
import { pending } from './pending';
import type { YamlEntry } from './yaml/tree';

export interface Var extends YamlEntry {
  /** `settings` is `--vars` or the editor's override, and its location is in no real file. */
  readonly origin: 'project' | 'settings';
}

/** The vars that a package's nodes see. Not rendered: dbt renders a string where `var` is called. */
export const varsOf: (pkg: Package) => ReadonlyMap<string, Var> = pending;
