import { query, queryBy, sameItems } from '../base/query';
import type { SourceFile } from '../base/source-file';
import { ignoredBy } from './dbtignore';
import { interner, type Script, type ScriptVariant } from './handles';
import { resourceKindOf, resourcePathsOf, targetFolderOf } from './layout';
import { fileConfigOf } from './lens-config';
import { isInstalledFile } from './ownership';
import { isWithin, pathsUnder } from './paths';
import { packageOfPath, projectsOf } from './projects';
import { fileAt, type Workspace } from './workspace';

export const SCRIPT_EXTENSION = /\.(?:sql|hql|sql\.j2|sql\.jinja2?)$/i;

const internScript = interner<Script>();

const scriptHandle = (workspace: Workspace, path: string): Script =>
  internScript(workspace, path, () => ({ workspace, path }));

export const variantOf = ({ workspace, path }: Script, variant: ScriptVariant): Script =>
  internScript(workspace, `${path}\0${JSON.stringify(variant)}`, () => ({ workspace, path, variant }));

/** A SQL file in a dbt project's folder is a script too, unless dbt reads it, wrote it or is told to ignore it. */
function isScript(workspace: Workspace, path: string): boolean {
  if (!SCRIPT_EXTENSION.test(path)) return false;
  const pkg = packageOfPath(workspace, path);
  if (pkg && (resourceKindOf(pkg, path) !== undefined || ignoredBy(pkg)(path))) return false;
  if (isInstalledFile(workspace, path)) return false;
  return !projectsOf(workspace).some((project) => isWithin(targetFolderOf(project), path));
}

/** Also for a file that the editor has open outside the roots. */
export const scriptAt = queryBy((workspace: Workspace, path: string): Script | undefined =>
  workspace.files.get(path) && isScript(workspace, path) ? scriptHandle(workspace, path) : undefined,
);

/** Those under the roots, less what refresh-lens.yml excludes. */
export const scriptsOf = query(
  (workspace: Workspace): readonly Script[] => {
    const resources = new Set(projectsOf(workspace).flatMap((project) => resourcePathsOf(project, 'model')));
    return [...new Set(workspace.roots.get().flatMap((root) => pathsUnder(workspace, root)))]
      .filter((path) => !resources.has(path) && isScript(workspace, path) && !fileConfigOf(workspace, path).excluded)
      .map((path) => scriptHandle(workspace, path));
  },
  { same: sameItems },
);

export const scriptFileOf = ({ workspace, path }: Script): SourceFile => fileAt(workspace, path);
