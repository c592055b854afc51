import type { Location } from '../base/source-file';
import type { Project } from './handles';
import { pending } from './pending';
import type { Workspace } from './workspace';

/** A fault in what a file declares. The lint layer gives it a rule and a severity. */
export interface Problem {
  readonly kind: 'yaml-syntax' | 'invalid-declaration' | 'unmatched-properties' | 'invalid-setting' | 'unreadable-file';
  readonly message: string;
  readonly location: Location;
}

export const problemsIn: (workspace: Workspace, path: string) => readonly Problem[] = pending;

/** Files whose declarations are missing because they cannot be read. While there is one, an unknown name may be there. */
export const unreadablePathsOf: (project: Project) => readonly string[] = pending;
