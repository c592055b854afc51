import type { SourceMap } from '../base/source-map';
import type { Location } from '../base/source-file';
import type { Unknown } from '../base/unknown';
import type { Node, Script } from '../project/handles';
import type { Yaml } from '../project/yaml/tree';
import { pending } from './pending';

/** `full-refresh` is a first run over a table that exists, with dbt's flag set. */
export type Run = 'first' | 'incremental' | 'full-refresh';

export interface MappedSql {
  readonly sql: string;
  readonly map: SourceMap;
}

/** A place where a relation was printed. */
export interface RelationUse {
  readonly node: Node;
  readonly text: string;
}

/** A call of a macro in a package that is not installed. */
export interface PackageCall {
  readonly package: string;
  readonly macro: string;
  /** Each value lies where it was written, as near as is known. */
  readonly positional: readonly Yaml[];
  readonly named: ReadonlyMap<string, Yaml>;
  readonly location: Location;
}

export interface TemplateFault {
  readonly message: string;
  /** Where it arose, which may be in a macro. */
  readonly location: Location;
  /** The macro calls that led there, the outermost first. */
  readonly calls: readonly Location[];
}

export interface Compiled extends MappedSql {
  /** What the SQL depends on and the files do not give. Each once. */
  readonly unknowns: readonly Unknown[];
  /** Branches and loops that were taken on an unknown. */
  readonly assumptions: readonly { readonly message: string; readonly location: Location }[];
  /** Unresolved and hidden references are not among them: see `referencesOf`. */
  readonly errors: readonly TemplateFault[];
  readonly calls: readonly PackageCall[];
  /** What the template itself sends to the warehouse, by `run_query` or `statement`. */
  readonly statements: readonly MappedSql[];
  /** What `ref`, `source` and `this` gave, so that a table in the SQL can be matched with its node. */
  readonly relations: readonly RelationUse[];
}

export interface CompiledHook extends Compiled {
  readonly when: 'pre' | 'post';
  readonly inTransaction: boolean;
}

/** With the CTEs of ephemeral parents. Two runs that cannot differ give the same object. */
export const compiled: (node: Node, run: Run) => Compiled = pending;

/** Without the CTEs of ephemeral parents, which stand in `relations` by their CTE names. */
export const compiledAlone: (node: Node, run: Run) => Compiled = pending;

/** In the order in which they are configured. */
export const compiledHooks: (node: Node, run: Run) => readonly CompiledHook[] = pending;

/** Plain SQL maps to itself. In a `.j2` or `.jinja` script, a name that nothing defines is an unknown. */
export const compiledScript: (script: Script) => Compiled = pending;
