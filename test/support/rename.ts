import { applyEdits } from '../../server/src/base/edit';
import { rename } from '../../server/src/ide/rename/rename';
import type { Workspace } from '../../server/src/project/workspace';
import { nodeOf, ROOT, type Files } from './workspace';

/** The rename's outcome, with the files that it changes as `change` and `write` take them. */
export function renameIn(workspace: Workspace, name: string, newName: string) {
  const result = rename(nodeOf(workspace, name), newName);
  const files: Files = {};
  const nameOf = (path: string) => path.slice(ROOT.length + 1);
  for (const { path, edits, to } of result.changes ?? []) {
    const text = files[nameOf(path)] ?? workspace.files.get(path)!.text;
    if (to) files[nameOf(to)] = text;
    files[nameOf(path)] = to ? null : applyEdits(text, edits);
  }
  return { files, warnings: result.warnings, refusal: result.refusal };
}
