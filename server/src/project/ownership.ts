import { installFolderOf } from './layout';
import { isWithin, relativePath } from './paths';
import { INSTALLED, packageOfPath, projectsOf } from './projects';
import type { Workspace } from './workspace';

/** True for a file that is not the user's to fix: an installed package's, or dbt's own. A local package under a root is theirs. */
export function isInstalledFile(workspace: Workspace, path: string): boolean {
  const root = workspace.roots.get().find((each) => isWithin(each, path));
  if (root === undefined) {
    const pkg = packageOfPath(workspace, path);
    return pkg ? pkg !== pkg.project : INSTALLED.test(path);
  }
  return (
    INSTALLED.test(relativePath(root, path)) ||
    projectsOf(workspace).some(
      (project) => installFolderOf(project) !== project.root && isWithin(installFolderOf(project), path),
    )
  );
}
