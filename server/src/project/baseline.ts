import { input, remembered, sameItems } from '../base/query';
import type { SourceFile } from '../base/source-file';
import { emptyWorkspace, type Baseline, type Workspace } from './workspace';

/** A workspace with no files that shares the other's roots, settings, environment and clock. */
export function workspaceBeside(current: Workspace): Workspace {
  return {
    ...current,
    files: emptyWorkspace({ roots: [], environment: current.environment.get() }, current.columnsOf).files,
    baseline: input<Baseline>({ kind: 'none', reason: 'A baseline has no baseline of its own.' }),
  };
}

export function baselineOf(
  current: Workspace,
  files: Iterable<SourceFile>,
  label: string,
  renames: ReadonlyMap<string, string>,
): Baseline {
  const workspace = workspaceBeside(current);
  for (const file of files) workspace.files.set(file);
  const changedPaths = remembered(
    () =>
      [...new Set([...current.files.paths(), ...workspace.files.paths()])]
        .filter((path) => current.files.get(path)?.text !== workspace.files.get(path)?.text)
        .sort(),
    sameItems,
  );
  return { kind: 'git', workspace, label, renames, changedPaths };
}
