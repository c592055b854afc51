// A handle is the same object for as long as the facts in it hold, whatever is typed in its file.
// So handles compare with === and key queries. They hold no text and no location.
import { queryBy, type Handle } from '../base/query';
import type { Workspace } from './workspace';

/** The files under one dbt_project.yml: a project's own, or those of a package that it installs. */
export interface Package extends Handle {
  readonly workspace: Workspace;
  /** The project that dbt is run in. A project is its own `project`. */
  readonly project: Project;
  readonly name: string;
  /** The folder of its dbt_project.yml. */
  readonly root: string;
}

/** A package that dbt is run in. */
export type Project = Package;

export type NodeKind = 'model' | 'seed' | 'snapshot' | 'source' | 'test' | 'analysis' | 'exposure';

export interface Node extends Handle {
  readonly workspace: Workspace;
  readonly project: Project;
  /** Equal to `project` unless the node is installed. */
  readonly package: Package;
  readonly kind: NodeKind;
  /** dbt's `unique_id`. Two files may claim one id, which dbt allows when at most one of them is enabled. */
  readonly id: string;
  /** Without the version. For a source, the table's name. */
  readonly name: string;
  readonly fqn: readonly string[];
  /** The file that defines it. */
  readonly path: string;
  /** `yaml` for sources, exposures, generic tests and snapshots that have no SQL block. */
  readonly language: 'sql' | 'python' | 'csv' | 'yaml';
  /** For a source, the first argument of `source()`. */
  readonly sourceName?: string;
  /** Both are set for a versioned model, as they stand in its id. A bare `ref` means the one where they are equal. */
  readonly version?: string;
  readonly latestVersion?: string;
}

export interface Macro extends Handle {
  readonly package: Package;
  /** As dbt names it: `{% test x %}` is `test_x`, and a materialization is `materialization_<name>_<adapter>`. */
  readonly name: string;
  readonly path: string;
}

/** A SQL file that is no part of a dbt project. */
export interface Script extends Handle {
  readonly workspace: Workspace;
  readonly path: string;
  /** Present on a second handle of the file, by which its template is rendered for another kind of Airflow's run. */
  readonly variant?: ScriptVariant;
}

/** With `trigger`, Airflow gives a run the time at which it is due, and an empty data interval. */
export const TIMETABLES = ['interval', 'trigger'] as const;

export type Timetable = (typeof TIMETABLES)[number];

export interface ScriptVariant {
  /** When the run starts, in milliseconds since 1970. */
  readonly startsAt?: number;
  readonly timetable?: Timetable;
}

/** A source's table goes by `source.table`, and any other node by its name alone. */
export const qualifiedNameOf = ({ sourceName, name }: Node): string =>
  sourceName === undefined ? name : `${sourceName}.${name}`;

export const isNode = (owner: Node | Script): owner is Node => 'kind' in owner;

/** Makes the function that hands out one handle for each owner and key. */
export function interner<Interned>(): (owner: Handle, key: string, create: () => Interned) => Interned {
  // As a query, a place is let go once no other query has it in its result, like the test of a half-typed column.
  const placeOf = queryBy<Handle, string, { handle?: Interned }>(() => ({}), { givesIdentity: true });
  return (owner, key, create) => (placeOf(owner, key).handle ??= create());
}

const internNode = interner<Node>();

type NodeFacts = Omit<Node, 'workspace' | 'project' | 'package'>;

export function nodeHandle(pkg: Package, facts: NodeFacts): Node {
  const { kind, id, name, fqn, path, language, sourceName, version, latestVersion } = facts;
  const { workspace, project } = pkg;
  return internNode(pkg, `${id}\0${path}\0${fqn.length}\0${latestVersion ?? ''}`, () => ({
    workspace,
    project,
    package: pkg,
    kind,
    id,
    name,
    fqn,
    path,
    language,
    sourceName,
    version,
    latestVersion,
  }));
}
