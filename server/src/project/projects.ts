import type { Project } from './handles';
import { pending } from './pending';
import type { Workspace } from './workspace';

/** Every dbt project under the roots, but for installed packages. Sorted by folder. */
export const projectsOf: (workspace: Workspace) => readonly Project[] = pending;

/** The project that a file belongs to: the innermost one around it, or else one that installs it. */
export const projectAt: (workspace: Workspace, path: string) => Project | undefined = pending;
