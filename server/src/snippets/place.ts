import { dialectOfProject, sqlOfScript } from '../semantic/sql';
import { adapterNamed } from '../dialects/adapters/adapters';
import { incrementalFactsOf } from '../dialects/adapters/incremental';
import type { LoadMethod, Strategy } from '../dialects/adapters/incremental-facts';
import type { Dialect } from '../dialects/dialect';
import type { Project } from '../project/handles';
import { resourceKindOf, type ResourceKind } from '../project/layout';
import { profileOf } from '../project/profile';
import { packageOfPath } from '../project/projects';
import { scriptAt } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import type { FileKind } from './catalog';

/** What a model's config can ask of the project's adapter. */
interface Strategies {
  readonly strategies: Readonly<Record<string, Strategy>>;
  /** Whether a model can replace rows by key. */
  readonly updates: boolean;
  /** The strategies that do so, and that only add rows. Where one has no name, dbt's default serves. */
  readonly keyed: string | undefined;
  readonly append: string | undefined;
}

/** Where a snippet is to go, which decides its form. */
export interface Place {
  readonly file: FileKind;
  readonly dialect: Dialect;
  /** Absent in a script. */
  readonly dbt?: Strategies;
}

const FILE_KINDS: Partial<Record<ResourceKind, FileKind>> = {
  model: 'model',
  snapshot: 'snapshot',
  properties: 'yaml',
};

const KEYED_LOADS: readonly (LoadMethod | undefined)[] = ['merge', 'delete+insert', 'copy-and-swap'];

export function strategiesOf(project: Project): Strategies {
  const adapter = adapterNamed(profileOf(project).type);
  if (!adapter) return { strategies: {}, updates: true, keyed: undefined, append: undefined };
  const { strategies, defaultStrategy } = incrementalFactsOf(adapter);
  const keyed = [defaultStrategy, 'merge'].find((name) => KEYED_LOADS.includes(strategies.get(name)?.load));
  const append = strategies.has('append') ? 'append' : undefined;
  return { strategies: Object.fromEntries(strategies), updates: keyed !== undefined, keyed, append };
}

/** Undefined for a file that takes no snippet, such as a macro's. */
export function placeOf(workspace: Workspace, path: string): Place | undefined {
  const script = scriptAt(workspace, path);
  if (script) return { file: 'script', dialect: sqlOfScript(script).dialect };
  const pkg = packageOfPath(workspace, path);
  const kind = pkg && resourceKindOf(pkg, path);
  const file = kind && FILE_KINDS[kind];
  if (!file || /\.py$/i.test(path)) return undefined;
  return { file, dialect: dialectOfProject(pkg.project), dbt: strategiesOf(pkg.project) };
}
