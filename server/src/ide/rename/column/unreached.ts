// Refuses a column's rename where a use of it may lie that no run's SQL shows.
import { ownedColumnOf } from '../../../analysis/lineage/column-steps';
import { columnReadsOf } from '../../../analysis/lineage/column-reads';
import { encloses, locate, startKeyOf, type Location, type SourceFile } from '../../../base/source-file';
import { parentsOf } from '../../../compile/graph';
import { macrosRunBy } from '../../../compile/macro-calls';
import { unitTestsOf } from '../../../compile/unit-tests';
import { parseTemplate } from '../../../jinja/syntax/parse';
import { walk } from '../../../jinja/syntax/walk';
import type { Node } from '../../../project/handles';
import { resourceKindOf } from '../../../project/layout';
import { macroDefinitionOf } from '../../../project/macros';
import { nodesNamed } from '../../../project/names';
import { definitionOf } from '../../../project/nodes';
import { isInstalledFile } from '../../../project/ownership';
import { yamlAt } from '../../../project/package-root';
import { isYaml, nodeNameOf, pathsUnder } from '../../../project/paths';
import { genericTestOf } from '../../../project/test-nodes';
import { fileAt } from '../../../project/workspace';
import { field, itemsOf } from '../../../project/yaml/tree';
import { readingsByScripts, wordsIn } from '../../columns/readers';
import { loweredRunsOf } from '../../columns/sql-in-file';
import { functionNameOf } from '../../mentions/calls';
import { nameLocationOf } from '../../node-facts';
import { scalarsIn } from './in-properties';
import type { ColumnRenamePlan } from './plan';

export function checkUnknowns(plan: ColumnRenamePlan, reader: Node): void {
  const place = nameLocationOf(reader);
  if (reader.language === 'python') throw plan.refusalAt(place, 'a Python model may read it.');
  const runs = loweredRunsOf(reader).map(({ sql }) => sql);
  const [error] = runs.flatMap(({ errors }) => errors);
  if (error) throw plan.refusalAt(error.location, `${reader.name} does not compile. ${error.message}`);
  const name = plan.from.name.toLowerCase();
  if (!columnReadsOf(reader).unknown.some(({ names }) => names?.has(name) ?? true)) return;
  const [unknown] = runs.flatMap(({ unknowns }) => unknowns);
  const [assumption] = runs.flatMap(({ assumptions }) => assumptions);
  const reason = unknown?.reason ?? assumption?.message ?? '';
  const cause = `${reader.name} may read it in a part that the files do not show.`;
  throw plan.refusalAt(unknown?.location ?? assumption?.location ?? place, `${cause} ${reason}`.trim());
}

/** The arguments of these are no SQL, or are seen to elsewhere. */
const CALLS_WITHOUT_SQL = new Set(['ref', 'source', 'config', 'env_var', 'log', 'print']);

/** The text and the strings of a template, and apart from those the strings in its `ref` calls. */
function literalsIn(template: Location): { sql: Location[]; refs: { name: string; location: Location }[] } {
  const { file } = template;
  const literals: ReturnType<typeof literalsIn> = { sql: [], refs: [] };
  walk(parseTemplate(file).body, (syntax) => {
    if (!encloses(template, syntax)) return true;
    if (syntax.kind === 'text' || syntax.kind === 'string') literals.sql.push(locate(file, syntax));
    const called = syntax.kind === 'call' ? functionNameOf(syntax) : undefined;
    if (called === 'ref') {
      walk([syntax], (part) => {
        if (part.kind === 'string') literals.refs.push({ name: part.value, location: locate(file, part) });
      });
    }
    return !CALLS_WITHOUT_SQL.has(called ?? '');
  });
  return literals;
}

/** The node's own template, and those of the user's macros that it calls. */
function templatesOf(node: Node): Location[] {
  const macros = [...macrosRunBy(node)]
    .filter(({ path }) => !isInstalledFile(node.workspace, path))
    .flatMap((macro) => macroDefinitionOf(macro) ?? [])
    .map(({ file, syntax }) => locate(file, syntax));
  return node.language === 'sql' ? [definitionOf(node), ...macros] : macros;
}

function argumentsOfTest(node: Node): Location[] {
  const test = genericTestOf(node)?.test;
  if (!test) return [];
  const values = [...test.arguments].flatMap(([key, value]) => (key === 'to' ? [] : value));
  return [...values, test.config.get('where')?.value].flatMap(scalarsIn);
}

/** What a run prints has been judged with its SQL. The rest, such as the branch for another target, cannot be. */
export function checkUnprintedText(plan: ColumnRenamePlan, reader: Node): void {
  const printed = loweredRunsOf(reader)
    .flatMap(({ sql }) => sql.map.segments)
    .flatMap(({ piece }) => (piece.verbatim && piece.location) || []);
  const isPrinted = (word: Location): boolean =>
    printed.some((each) => each.file === word.file && encloses(each, word));
  const literals = templatesOf(reader).map(literalsIn);
  const unprinted = [...literals.flatMap(({ sql }) => sql), ...argumentsOfTest(reader)]
    .flatMap((text) => plan.wordsIn(text))
    .find((word) => !plan.isEdited(word) && !isPrinted(word));
  if (unprinted)
    throw plan.refusalAt(
      unprinted,
      'the name is in a branch that this target does not take, or a macro makes something of it.',
    );

  const parents = parentsOf(reader);
  const isUntaken = (name: string): boolean => {
    const named = nodesNamed(reader.project, name);
    return named.length > 0 && !named.some((node) => parents.includes(node));
  };
  const untaken = literals.flatMap(({ refs }) => refs).find(({ name }) => isUntaken(name));
  if (untaken)
    throw plan.refusalAt(untaken.location, `${reader.name} may read ${untaken.name} for another target or other vars.`);
}

/** The sections of YAML files that name columns where a rename does not reach. */
const UNREAD_SECTIONS = {
  unit_tests: 'a disabled unit test',
  semantic_models: 'a semantic model',
  'on-run-start': 'a hook',
  'on-run-end': 'a hook',
};

/** `followed` has the places of the entries that the rename did reach. */
function checkUnreadSections(
  plan: ColumnRenamePlan,
  { path }: SourceFile,
  affectedNames: ReadonlySet<string>,
  followed: ReadonlySet<string>,
): void {
  const root = yamlAt(plan.origin.node.workspace, path);
  for (const [section, noun] of Object.entries(UNREAD_SECTIONS)) {
    const value = field(root, section);
    for (const entry of value?.kind === 'scalar' ? [value] : itemsOf(value)) {
      if (followed.has(startKeyOf(entry))) continue;
      const words = wordsIn(entry.file.text.slice(entry.start, entry.end));
      if (![...words].some((word) => affectedNames.has(word))) continue;
      const [word] = plan.wordsIn(entry);
      if (word) throw plan.refusalAt(word, `${noun} names it.`);
      if (words.has('fixture')) throw plan.refusalAt(entry, `the fixture of ${noun} may name it.`);
    }
  }
}

const REF_CALL = /\bref\s*\([^)]*\)/g;

/** Scripts, and what dbt's graph lacks for this target: disabled models, operations and refs in other branches. */
export function checkOtherFiles(plan: ColumnRenamePlan): void {
  const { nodes, readers } = plan.carriers;
  const { workspace, project } = plan.origin.node;
  for (const node of nodes) {
    const [reading] = readingsByScripts(ownedColumnOf(node, plan.from.name), node);
    if (reading?.location) throw plan.refusalAt(reading.location, `a script reads it from ${node.name}.`);
  }

  const tableNames = new Set([...nodes].map(({ name }) => name.toLowerCase()));
  const checked = readers.flatMap(templatesOf);
  const followed = new Set(unitTestsOf(project).flatMap(({ model, entry }) => (model ? startKeyOf(entry) : [])));
  const editedFixtures = plan
    .changes()
    .filter(({ path }) => resourceKindOf(project, path) === 'fixture')
    .map(({ path }) => nodeNameOf(path).toLowerCase());
  const affectedNames = new Set([...tableNames, ...editedFixtures]);
  for (const path of pathsUnder(workspace, project.root)) {
    if (isInstalledFile(workspace, path)) continue;
    const file = fileAt(workspace, path);
    if (isYaml(path)) checkUnreadSections(plan, file, affectedNames, followed);
    if (!/\.(?:sql|py)$/i.test(path)) continue;
    for (const { 0: call, index: start } of file.text.matchAll(REF_CALL)) {
      const place = locate(file, { start, end: start + call.length });
      if (![...wordsIn(call)].some((word) => tableNames.has(word))) continue;
      if (checked.some((template) => template.file === file && encloses(template, place))) continue;
      if (plan.wordsIn(locate(file, { start: 0, end: file.text.length })).length > 0)
        throw plan.refusalAt(
          place,
          'it may be read by SQL that does not run for this target, or only as an operation.',
        );
    }
  }
}
