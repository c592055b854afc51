// With no profile, a project's own files often still show which adapter it is written for.
import { adapterNamed, ADAPTERS } from '../dialects/adapters/adapters';
import type { Project } from './handles';
import { chosenDialectAt, CONFIG_FILE } from './lens-config';
import { PROJECT_FILE, writtenProjectFile } from './package-root';
import { foldersUpFrom, isWithin, relativePath, resolvePath } from './paths';
import { entriesOf, field, type Yaml } from './yaml/tree';

const PYTHON_PACKAGE = /^[^#\n]*?\bdbt[-_]([a-z]+)/gm;
const PROFILE_TYPE = /^[ \t]+type:[ \t]*["']?([a-z]+)/gm;
const SAMPLE_PROFILES = [
  'profiles.yml',
  'profile/profiles.yml',
  'profiles/profiles.yml',
  '.dbt/profiles.yml',
  'ci/profiles.yml',
  'profiles.yml.example',
  'profiles.yml.sample',
  'profiles.yml.template',
  'profiles.example.yml',
  'sample.profiles.yml',
];

/** Each file, and how it names an adapter. */
const EVIDENCE: readonly (readonly [string, RegExp])[] = [
  ...['requirements.txt', 'pyproject.toml', 'Pipfile'].map((name) => [name, PYTHON_PACKAGE] as const),
  ...SAMPLE_PROFILES.map((name) => [name, PROFILE_TYPE] as const),
  ['.sqlfluff', /^dialect\s*=\s*([a-z]+)/gm],
];

/** From the project's folder up to the workspace's. */
function evidenceOf({ workspace, root }: Project): { path: string; pattern: RegExp }[] {
  const roots = workspace.roots.get();
  return foldersUpFrom(root)
    .filter((folder) => roots.some((each) => isWithin(each, folder)))
    .flatMap((folder) => EVIDENCE.map(([name, pattern]) => ({ path: resolvePath(folder, name), pattern })));
}

export const evidencePathsOf = (project: Project): string[] => evidenceOf(project).map(({ path }) => path);

/** Config that only one adapter reads. */
const ADAPTER_BY_CONFIG_KEY = new Map([
  ['snowflake_warehouse', 'snowflake'],
  ['transient', 'snowflake'],
  ['copy_grants', 'snowflake'],
  ['hours_to_expiration', 'bigquery'],
  ['require_partition_filter', 'bigquery'],
  ['partition_expiration_days', 'bigquery'],
  ['sort_type', 'redshift'],
  ['bind', 'redshift'],
  ['unlogged', 'postgres'],
  ['liquid_clustered_by', 'databricks'],
  ['databricks_compute', 'databricks'],
  ['on_table_exists', 'trino'],
  ['s3_data_dir', 'athena'],
  ['as_columnstore', 'sqlserver'],
]);

const adaptersConfiguredIn = (level: Yaml | undefined): string[] =>
  [...entriesOf(level)].flatMap(([key, { value }]) =>
    value.kind === 'map' ? adaptersConfiguredIn(value) : (ADAPTER_BY_CONFIG_KEY.get(key.replace(/^\+/, '')) ?? []),
  );

/** The dialect that the user set outweighs what the files suggest. */
function chosenAdapter({ workspace, root }: Project): { type: string; evidence: string } | undefined {
  const { dialect, origin } = chosenDialectAt(workspace, resolvePath(root, PROJECT_FILE)) ?? {};
  const adapter = adapterNamed(dialect?.name) ?? ADAPTERS.find((each) => each.dialect === dialect?.name);
  return adapter && { type: adapter.name, evidence: origin === 'setting' ? 'the dialect setting' : CONFIG_FILE };
}

/** Undefined where the files name no adapter, or several. */
export function inferAdapter(project: Project): { type: string; evidence: string } | undefined {
  const { workspace, root } = project;
  const chosen = chosenAdapter(project);
  if (chosen) return chosen;
  const named = evidenceOf(project).flatMap(({ path, pattern }) =>
    [...(workspace.files.get(path)?.text.matchAll(pattern) ?? [])]
      .filter(([, type]) => ADAPTERS.some(({ name }) => name === type))
      .map(([, type = '']) => ({ type, evidence: relativePath(root, path) })),
  );
  const configured = adaptersConfiguredIn(field(writtenProjectFile(workspace, root), 'models'));
  const all = [...named, ...configured.map((type) => ({ type, evidence: `the config in ${PROJECT_FILE}` }))];
  return all.every(({ type }) => type === all[0]?.type) ? all[0] : undefined;
}
