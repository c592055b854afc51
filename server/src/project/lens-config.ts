// refresh-lens.yml: the settings that the editor and the command line share.
import { TIMETABLES, type Timetable } from './handles';
import picomatch from 'picomatch';
import { once, queryBy } from '../base/query';
import type { Location, SourceFile } from '../base/source-file';
import type { Dialect } from '../dialects/dialect';
import { dialectNamed, dialects } from '../dialects/engines';
import { CONVENTION_NAMES, namePattern, type ConventionName, type NamePattern } from './name-patterns';
import { fileName, folderOf, isTopFolder, relativePath, withSlash } from './paths';
import { notOneOf } from './spelling';
import { faultsOfTables } from './table-settings';
import type { Workspace } from './workspace';
import { parseYaml } from './yaml/parse';
import { entriesOf, field, itemsOf, scalarOf, textOf, textsOf, type Yaml, type YamlScalar } from './yaml/tree';

export const CONFIG_FILE = 'refresh-lens.yml';
/** Where a folder has both, the first is used. */
export const CONFIG_FILES = [CONFIG_FILE, 'refresh-lens.yaml'];
export const FORMATTER_CONFIG = '.sql-formatter.json';

export const SAMPLE_EXTENSION = /\.(?:csv|tsv|parquet)$/i;

export const RULE_LEVELS = ['off', 'info', 'warning', 'error'] as const;

type RuleLevel = (typeof RULE_LEVELS)[number];

/** What the nearest refresh-lens.yml says of one file, with its overrides applied. */
interface FileConfig {
  readonly excluded: boolean;
  readonly dialect: string | undefined;
  /** Whether an override gave the dialect. */
  readonly dialectIsByGlob: boolean;
  readonly timetable: Timetable | undefined;
  readonly rules: ReadonlyMap<string, RuleLevel>;
  readonly conventions: ReadonlyMap<ConventionName, readonly NamePattern[]>;
}

type Matcher = (relativePath: string) => boolean;

interface Section extends Pick<FileConfig, 'dialect' | 'timetable' | 'rules' | 'conventions'> {
  readonly appliesTo: Matcher;
}

interface ConfigFile {
  readonly excludes: Matcher;
  /** The top level, and then each override. */
  readonly sections: readonly Section[];
  readonly ruleNames: readonly YamlScalar[];
  /** From the name of a table to how its rows change. */
  readonly tables: Yaml | undefined;
  /** From `source.table` to the path of a file of its rows. */
  readonly samples: Yaml | undefined;
  readonly faults: readonly { readonly message: string; readonly location: Location }[];
}

/** As in .gitignore, a folder stands for all that is in it, and a pattern with no slash matches at any depth. */
function matcherOf(globs: Yaml | undefined): Matcher {
  const patterns = textsOf(globs).flatMap((written) => {
    const glob = written.replaceAll('\\', '/').replace(/\/$/, '');
    const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return glob === '' || anchored === '' ? [] : [anchored, `${anchored}/**`];
  });
  return picomatch(patterns, { dot: true, nonegate: true, noextglob: true });
}

const OVERRIDABLE = ['dialect', 'timetable', 'rules', 'conventions'];

export const readConfigFile = once((file: SourceFile): ConfigFile => {
  const faults: ConfigFile['faults'][number][] = [];
  const ruleNames: YamlScalar[] = [];

  function misspelt(location: Yaml, what: string, valid: readonly string[]): void {
    faults.push({ location, message: notOneOf(textOf(location) ?? 'This', what, valid) });
  }

  function expect(yaml: Yaml | undefined, kind: 'map' | 'list', message: string): void {
    if (yaml && yaml.kind !== kind && scalarOf(yaml) !== null) faults.push({ location: yaml, message });
  }

  function readPattern(written: Yaml): NamePattern[] {
    const pattern = namePattern(textOf(written) ?? '');
    if (pattern) return [pattern];
    faults.push({ location: written, message: "Write a name, or whole words with * at either end, as in '*_id'." });
    return [];
  }

  function readConventions(yaml: Yaml | undefined): FileConfig['conventions'] {
    const conventions = new Map<ConventionName, NamePattern[]>();
    expect(yaml, 'map', 'Write conventions as a mapping from a meaning to the names that have it.');
    for (const [name, { key, value }] of entriesOf(yaml)) {
      const convention = CONVENTION_NAMES.find((each) => each === name);
      const patterns = value.kind === 'list' ? value.items : [value];
      if (convention) conventions.set(convention, patterns.flatMap(readPattern));
      else misspelt(key, 'a convention', CONVENTION_NAMES);
    }
    return conventions;
  }

  function readSection(yaml: Yaml | undefined, keys: readonly string[], appliesTo: Matcher): Section {
    expect(yaml, 'map', `Write settings as a mapping, with the keys ${keys.join(', ')}.`);
    for (const [name, { key }] of entriesOf(yaml)) if (!keys.includes(name)) misspelt(key, 'a setting', keys);

    const written = field(yaml, 'dialect');
    const dialect = dialectNamed(textOf(written) ?? '')?.name;
    if (written && dialect === undefined) misspelt(written, 'a dialect', Object.keys(dialects));

    const writtenTimetable = field(yaml, 'timetable');
    const timetable = TIMETABLES.find((each) => each === textOf(writtenTimetable));
    if (writtenTimetable && !timetable) misspelt(writtenTimetable, 'a timetable', TIMETABLES);

    const rules = new Map<string, RuleLevel>();
    expect(field(yaml, 'rules'), 'map', 'Write rules as a mapping from the name of a rule to its level.');
    for (const [name, { key, value }] of entriesOf(field(yaml, 'rules'))) {
      ruleNames.push(key);
      // YAML reads a bare `off` as false.
      const level = scalarOf(value) === false ? 'off' : RULE_LEVELS.find((each) => each === textOf(value));
      if (level) rules.set(name, level);
      else misspelt(value, 'a level', RULE_LEVELS);
    }
    return { appliesTo, dialect, timetable, rules, conventions: readConventions(field(yaml, 'conventions')) };
  }

  const { root } = parseYaml(file);
  const sections = [readSection(root, [...OVERRIDABLE, 'exclude', 'tables', 'samples', 'overrides'], () => true)];
  expect(field(root, 'overrides'), 'list', 'Write overrides as a list.');
  for (const override of itemsOf(field(root, 'overrides'))) {
    if (!field(override, 'files'))
      faults.push({ location: override, message: 'An override needs files: the globs that it applies to.' });
    sections.push(readSection(override, ['files', ...OVERRIDABLE], matcherOf(field(override, 'files'))));
  }
  const tables = field(root, 'tables');
  faults.push(...faultsOfTables(tables));
  const samples = field(root, 'samples');
  expect(samples, 'map', 'Write samples as a mapping from a source, such as shop.orders, to the path of a file.');
  for (const { value } of entriesOf(samples).values())
    if (!SAMPLE_EXTENSION.test(textOf(value) ?? ''))
      faults.push({ location: value, message: 'Write the path of a .csv, .tsv or .parquet file.' });
  return { excludes: matcherOf(field(root, 'exclude')), sections, ruleNames, tables, samples, faults };
});

const configIn = (workspace: Workspace, folder: string): SourceFile | undefined =>
  CONFIG_FILES.map((name) => workspace.files.get(withSlash(folder) + name)).find((file) => file !== undefined);

export function configFaultsIn(workspace: Workspace, file: SourceFile): ConfigFile['faults'] {
  if (configIn(workspace, folderOf(file.path))?.path === file.path) return readConfigFile(file).faults;
  const message = `This file is not read, since ${CONFIG_FILE} lies beside it. Move its settings there.`;
  return [{ message, location: { file, start: 0, end: file.text.search(/$/m) } }];
}

const nearestConfigOf: (workspace: Workspace, folder: string) => SourceFile | undefined = queryBy(
  (workspace: Workspace, folder: string) =>
    configIn(workspace, folder) ?? (isTopFolder(folder) ? undefined : nearestConfigOf(workspace, folderOf(folder))),
);

/** The refresh-lens.yml that applies to a file. */
export const configFileFor = (workspace: Workspace, path: string): SourceFile | undefined =>
  nearestConfigOf(workspace, folderOf(path));

const UNCONFIGURED: FileConfig = {
  excluded: false,
  dialect: undefined,
  dialectIsByGlob: false,
  timetable: undefined,
  rules: new Map(),
  conventions: new Map(),
};

export function fileConfigOf(workspace: Workspace, path: string): FileConfig {
  const file = configFileFor(workspace, path);
  if (!file) return UNCONFIGURED;
  const { excludes, sections } = readConfigFile(file);
  const relative = relativePath(folderOf(file.path), path);
  const applied = sections.filter(({ appliesTo }) => appliesTo(relative));
  const withDialect = applied.findLast(({ dialect }) => dialect !== undefined);
  return {
    excluded: excludes(relative),
    dialect: withDialect?.dialect,
    dialectIsByGlob: withDialect !== undefined && withDialect !== sections[0],
    timetable: applied.findLast(({ timetable }) => timetable !== undefined)?.timetable,
    rules: new Map(applied.flatMap(({ rules }) => [...rules])),
    conventions: new Map(applied.flatMap(({ conventions }) => [...conventions])),
  };
}

/** The most specific choice wins: an override's glob, then the user's setting, then the top of refresh-lens.yml. */
export function chosenDialectAt(
  workspace: Workspace,
  path: string,
): { dialect: Dialect; origin: 'config' | 'setting' } | undefined {
  const config = fileConfigOf(workspace, path);
  const configured = dialectNamed(config.dialect ?? '');
  const set = dialectNamed(workspace.settings.get().dialect ?? '');
  if (configured && (config.dialectIsByGlob || !set)) return { dialect: configured, origin: 'config' };
  return set && { dialect: set, origin: 'setting' };
}

/** Each rule name written in the refresh-lens.yml at `path`. */
export function ruleNamesIn(workspace: Workspace, path: string): readonly YamlScalar[] {
  const file = CONFIG_FILES.includes(fileName(path)) ? workspace.files.get(path) : undefined;
  return file ? readConfigFile(file).ruleNames : [];
}
