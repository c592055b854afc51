import { interner, type Package, type Project } from './handles';
import { fileName, resolvePath } from './paths';
import type { Workspace } from './workspace';
import { parseYaml } from './yaml/parse';
import { field, textOf, type Yaml } from './yaml/tree';

export const PROJECT_FILE = 'dbt_project.yml';

export const isProjectFile = (path: string): boolean => fileName(path) === PROJECT_FILE;

/** Not rendered. */
export function yamlAt(workspace: Workspace, path: string): Yaml | undefined {
  const file = workspace.files.get(path);
  return file && parseYaml(file).root;
}

export const writtenProjectFile = (workspace: Workspace, root: string): Yaml | undefined =>
  yamlAt(workspace, resolvePath(root, PROJECT_FILE));

const internPackage = interner<Package>();

/** The handle of the package in a folder, as `installer` sees it, or else as a project of its own. */
export function packageAt(workspace: Workspace, root: string, installer?: Project): Package {
  const name = textOf(field(writtenProjectFile(workspace, root), 'name')) ?? fileName(root);
  return internPackage(installer ?? workspace, `${root}\0${name}`, () => ({
    workspace,
    root,
    name,
    get project(): Project {
      return installer ?? this;
    },
  }));
}
