import type { Location } from '../../base/source-file';
import type { Value } from '../../jinja/values/value';
import type { Workspace } from '../workspace';
import type { Yaml, YamlEntry } from './tree';
/** What a file's Jinja can see. Each kind of file gets a different share of dbt's context. */
export interface RenderScope {
  readonly workspace: Workspace;
  readonly target?: () => Value;
  /** By default, only those of `--vars`. */
  readonly vars?: () => ReadonlyMap<string, YamlEntry>;
  readonly doc?: Value;
  /** Says which keys' values stay as they are written. */
  readonly skips?: (key: string, depth: number) => boolean;
}

export const renderYaml = (root: Yaml, _scope: RenderScope): Yaml => root;
export const renderFaultsIn = (_yaml: Yaml | undefined): { message: string; location: Location }[] => [];
