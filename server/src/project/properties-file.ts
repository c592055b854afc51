import { isDeepStrictEqual } from 'node:util';
import { queryBy } from '../base/query';
import type { NodeKind, Package } from './handles';
import { yamlAt } from './package-root';
import { targetValueOf } from './target';
import { varsOf } from './vars';
import { renderYaml, type RenderScope } from './context/render-yaml';
import { field, itemsOf, textOf, type Yaml, type YamlMap } from './yaml/tree';

/** The key under which properties files and dbt_project.yml describe each kind of node. */
export const SECTIONS = {
  model: 'models',
  seed: 'seeds',
  snapshot: 'snapshots',
  analysis: 'analyses',
  test: 'data_tests',
  source: 'sources',
  exposure: 'exposures',
} as const satisfies Record<NodeKind, string>;

/** dbt renders these later, with more in scope, or they belong to parts of dbt that decide nothing about a refresh. */
const RENDERED_WHERE_USED = /^(?:description|tests|data_tests|loaded_at_query|(?:pre|post)[-_]hook|metrics|filter)$/;

const isRenderedWhereUsed = (key: string): boolean => RENDERED_WHERE_USED.test(key);

export const propertiesScopeOf = (pkg: Package): RenderScope => ({
  project: pkg.project,
  target: () => targetValueOf(pkg.project),
  vars: () => varsOf(pkg),
  skips: isRenderedWhereUsed,
});

export interface Entry {
  readonly name: string;
  readonly yaml: YamlMap;
}

/** The mappings of a list that have a name. */
export const namedItems = (list: Yaml | undefined): Entry[] =>
  itemsOf(list).flatMap((yaml) => {
    const name = textOf(field(yaml, 'name'));
    return yaml.kind === 'map' && name !== undefined ? [{ name, yaml }] : [];
  });

interface PropertiesFile {
  /** Rendered, in the file's order. */
  readonly entries: Readonly<Record<NodeKind, readonly Entry[]>>;
  readonly byKey: ReadonlyMap<string, YamlMap>;
}

export const entryKey = (kind: NodeKind, name: string): string => `${kind}.${name}`;

export const propertiesFileAt = queryBy((pkg: Package, path: string): PropertiesFile => {
  const root = yamlAt(pkg.workspace, path);
  const entries = {} as Record<NodeKind, Entry[]>;
  const byKey = new Map<string, YamlMap>();
  for (const kind of Object.keys(SECTIONS) as NodeKind[]) {
    const section = field(root, SECTIONS[kind]);
    entries[kind] = section ? namedItems(renderYaml(section, propertiesScopeOf(pkg))) : [];
    for (const { name, yaml } of entries[kind].toReversed()) byKey.set(entryKey(kind, name), yaml);
  }
  return { entries, byKey };
});

export interface ModelVersion {
  readonly model: string;
  readonly version: string;
  readonly latestVersion: string;
  /** The names that its file may have, the preferred one first. */
  readonly fileNames: readonly string[];
}

/** The part of a properties file that the rest of the project depends on. Most edits leave it the same. */
export const outlineAt = queryBy(
  (pkg: Package, path: string) => {
    const { entries, byKey } = propertiesFileAt(pkg, path);
    return { keys: [...byKey.keys()], versions: entries.model.flatMap(versionsOf) };
  },
  { same: isDeepStrictEqual },
);

export function versionsOf({ name: model, yaml }: Entry): ModelVersion[] {
  const versions = itemsOf(field(yaml, 'versions')).flatMap((item) => {
    const version = textOf(field(item, 'v'));
    return version === undefined ? [] : [{ version, definedIn: textOf(field(item, 'defined_in')) }];
  });
  if (versions.length === 0) return [];
  const latestVersion =
    textOf(field(yaml, 'latest_version')) ??
    versions.map(({ version }) => version).reduce((a, b) => (isBefore(a, b) ? b : a));
  return versions.map(({ version, definedIn }) => ({
    model,
    version,
    latestVersion,
    fileNames: [definedIn ?? `${model}_v${version}`, ...(version === latestVersion ? [model] : [])],
  }));
}

const isBefore = (a: string, b: string): boolean =>
  Number.isNaN(Number(a) + Number(b)) ? a < b : Number(a) < Number(b);
