// Which files of a package dbt reads, and as what.
import ignore, { type Ignore } from 'ignore';
import { once, query, queryBy, sameItems } from '../base/query';
import type { SourceFile } from '../base/source-file';
import type { Package } from './handles';
import { fileName, isWithin, pathsUnder, relativePath, resolvePath } from './paths';
import { projectFileOf } from './project-file';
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

export const foldersOf = queryBy((pkg: Package, kind: ResourceKind): readonly string[] => {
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
}, sameItems);

const folderSetting = (key: string, usual: string): ((pkg: Package) => string) =>
  query((pkg: Package) => resolvePath(pkg.root, textOf(field(projectFileOf(pkg), key)) ?? usual));

export const installFolderOf = folderSetting('packages-install-path', 'dbt_packages');

export const targetFolderOf = folderSetting('target-path', 'target');

export const dbtignorePathOf = (pkg: Package): string => resolvePath(pkg.root, '.dbtignore');

export const selectorsPathOf = (project: Package): string => resolvePath(project.root, 'selectors.yml');

const ignoreRulesOf = once((file: SourceFile): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(file.text),
);

/** Makes the test for what .dbtignore leaves out, with the hidden and backup files that dbt always skips. */
export function ignoredBy(pkg: Package): (path: string) => boolean {
  const file = pkg.workspace.files.get(dbtignorePathOf(pkg));
  const rules = file && ignoreRulesOf(file);
  return (path) => /^[.#~]/.test(fileName(path)) || (rules?.ignores(relativePath(pkg.root, path)) ?? false);
}

export const resourcePathsOf = queryBy((pkg: Package, kind: ResourceKind): readonly string[] => {
  const isIgnored = ignoredBy(pkg);
  const apart = kind === 'test' ? [...foldersOf(pkg, 'genericTest'), ...foldersOf(pkg, 'fixture')] : [];
  const paths = foldersOf(pkg, kind)
    .flatMap((folder) => pathsUnder(pkg.workspace, folder))
    .filter(
      (path) => EXTENSIONS[kind].test(path) && !isIgnored(path) && !apart.some((folder) => isWithin(folder, path)),
    );
  return [...new Set(paths)];
}, sameItems);

/** What dbt would read a file at this path as. The file need not exist. */
export function resourceKindOf(pkg: Package, path: string): ResourceKind | undefined {
  const kind = RESOURCE_KINDS.find(
    (each) => EXTENSIONS[each].test(path) && foldersOf(pkg, each).some((folder) => isWithin(folder, path)),
  );
  return kind && !ignoredBy(pkg)(path) ? kind : undefined;
}

/** From the folder that dbt searched, as in `staging/orders.sql`. */
function searchedPathOf(pkg: Package, kind: ResourceKind, path: string): string {
  return relativePath(foldersOf(pkg, kind).find((folder) => isWithin(folder, path)) ?? pkg.root, path);
}

/** The start of the `fqn` of what a file defines: the package's name and the folders down to the file. */
export const fqnPrefixOf = (pkg: Package, kind: ResourceKind, path: string): string[] => [
  pkg.name,
  ...(kind === 'analysis' ? ['analysis'] : []),
  ...searchedPathOf(pkg, kind, path).split('/').slice(0, -1),
];
