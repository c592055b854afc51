// Which nodes an edit can change. It errs towards too many, and compiles none of them.
import { once, query, sameItems } from '../../base/query';
import type { SourceFile } from '../../base/source-file';
import { isEnabled } from '../../compile/config';
import { childrenOf } from '../../compile/graph';
import { blocksIn } from '../../project/blocks';
import type { Node, Project } from '../../project/handles';
import { resourceKindOf } from '../../project/layout';
import { macrosOf } from '../../project/macros';
import { referableNodesOf } from '../../project/names';
import { nodesInFile } from '../../project/nodes';
import { PROJECT_FILE } from '../../project/package-root';
import { packagesOf } from '../../project/packages';
import { packageOfPath, projectAt } from '../../project/projects';
import { fileAt } from '../../project/workspace';
import { formerFileOf, type Edit } from './edit';

const wordsOf = once(({ text }: SourceFile): ReadonlySet<string> => new Set(text.match(/\w+/g)));

const versionsOf = (edit: Edit): SourceFile[] => [fileAt(edit.workspace, edit.path), formerFileOf(edit) ?? []].flat();

/** A dispatched macro is called without its adapter's prefix. */
const calledName = (name: string): string => name.replace(/^[a-z]+__/, '');

function macroCallers(project: Project, edit: Edit): Node[] {
  const names = new Set(versionsOf(edit).flatMap((file) => blocksIn(file).macros.map(({ name }) => calledName(name))));
  const macros = packagesOf(project).flatMap((pkg) => [...macrosOf(pkg).values()]);
  const mentions = (path: string, name: string): boolean => wordsOf(fileAt(edit.workspace, path)).has(name);
  for (const name of names)
    for (const macro of macros) if (mentions(macro.path, name)) names.add(calledName(macro.name));
  const called = [...names];
  return referableNodesOf(project).filter(
    ({ kind, path }) => kind !== 'seed' && called.some((name) => mentions(path, name)),
  );
}

/** The nodes whose own SQL, config or columns the file has a part in. */
function touchedBy(edit: Edit): readonly Node[] {
  const { workspace, path } = edit;
  const project = projectAt(workspace, path);
  if (!project) return [];
  if (path.endsWith(`/${PROJECT_FILE}`)) return referableNodesOf(project);
  const pkg = packageOfPath(workspace, path);
  const kind = pkg && resourceKindOf(pkg, path);
  if (kind === 'macro') return macroCallers(project, edit);
  if (kind !== 'properties') return nodesInFile(workspace, path);
  const texts = versionsOf(edit);
  const isNamed = ({ name }: Node): boolean =>
    texts.some((file) => (/^\w+$/.test(name) ? wordsOf(file).has(name) : file.text.includes(name)));
  return [...nodesInFile(workspace, path), ...referableNodesOf(project).filter(isNamed)];
}

const isBuilt = (node: Node): boolean => node.kind !== 'test' && node.kind !== 'exposure' && node.kind !== 'analysis';

/** The enabled nodes that the file has a part in. No tests. */
export const nodesTouchedBy = query(
  (edit: Edit): readonly Node[] => touchedBy(edit).filter((node) => isBuilt(node) && isEnabled(node)),
  sameItems,
);

export const builtChildrenOf = (node: Node): Node[] => childrenOf(node).filter(isBuilt);

/** The enabled nodes that the file has a part in, and then their descendants, the nearest first. No tests. */
export const nodesReachedBy = query((edit: Edit): readonly Node[] => {
  const reached = new Set(nodesTouchedBy(edit));
  for (const node of reached) for (const child of builtChildrenOf(node)) reached.add(child);
  return [...reached];
}, sameItems);
