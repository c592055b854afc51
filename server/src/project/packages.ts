import { grouped } from '../base/grouped';
import { query, sameItems } from '../base/query';
import type { Location } from '../base/source-file';
import type { Package, Project } from './handles';
import { installFolderOf } from './layout';
import { packageAt, PROJECT_FILE, yamlAt } from './package-root';
import { fileName, folderOf, pathsUnder, resolvePath } from './paths';
import { projectFileVarsOf } from './vars';
import { renderYaml } from './context/render-yaml';
import { field, itemsOf, textOf, textsOf, type Yaml } from './yaml/tree';

const LOCK_FILE = 'package-lock.yml';
export const DEPENDENCY_FILES = ['packages.yml', 'dependencies.yml', LOCK_FILE];

/** An entry of packages.yml, dependencies.yml or package-lock.yml. */
interface Dependency {
  /** The name that templates call it by. For one that is not installed, this is derived from its address. */
  readonly name: string;
  /** A hub name, a git URL or a folder, as written. */
  readonly address: string;
  /** The locked version, or else the version range or revision as written. */
  readonly version: string | undefined;
  readonly installed: Package | undefined;
  readonly location: Location;
}

const entriesIn = (pkg: Package, name: string): readonly Yaml[] =>
  itemsOf(field(yamlAt(pkg.workspace, resolvePath(pkg.root, name)), 'packages'));

const declaredBy = (pkg: Package): Yaml[] =>
  DEPENDENCY_FILES.flatMap((name) => (name === LOCK_FILE ? [] : entriesIn(pkg, name)));

function localFolderOf(pkg: Package, entry: Yaml): string | undefined {
  const written = field(entry, 'local');
  const folder = written && textOf(renderYaml(written, { project: pkg.project, vars: () => projectFileVarsOf(pkg) }));
  return folder === undefined ? undefined : resolvePath(pkg.root, folder);
}

/** The folders of the packages that it takes from the file system. They may not exist. */
export const localFoldersOf = (pkg: Package): string[] =>
  declaredBy(pkg).flatMap((entry) => localFolderOf(pkg, entry) ?? []);

/** The project itself, and then what it installs. A local package is read where it lies, so edits to it count at once. */
export const packagesOf = query(
  (project: Project): readonly Package[] => {
    const { workspace } = project;
    const byName = new Map([[project.name, project]]);
    const add = (folder: string): void => {
      if (!workspace.files.get(resolvePath(folder, PROJECT_FILE))) return;
      const pkg = packageAt(workspace, folder, project);
      if (!byName.has(pkg.name)) byName.set(pkg.name, pkg);
    };
    // A Map's iterator also visits what is added meanwhile: the local packages of local packages.
    for (const pkg of byName.values()) localFoldersOf(pkg).forEach(add);
    const installFolder = installFolderOf(project);
    for (const path of pathsUnder(workspace, installFolder)) {
      if (fileName(path) === PROJECT_FILE && folderOf(folderOf(path)) === installFolder) add(folderOf(path));
    }
    return [...byName.values()];
  },
  { same: sameItems },
);

const addressOf = (entry: Yaml): Yaml | undefined =>
  ['package', 'git', 'private', 'local', 'tarball'].map((key) => field(entry, key)).find(Boolean);

export const dependenciesOf = query((project: Project): readonly Dependency[] => {
  const packages = packagesOf(project).slice(1);
  const locked = entriesIn(project, LOCK_FILE);
  const declared = [project, ...packages].flatMap((pkg) => declaredBy(pkg).map((entry) => ({ pkg, entry })));
  const entries = [...declared, ...locked.map((entry) => ({ pkg: project, entry }))];
  const dependencies = [...grouped(entries, ({ entry }) => keyOf(entry))].flatMap(([key, [first]]) => {
    const lock = locked.find((each) => keyOf(each) === key);
    return (first && dependencyOf(first.pkg, first.entry, lock ?? first.entry)) ?? [];
  });

  // A git repository may be named quite unlike its package, which is then installed and claimed by no entry.
  const unclaimed = packages.filter((pkg) => !dependencies.some(({ installed }) => installed === pkg));
  const byName = new Map<string, Dependency>();
  for (const { isNameCertain, ...dependency } of dependencies) {
    const installed = dependency.installed ?? (isNameCertain ? undefined : unclaimed.shift());
    const name = installed?.name ?? dependency.name;
    if (!byName.has(name)) byName.set(name, { ...dependency, name, installed });
  }
  return [...byName.values()];
});

function dependencyOf(pkg: Package, entry: Yaml, lock: Yaml): (Dependency & { isNameCertain: boolean }) | undefined {
  const location = addressOf(entry);
  const address = textOf(location);
  if (!location || address === undefined) return undefined;
  const folder = localFolderOf(pkg, entry);
  const lockedName = textOf(field(lock, 'name'));
  const name = lockedName ?? nameFrom(textOf(field(entry, 'subdirectory')) ?? folder ?? address);
  const packages = packagesOf(pkg.project).slice(1);
  return {
    name,
    isNameCertain: lockedName !== undefined || field(entry, 'package') !== undefined,
    address: withoutLogin(address),
    version: textsOf(field(lock, 'version') ?? field(lock, 'revision')).join(', ') || undefined,
    installed:
      packages.find(({ root }) => root === folder) ??
      packages.find((each) => each.name === name) ??
      packages.find((each) => bare(each.name) === bare(name)),
    location,
  };
}

const keyOf = (entry: Yaml): string =>
  `${textOf(addressOf(entry)) ?? ''}\0${textOf(field(entry, 'subdirectory')) ?? ''}`;

const nameFrom = (address: string): string =>
  fileName(address.replace(/(?:\.git)?\/*$/, ''))
    .replace(/\W/g, '_')
    .toLowerCase();

/** A repository and its package often differ by this prefix: `dbt-codegen` holds `codegen`. */
const bare = (name: string): string => name.toLowerCase().replace(/^dbt_|_dbt$/, '');

/** A git URL may carry a token. */
const withoutLogin = (address: string): string => address.replace(/(?<=:\/\/)[^/]*@/, '');

/** The names of the packages that are declared and not installed. */
export const missingPackagesOf = query(
  (project: Project): readonly string[] =>
    dependenciesOf(project).flatMap(({ name, installed }) => (installed ? [] : [name])),
  { same: sameItems },
);
