import { pending } from './pending';
import type { Workspace } from './workspace';
import type { YamlScalar } from './yaml/tree';

export type RuleLevel = 'off' | 'info' | 'warning' | 'error';

/** What the nearest refresh-lens.yml says of one file, with its overrides applied. */
export interface FileConfig {
  readonly excluded: boolean;
  readonly dialect: string | undefined;
  readonly rules: ReadonlyMap<string, RuleLevel>;
}

export const fileConfigOf: (workspace: Workspace, path: string) => FileConfig = pending;

/** Each rule name written in the refresh-lens.yml at `path`. */
export const ruleNamesIn: (workspace: Workspace, path: string) => readonly YamlScalar[] = pending;
