// The macros that ship with the user's own dbt, where the host has found an installation.
import { query, sameItems } from '../base/query';
import { parentsOfAdapter } from '../dialects/adapters/adapters';
import type { Package, Project } from './handles';
import { packageAt, PROJECT_FILE } from './package-root';
import { profileOf } from './profile';

export function dbtPackageFoldersOf(project: Project): string[] {
  const include = project.workspace.dbtIncludes.get().get(project.root);
  const { type } = profileOf(project);
  if (include === undefined || type === undefined || !/^\w+$/.test(type)) return [];
  return [type, ...(parentsOfAdapter(type) ?? []), 'global_project'].map((name) => `${include}/${name}`);
}

/** In the order of lookup: the adapter (such as `dbt_postgres`), its parents, then `dbt`. None unless all are there. */
export const dbtPackagesOf = query(
  (project: Project): readonly Package[] => {
    const { workspace } = project;
    const folders = dbtPackageFoldersOf(project);
    const isWhole = folders.every((folder) => workspace.files.get(`${folder}/${PROJECT_FILE}`));
    return isWhole ? folders.map((folder) => packageAt(workspace, folder, project)) : [];
  },
  { same: sameItems },
);
