// Which files of a package dbt reads, and as what.
import { query, queryBy, sameItems } from '../base/query';
import { ignoredBy } from './dbtignore';
import type { Package, Project } from './handles';
import { isWithin, pathsUnder, relativePath, resolvePath, withoutJinjaSuffix } from './paths';
import { flagOf, projectFileOf } from './project-file';
import { field, textOf, textsOf } from './yaml/tree';

const EXTENSIONS = {
  macro: /\.sql$/i,
  model: /\.(?:sql|py)$/i,
  snapshot: /\.sql$/i,
  analysis: /\.sql$/i,
  genericTest: /\.sql$/i,
  fixture: /\.(?:sql|csv)$/i,
  test: /\.sql$/i,
  function: /\.sql$/i,
  seed: /\.csv$/i,
  properties: /\.ya?ml$/i,
  docs: /\.md$/i,
};

export type ResourceKind = keyof typeof EXTENSIONS;

const RESOURCE_KINDS = Object.keys(EXTENSIONS) as ResourceKind[];

/** The keys of dbt_project.yml, old spellings last, and the default folder. */
const FOLDER_SETTINGS = {
  model: [['model-paths', 'source-paths'], 'models'],
  seed: [['seed-paths', 'data-paths'], 'seeds'],
  snapshot: [['snapshot-paths'], 'snapshots'],
  analysis: [['analysis-paths'], 'analyses'],
  macro: [['macro-paths'], 'macros'],
  test: [['test-paths'], 'tests'],
  function: [['function-paths'], 'functions'],
} as const;

export const foldersOf = queryBy(
  (pkg: Package, kind: ResourceKind): readonly string[] => {
    const written = (keys: readonly string[]): string[] | undefined => {
      const setting = keys.map((key) => field(projectFileOf(pkg), key)).find((value) => value?.kind === 'list');
      return setting && textsOf(setting).map((folder) => resolvePath(pkg.root, folder));
    };
    switch (kind) {
      case 'genericTest':
      case 'fixture':
        return foldersOf(pkg, 'test').map((folder) => `${folder}/${kind === 'fixture' ? 'fixtures' : 'generic'}`);
      case 'properties':
        return [...new Set(Object.keys(FOLDER_SETTINGS).flatMap((each) => foldersOf(pkg, each as ResourceKind)))];
      case 'docs':
        return written(['docs-paths']) ?? foldersOf(pkg, 'properties');
      default: {
        const [keys, usual] = FOLDER_SETTINGS[kind];
        return written(keys) ?? [resolvePath(pkg.root, usual)];
      }
    }
  },
  { same: sameItems },
);

const folderSetting = (key: string, usual: string): ((pkg: Package) => string) =>
  query((pkg: Package) => resolvePath(pkg.root, textOf(field(projectFileOf(pkg), key)) ?? usual));

export const installFolderOf = folderSetting('packages-install-path', 'dbt_packages');

export const targetFolderOf = folderSetting('target-path', 'target');

export const selectorsPathOf = (pkg: Package): string => resolvePath(pkg.root, 'selectors.yml');

/** By its name alone. With a flag, `.j2`, `.jinja` or `.jinja2` may follow `.sql` and `.md`. */
function hasExtensionOf(pkg: Package, kind: ResourceKind, path: string): boolean {
  if (EXTENSIONS[kind].test(path)) return true;
  const plain = withoutJinjaSuffix(path);
  return plain !== path && EXTENSIONS[kind].test(plain) && flagOf(pkg.project, 'allow_jinja_file_extensions') === true;
}

export const resourcePathsOf = queryBy(
  (pkg: Package, kind: ResourceKind): readonly string[] => {
    const isIgnored = ignoredBy(pkg);
    const apart = kind === 'test' ? [...foldersOf(pkg, 'genericTest'), ...foldersOf(pkg, 'fixture')] : [];
    const paths = foldersOf(pkg, kind)
      .flatMap((folder) => pathsUnder(pkg.workspace, folder))
      .filter(
        (path) =>
          hasExtensionOf(pkg, kind, path) && !isIgnored(path) && !apart.some((folder) => isWithin(folder, path)),
      );
    return [...new Set(paths)];
  },
  { same: sameItems },
);

/** What dbt would read a file at this path as. The file need not exist. */
export function resourceKindOf(pkg: Package, path: string): ResourceKind | undefined {
  const kind = RESOURCE_KINDS.find(
    (each) => hasExtensionOf(pkg, each, path) && foldersOf(pkg, each).some((folder) => isWithin(folder, path)),
  );
  return kind && !ignoredBy(pkg)(path) ? kind : undefined;
}

/** From the folder that dbt searched, as in `staging/orders.sql`. */
function searchedPathOf(pkg: Package, kind: ResourceKind, path: string): string {
  return relativePath(foldersOf(pkg, kind).find((folder) => isWithin(folder, path)) ?? pkg.root, path);
}

/** Without a flag, dbt names and configures analyses as if they were models in a folder named `analysis`. */
export const countsAnalysesAsModels = (project: Project): boolean =>
  !flagOf(project, 'require_corrected_analysis_fqns');

/** The start of the `fqn` of what a file defines: the package's name and the folders down to the file. */
export const fqnPrefixOf = (pkg: Package, kind: ResourceKind, path: string): string[] => [
  pkg.name,
  ...(kind === 'analysis' && countsAnalysesAsModels(pkg.project) ? ['analysis'] : []),
  ...searchedPathOf(pkg, kind, path).split('/').slice(0, -1),
];
