import { existsSync } from 'node:fs';
import type { Project } from '../project/handles';
import { foldersUpFrom, isWithin, resolvePath } from '../project/paths';
import { entriesIn } from './walk';

const USUAL_NAMES = ['.venv', 'venv', 'env', 'dbt-env', 'dbt_env'];

/** The `dbt/include` folder in a virtual environment beside the project, or else in the active one. Nothing in it is run. */
export function dbtIncludeFor({ workspace, root }: Project): string | undefined {
  const { variables } = workspace.environment.get();
  if (!variables) return undefined;
  const nearby = foldersUpFrom(root)
    .filter((folder) => workspace.roots.get().some((each) => isWithin(each, folder)))
    .flatMap((folder) => USUAL_NAMES.map((name) => resolvePath(folder, name)));
  const active = ['VIRTUAL_ENV', 'CONDA_PREFIX']
    .flatMap((name) => variables.get(name) ?? [])
    .map((folder) => resolvePath(root, folder));
  return [...nearby, ...active]
    .flatMap((environment) => [
      ...entriesIn(`${environment}/lib`).map(({ name }) => `${environment}/lib/${name}`),
      `${environment}/Lib`,
    ])
    .map((library) => `${library}/site-packages/dbt/include`)
    .find((include) => existsSync(`${include}/global_project`));
}
