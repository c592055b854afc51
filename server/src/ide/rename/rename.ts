import type { FileChange } from '../../base/edit';
import { grouped } from '../../base/grouped';
import { uninterrupted } from '../../base/interruption';
import { encloses } from '../../base/source-file';
import type { Reference } from '../../compile/context/context';
import { referencesOf } from '../../compile/references';
import type { Node } from '../../project/handles';
import { resourceKindOf } from '../../project/layout';
import { nodesInFile } from '../../project/nodes';
import { fileName, folderOf, relativePath, resolvePath, nodeNameOf } from '../../project/paths';
import { packageOfPath } from '../../project/projects';
import type { Workspace } from '../../project/workspace';
import { occurrencesOf, type Occurrence } from './occurrences';
import { selectorOccurrences } from './selectors';
import { refusalOfTable, tableWarning } from './table';
import { refusalOfName, refusalOfNode, type Refusal } from './target';
import { tryRename, type Trial } from './trial';

export interface Rename {
  readonly changes: readonly FileChange[];
  /** What the user must agree to first. */
  readonly warnings: readonly string[];
}

const isEdited = ({ kind }: Occurrence): boolean => kind === 'name' || kind === 'traced';

function editsOf(occurrences: readonly Occurrence[], newName: string): FileChange[] {
  const byPath = grouped(occurrences.filter(isEdited), ({ name }) => name.file.path);
  return Array.from(byPath, ([path, inFile]) => ({
    kind: 'edit',
    path,
    edits: inFile.map(({ name: { start, end } }) => ({ start, end, text: newName })),
  }));
}

/** Whether an occurrence is in the node's file, or is where one of its refs got the name. */
function bearsOn(node: Node, { name }: Occurrence): boolean {
  const isPlaceOfRef = ({ location }: Reference): boolean => location.file === name.file && encloses(location, name);
  return name.file.path === node.path || referencesOf(node).some(isPlaceOfRef);
}

/** A name whose uses could not all be read is taken for a value too, where changing it changed a model's SQL. */
function judgedBy({ rewritten }: Trial, occurrences: readonly Occurrence[]): Occurrence[] {
  return occurrences.map((occurrence) => {
    const isSuspect = occurrence.kind === 'traced' && rewritten.some((node) => bearsOn(node, occurrence));
    return isSuspect ? { ...occurrence, kind: 'shared' } : occurrence;
  });
}

function warningsOf(node: Node, occurrences: readonly Occurrence[], trial: Trial): string[] {
  const left = occurrences.filter((each) => !isEdited(each));
  const unexplained = (nodes: readonly Node[]): string[] =>
    nodes.filter((each) => !left.some((occurrence) => bearsOn(each, occurrence))).map(({ path }) => path);
  const pathsWith = (kind: Occurrence['kind']): string[] =>
    occurrences.filter((each) => each.kind === kind).map(({ name }) => name.file.path);
  const listed = (paths: readonly string[]): string =>
    [...new Set(paths.map((path) => relativePath(node.project.root, path)))].join(', ');

  const shared = listed(pathsWith('shared'));
  const fixed = listed([...pathsWith('fixed'), ...unexplained(trial.cutOff)]);
  const rewritten = listed(unexplained(trial.rewritten));
  const config = trial.changedConfig.join(', ');
  return [
    tableWarning(node, trial.renamed) ?? '',
    shared &&
      `In ${shared}, ${node.name} is used as a value as well as in a ref, so changing it could change the rows. ` +
        'It stays as it is there, and that ref will fail until you give it the new name.',
    fixed && `The name ${node.name} cannot safely be changed in ${fixed}, so you will have to see to it there.`,
    rewritten && `The SQL of ${rewritten} is made from the name ${node.name}, so its rows or columns may change.`,
    config && `Under the new name, its config would have another value for ${config}.`,
  ].filter(Boolean);
}

function planned(node: Node, newName: string, found: readonly Occurrence[], to?: string): Rename | Refusal {
  const move: FileChange[] = to === undefined ? [] : [{ kind: 'rename', path: node.path, to }];
  const trial = tryRename(node, newName, [...editsOf(found, newName), ...move]);
  if (!trial) return { refusal: `dbt would not read a ${node.kind} named ${newName} there.` };
  const refusal = refusalOfTable(node, trial.renamed);
  if (refusal) return refusal;
  const occurrences = [...judgedBy(trial, found), ...selectorOccurrences(node, trial.renamed)];
  return { changes: [...editsOf(occurrences, newName), ...move], warnings: warningsOf(node, occurrences, trial) };
}

/** Undefined for a snapshot, which is not named by its file. */
function pathAfter({ kind, name, path }: Node, newName: string): string | undefined {
  return kind === 'snapshot' ? undefined : resolvePath(folderOf(path), newName + fileName(path).slice(name.length));
}

/** Needs the whole graph. */
export function rename(node: Node, newName: string, to = pathAfter(node, newName)): Rename | Refusal {
  if (newName === node.name) return { changes: [], warnings: [] };
  const refusal = refusalOfNode(node) ?? refusalOfName(node, newName);
  if (refusal) return refusal;
  if (to !== undefined && node.workspace.files.get(to)) return { refusal: `${fileName(to)} exists already.` };
  const occurrences = occurrencesOf(node);
  // The trial's workspace is new each time, so work on it that gave way would never be finished.
  return uninterrupted(() => planned(node, newName, occurrences, to));
}

/** What must change along with a file that the editor is about to move. Undefined where no node gets a new name. */
export function renameWithFile(workspace: Workspace, from: string, to: string): Rename | Refusal | undefined {
  const node = nodesInFile(workspace, from).find(({ kind }) => kind === 'model' || kind === 'seed');
  const pkg = packageOfPath(workspace, from);
  if (!node || !pkg || packageOfPath(workspace, to) !== pkg || resourceKindOf(pkg, to) !== node.kind) return undefined;
  const newName = nodeNameOf(to);
  if (newName === nodeNameOf(from)) return undefined;
  const renamed = refusalOfNode(node) ?? rename(node, newName, to);
  if ('refusal' in renamed) return { refusal: `References to ${node.name} were left as they are. ${renamed.refusal}` };
  return { ...renamed, changes: renamed.changes.filter(({ kind }) => kind !== 'rename') };
}
