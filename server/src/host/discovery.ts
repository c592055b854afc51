// Decides which files make up a workspace.
import type { Dirent } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { replaceFiles } from '../project/baseline';
import type { Package } from '../project/handles';
import { inputsOf, searchedFoldersOf, type Inputs } from '../project/inputs';
import { CONFIG_FILES, FORMATTER_CONFIG } from '../project/lens-config';
import { PROJECT_FILE } from '../project/package-root';
import { fileName, folderOf, isWithin } from '../project/paths';
import { projectsOf } from '../project/projects';
import { SCRIPT_EXTENSION } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import { dbtIncludeFor } from './dbt-installation';
import { GitIgnore } from './gitignore';
import { realPathOf } from './links';
import type { Reading } from './read';
import { filesUnder, isToolFolder, entriesIn } from './walk';

/** Matches every file whose change can matter. */
export const WATCHED_GLOB =
  '**/{*.[sS][qQ][lL],*.[hH][qQ][lL],*.j2,*.jinja,*.jinja2,*.py,*.[cC][sS][vV],*.yml,*.yaml,*.md,catalog.json,.sql-formatter.json,.env,.dbtignore,.gitignore,.sqlfluff,requirements.txt,pyproject.toml,Pipfile}';

export const RESOURCE_EXTENSION = /\.(?:py|csv|ya?ml|(?:sql|md)(?:\.j2|\.jinja2?)?)$/i;

export interface Listing {
  readonly paths: ReadonlySet<string>;
  /** Those whose text or absence decided the listing. */
  readonly settingsFiles: ReadonlySet<string>;
  /** Where packages keep their resources. */
  readonly folders: readonly string[];
}

/**
 * The projects themselves say what to read, so their settings files are put into `probe` until it asks for no more.
 * dbt reads what git ignores, so .gitignore hides only scripts and whole projects.
 */
export function discover(
  probe: Workspace,
  read: (path: string) => Reading | undefined,
  unsavedPaths: readonly string[],
): Listing {
  const listed = new Map<string, readonly Dirent[]>();
  const loose = probe.roots.get().map((root) => {
    const gitignore = GitIgnore.forRoot(root, probe.environment.get().variables !== undefined);
    return {
      gitignore,
      paths: filesUnder(root, listed, (folder, name) => isToolFolder(folder, name) || gitignore.ignoresFolder(folder)),
    };
  });
  const found = loose.flatMap(({ paths }) => paths);
  const settingsFiles = new Set([...found, ...unsavedPaths].filter(steersSearch));
  const { packages, catalogs } = settle(probe, settingsFiles, read);

  const folders = outermost(
    packages.flatMap((pkg) => searchedFoldersOf(pkg).filter((folder) => isSearchable(pkg, folder))),
  );
  const paths = new Set([...probe.files.paths(), ...catalogs]);
  for (const folder of folders) {
    for (const path of filesUnder(folder, listed)) if (RESOURCE_EXTENSION.test(path)) paths.add(path);
  }
  for (const { gitignore, paths: candidates } of loose) {
    for (const path of candidates)
      if (!paths.has(path) && SCRIPT_EXTENSION.test(path) && !gitignore.ignoresFile(path)) paths.add(path);
  }
  return { paths, settingsFiles, folders };
}

const steersSearch = (path: string): boolean =>
  [PROJECT_FILE, ...CONFIG_FILES, FORMATTER_CONFIG].includes(fileName(path));

export const couldBelong = ({ settingsFiles, folders }: Listing, path: string): boolean =>
  SCRIPT_EXTENSION.test(path) ||
  settingsFiles.has(path) ||
  steersSearch(path) ||
  (RESOURCE_EXTENSION.test(path) && folders.some((folder) => isWithin(folder, path)));

function settle(probe: Workspace, settingsFiles: Set<string>, read: (path: string) => Reading | undefined): Inputs {
  for (;;) {
    replaceFiles(
      probe,
      [...settingsFiles].flatMap((path) => read(path)?.file ?? []),
    );
    const includes = new Map(
      projectsOf(probe).flatMap((project) => {
        const include = dbtIncludeFor(project);
        return include === undefined ? [] : [[project.root, include]];
      }),
    );
    if (!isDeepStrictEqual(includes, probe.dbtIncludes.get())) probe.dbtIncludes.set(includes);

    const inputs = inputsOf(probe);
    const installed = inputs.installFolders.flatMap((folder) =>
      entriesIn(folder).map(({ name }) => `${folder}/${name}/${PROJECT_FILE}`),
    );
    const known = settingsFiles.size;
    for (const path of [...inputs.settingsFiles, ...installed]) settingsFiles.add(path);
    if (settingsFiles.size === known) return inputs;
  }
}

/** A project cannot send the search through the whole disk, as with `model-paths: [/]` or a link to `/`. */
const isSearchable = ({ root }: Package, folder: string): boolean =>
  !isWithin(folder, folderOf(root)) && !isWithin(realPathOf(folder), folderOf(realPathOf(root)));

function outermost(folders: readonly string[]): string[] {
  const distinct = [...new Set(folders)];
  return distinct.filter((folder) => !distinct.some((other) => other !== folder && isWithin(other, folder)));
}
