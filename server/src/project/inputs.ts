// What the host has to read for the projects that it has found. Reading some of it may show that more is needed.
import { evidencePathsOf } from './adapter-evidence';
import { catalogPathOf } from './catalog';
import { integrationsPathOf } from './catalog-integrations';
import { dbtPackageFoldersOf, dbtPackagesOf } from './dbt-packages';
import { versionPathsOf } from './dbt-version';
import { dbtignorePathOf } from './dbtignore';
import type { Package } from './handles';
import { foldersOf, installFolderOf, selectorsPathOf } from './layout';
import { CONFIG_FILES, FORMATTER_CONFIG } from './lens-config';
import { PROJECT_FILE } from './package-root';
import { DEPENDENCY_FILES, localFoldersOf, packagesOf } from './packages';
import { foldersUpFrom, resolvePath } from './paths';
import { profilePathsOf } from './profile';
import { projectsOf } from './projects';
import { dotenvPathsOf } from './variables';
import { varsPathOf } from './vars';
import type { Workspace } from './workspace';

export interface Inputs {
  /** Single files that steer what else is read. They may not exist. */
  readonly settingsFiles: readonly string[];
  /** Each folder directly inside one of these may be a package. */
  readonly installFolders: readonly string[];
  /** Packages whose resource folders are to be searched. */
  readonly packages: readonly Package[];
  readonly catalogs: readonly string[];
}

export function inputsOf(workspace: Workspace): Inputs {
  const projects = projectsOf(workspace);
  const packages = projects.flatMap(packagesOf);
  const packageFolders = [...packages.flatMap(localFoldersOf), ...projects.flatMap(dbtPackageFoldersOf)];
  const configFolders = [...workspace.roots.get(), ...projects.map(({ root }) => root)].flatMap(foldersUpFrom);
  return {
    settingsFiles: [
      ...configFolders.flatMap((folder) =>
        [...CONFIG_FILES, FORMATTER_CONFIG].map((name) => resolvePath(folder, name)),
      ),
      ...projects.flatMap((project) => [
        ...dotenvPathsOf(project),
        ...profilePathsOf(project),
        ...evidencePathsOf(project),
        ...versionPathsOf(project),
        varsPathOf(project),
        integrationsPathOf(project),
      ]),
      ...projects.map(selectorsPathOf),
      ...packages.flatMap((pkg) => [
        dbtignorePathOf(pkg),
        ...DEPENDENCY_FILES.map((name) => resolvePath(pkg.root, name)),
      ]),
      ...packageFolders.map((folder) => resolvePath(folder, PROJECT_FILE)),
    ],
    installFolders: projects.map(installFolderOf),
    packages: [...packages, ...projects.flatMap(dbtPackagesOf)],
    catalogs: projects.map(catalogPathOf),
  };
}

export const searchedFoldersOf = (pkg: Package): string[] => [
  ...foldersOf(pkg, 'properties'),
  ...foldersOf(pkg, 'docs'),
];
