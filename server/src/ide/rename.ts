import type { FileChange } from '../base/edit';
import { grouped } from '../base/grouped';
import { textAt, type Location } from '../base/source-file';
import { configOf, materializationOf } from '../compile/config';
import { relationOf } from '../compile/relation';
import type { Node } from '../project/handles';
import { resourceKindOf } from '../project/layout';
import { nodesNamed } from '../project/names';
import { nodesInFile } from '../project/nodes';
import { isInstalledFile } from '../project/ownership';
import { PROJECT_FILE } from '../project/package-root';
import { fileName, folderOf, pathsUnder, relativePath, resolvePath, stemOf } from '../project/paths';
import { packageOfPath } from '../project/projects';
import type { Workspace } from '../project/workspace';
import { mentionAt, nodesNamedBy } from './mentions/mentions';
import { mentionsOf } from './navigation';
import type { CursorFeature } from './results';

export interface Refusal {
  readonly refusal: string;
}

interface Rename {
  readonly changes: readonly FileChange[];
  /** What the user must agree to first. */
  readonly warnings: readonly string[];
}

/** Undefined where the cursor is on no model, seed or snapshot. */
export const renameTargetAt: CursorFeature<{ node: Node; name: Location } | Refusal | undefined> = (
  workspace,
  path,
  offset,
) => {
  const mention = mentionAt(workspace, path, offset);
  if (mention?.subject.kind !== 'node') return undefined;
  if (nodesNamedBy(workspace, mention).length > 1) return { refusal: 'This name is computed, and stands for several.' };
  const { node } = mention.subject;
  return refusalFor(node) ?? { node, name: mention.name };
};

function refusalFor(node: Node): Refusal | undefined {
  if (node.kind === 'source') return { refusal: 'A source is named after a table that dbt does not own.' };
  if (isInstalledFile(node.workspace, node.path)) return { refusal: `${node.name} belongs to an installed package.` };
  if (node.version !== undefined)
    return { refusal: `${node.name} has versions, so other projects may rely on its name.` };
  return undefined;
}

/** A model that is new since the baseline has not been loaded yet. */
function mayBeLoaded({ workspace, path }: Node): boolean {
  const baseline = workspace.baseline.get();
  return baseline.kind === 'none' || baseline.workspace.files.get(baseline.renames.get(path) ?? path) !== undefined;
}

function orphanWarning(node: Node): string | undefined {
  const keepsRows = node.kind === 'snapshot' || materializationOf(node) === 'incremental';
  if (!keepsRows || !mayBeLoaded(node) || typeof configOf(node).get('alias') === 'string') return undefined;
  return (
    `The next run will start a new table and leave ${relationOf(node).text} behind, with every row loaded so far. ` +
    `To keep that table, set alias: ${node.name} in its config before that run.`
  );
}

function unchangedWarning({ name, project }: Node, places: readonly Location[]): string | undefined {
  if (places.length === 0) return undefined;
  const files = [...new Set(places.map(({ file }) => relativePath(project.root, file.path)))];
  return `The name ${name} cannot safely be changed in ${files.join(', ')}, so you will have to see to it there.`;
}

function isEditable({ workspace, name, path }: Node, place: Location): boolean {
  const configuresFolderToo =
    fileName(place.file.path) === PROJECT_FILE && pathsUnder(workspace, resolvePath(folderOf(path), name)).length > 0;
  return textAt(place) === name && !isInstalledFile(workspace, place.file.path) && !configuresFolderToo;
}

/** Needs the whole graph. */
export function rename(workspace: Workspace, node: Node, newName: string): Rename | Refusal {
  if (newName === node.name) return { changes: [], warnings: [] };
  if (!/^[\p{L}\p{N}_]+$/u.test(newName)) return { refusal: 'A name may hold only letters, digits and underscores.' };
  if (nodesNamed(node.project, newName).length > 0) return { refusal: `The project already has a ${newName}.` };

  const places = mentionsOf(workspace, { kind: 'node', node }).map(({ name }) => name);
  const editable = (place: Location): boolean => isEditable(node, place);
  const changes = [...grouped(places.filter(editable), ({ file }) => file.path)].map(([path, spans]): FileChange => ({
    kind: 'edit',
    path,
    edits: spans.map(({ start, end }) => ({ start, end, text: newName })),
  }));
  if (node.kind !== 'snapshot') {
    const to = resolvePath(folderOf(node.path), newName + fileName(node.path).slice(node.name.length));
    if (workspace.files.get(to)) return { refusal: `${fileName(to)} exists already.` };
    changes.push({ kind: 'rename', path: node.path, to });
  }
  const warnings = [
    orphanWarning(node),
    unchangedWarning(
      node,
      places.filter((place) => !editable(place)),
    ),
  ];
  return { changes, warnings: warnings.filter((warning) => warning !== undefined) };
}

/** What must change along with a file that the editor is about to move. Undefined where no node gets a new name. */
export function renameWithFile(workspace: Workspace, from: string, to: string): Rename | Refusal | undefined {
  const node = nodesInFile(workspace, from).find(({ kind }) => kind === 'model' || kind === 'seed');
  const pkg = packageOfPath(workspace, from);
  if (!node || !pkg || packageOfPath(workspace, to) !== pkg || resourceKindOf(pkg, to) !== node.kind) return undefined;
  const newName = stemOf(to);
  if (newName === stemOf(from)) return undefined;
  const renamed = refusalFor(node) ?? rename(workspace, node, newName);
  if ('refusal' in renamed) return { refusal: `References to ${node.name} were left as they are. ${renamed.refusal}` };
  return { ...renamed, changes: renamed.changes.filter(({ kind }) => kind !== 'rename') };
}
