import { query, queryBy, sameItems } from '../base/query';
import { textAt, type Location, type SourceFile } from '../base/source-file';
import { dialects } from '../dialects/engines';
import type { Node, Package, Project } from './handles';
import { resourceKindOf, resourcePathsOf } from './layout';
import { CONFIG_FILES, configFaultsIn } from './lens-config';
import { nodesNamed, referableNodesOf } from './names';
import { nodesInFile } from './nodes';
import { PROJECT_FILE, yamlAt } from './package-root';
import { DEPENDENCY_FILES, missingPackagesOf, packagesOf } from './packages';
import { fileName, folderOf, isYaml, resolvePath } from './paths';
import { PROFILES_FILE } from './profile';
import { projectFileOf } from './project-file';
import { packageOfPath } from './projects';
import { nodesDescribedBy } from './properties';
import { propertiesFileAt, SECTIONS, versionsOf } from './properties-file';
import { dialectCommentIn } from './script-dialect';
import { scriptAt } from './scripts';
import { strayDelimiterOf } from './seeds';
import { notOneOf, suggestion } from './spelling';
import { DOTENV_FILE } from './variables';
import { VARS_FILE, varsFileVarsOf, varsPathOf } from './vars';
import { REPLACEMENT_CHARACTER, type Workspace } from './workspace';
import { parseYaml } from './yaml/parse';
import { renderFaultsIn } from './context/render-yaml';
import { entriesOf, field, itemsOf, scalarOf, type Yaml } from './yaml/tree';

/** A fault in what a file declares. The lint layer gives it a rule and a severity. */
export interface Problem {
  readonly kind: 'yaml-syntax' | 'invalid-declaration' | 'unmatched-properties' | 'invalid-setting' | 'unreadable-file';
  readonly message: string;
  readonly location: Location;
}

/** A report shows the text around a problem, so these get none. See `Profile.origin` for those of a profile. */
const FILES_WITH_SECRETS = [PROFILES_FILE, DOTENV_FILE];

export function problemsIn(workspace: Workspace, path: string): readonly Problem[] {
  const file = workspace.files.get(path);
  if (!file) return [];
  const refusal = workspace.refusals.get().get(path);
  if (refusal !== undefined)
    return [{ kind: 'unreadable-file', message: refusal, location: { file, start: 0, end: 0 } }];
  return [...encodingProblemsIn(workspace, path), ...declarationProblems(workspace, file)];
}

function encodingProblemsIn(workspace: Workspace, path: string): Problem[] {
  const file = workspace.files.get(path);
  if (!file || !workspace.undecodable.get().has(path) || FILES_WITH_SECRETS.includes(fileName(path))) return [];
  const message = `This file is neither UTF-8 nor UTF-16, so some of its characters are read as ${REPLACEMENT_CHARACTER}, and no fix or formatting is applied to it. Save it as UTF-8.`;
  const start = Math.max(0, file.text.indexOf(REPLACEMENT_CHARACTER));
  return [{ kind: 'unreadable-file', message, location: { file, start, end: start + 1 } }];
}

function declarationProblems(workspace: Workspace, file: SourceFile): Problem[] {
  const { path } = file;
  if (scriptAt(workspace, path)) return dialectCommentProblems(file);
  if (/\.csv$/i.test(path)) return nodesInFile(workspace, path).flatMap((seed) => delimiterProblems(seed, file));
  const problems = yamlCheckFor(workspace, file);
  if (!problems) return [];
  const { error } = parseYaml(file);
  return error
    ? [{ kind: 'yaml-syntax', message: `This is not valid YAML: ${error.message}.`, location: error.location }]
    : problems();
}

function dialectCommentProblems(file: SourceFile): Problem[] {
  const comment = dialectCommentIn(file);
  if (!comment || comment.dialect) return [];
  const message = notOneOf(textAt(comment.location), 'a dialect', Object.keys(dialects));
  return [{ kind: 'invalid-setting', message, location: comment.location }];
}

function delimiterProblems(seed: Node, file: SourceFile): Problem[] {
  const delimiter = strayDelimiterOf(seed);
  if (delimiter === undefined) return [];
  const message = `dbt will read this header as one column. Set delimiter: ${JSON.stringify(delimiter)} in the config of ${seed.name}.`;
  return [invalid({ file, start: 0, end: file.text.search(/$/m) }, message)];
}

/** Undefined for a file that neither dbt nor we read as YAML. */
function yamlCheckFor(workspace: Workspace, file: SourceFile): (() => Problem[]) | undefined {
  if (!isYaml(file.path)) return undefined;
  const name = fileName(file.path);
  if (CONFIG_FILES.includes(name))
    return () => configFaultsIn(workspace, file).map((fault) => ({ kind: 'invalid-setting', ...fault }));
  const pkg = packageOfPath(workspace, file.path);
  if (pkg?.root === folderOf(file.path)) {
    if (name === PROJECT_FILE) return () => projectFileProblems(pkg, file);
    if (name === VARS_FILE && pkg === pkg.project) return () => varsFileProblems(pkg);
    if (DEPENDENCY_FILES.includes(name)) return () => [];
    if (name === PROFILES_FILE) return undefined;
  }
  // A project's paths may take in the folder of a profile. A model named profiles has no outputs in its properties.
  if (name === PROFILES_FILE && /\boutputs\b/.test(file.text)) return undefined;
  return pkg && resourceKindOf(pkg, file.path) === 'properties' ? () => propertiesProblems(pkg, file) : undefined;
}

const invalid = (location: Location, message: string): Problem => ({ kind: 'invalid-declaration', message, location });

const jinjaProblems = (rendered: Yaml | undefined): Problem[] =>
  renderFaultsIn(rendered).map(({ location, message }) => invalid(location, message));

function projectFileProblems(pkg: Package, file: SourceFile): Problem[] {
  const rendered = projectFileOf(pkg);
  if (!field(rendered, 'name'))
    return [invalid({ file, start: 0, end: 0 }, 'dbt cannot read a project that has no name. Add one.')];
  return jinjaProblems(rendered);
}

function varsFileProblems(project: Project): Problem[] {
  const inProjectFile = field(projectFileOf(project), 'vars');
  const inVarsFile = entriesOf(yamlAt(project.workspace, varsPathOf(project))).get('vars');
  if (!inVarsFile || !varsFileVarsOf(project) || entriesOf(inProjectFile).size === 0) return [];
  return [
    invalid(
      inVarsFile.key,
      `dbt refuses a project with vars in both ${VARS_FILE} and ${PROJECT_FILE}. Keep them in one.`,
    ),
  ];
}

function propertiesProblems(pkg: Package, file: SourceFile): Problem[] {
  const { root } = parseYaml(file);
  const { entries } = propertiesFileAt(pkg, file.path);
  const problems = [
    ...Object.values(SECTIONS).flatMap((section) => listProblems(root, section)),
    ...Object.values(entries).flatMap((list) => list.flatMap(({ yaml }) => jinjaProblems(yaml))),
  ];
  // A missing package, or a file that cannot be read, may hold what an entry describes.
  if (missingPackagesOf(pkg.project).length > 0 || unreadablePathsOf(pkg.project).length > 0) return problems;
  for (const kind of ['model', 'seed', 'snapshot'] as const) {
    for (const entry of entries[kind]) {
      if (nodesDescribedBy(pkg, kind, entry.name).length > 0 || versionsOf(entry).length > 0) continue;
      const message = `No ${kind} is named ${entry.name}, so dbt ignores these properties.${adviceOn(pkg.project, entry.name)}`;
      problems.push({ kind: 'unmatched-properties', message, location: field(entry.yaml, 'name') ?? entry.yaml });
    }
  }
  return problems;
}

function adviceOn(project: Project, name: string): string {
  const [other] = nodesNamed(project, name);
  if (other) return ` It is a ${other.kind}: move them under ${SECTIONS[other.kind]}.`;
  return suggestion(
    name,
    referableNodesOf(project).map((node) => node.name),
  );
}

/** dbt wants a list of named mappings under each section, and under `tables` and `columns`. */
function listProblems(owner: Yaml | undefined, key: string): Problem[] {
  const list = field(owner, key);
  if (!list || scalarOf(list) === null) return [];
  if (list.kind !== 'list')
    return key === 'columns' || key === 'tables'
      ? []
      : [invalid(list, `dbt expects a list under ${key}. Start each entry with "- name:".`)];
  return itemsOf(list).flatMap((item) =>
    field(item, 'name')
      ? [...listProblems(item, 'tables'), ...listProblems(item, 'columns')]
      : [invalid(item, `dbt cannot read an entry of ${key} that has no name. Start it with "- name:".`)],
  );
}

const isUnreadable = queryBy((workspace: Workspace, path: string): boolean => {
  const file = workspace.files.get(path);
  return file !== undefined && (parseYaml(file).error !== undefined || workspace.refusals.get().has(path));
});

/** Files whose declarations are missing because they cannot be read. While there is one, an unknown name may be there. */
export const unreadablePathsOf = query(
  (project: Project): readonly string[] =>
    packagesOf(project)
      .flatMap((pkg) => [resolvePath(pkg.root, PROJECT_FILE), ...resourcePathsOf(pkg, 'properties')])
      .concat(varsPathOf(project))
      .filter((path) => isUnreadable(project.workspace, path)),
  { same: sameItems },
);
