import { flatMapQuery } from '../base/batches';
import { FileSet } from '../base/file-set';
import { input, once, query, type Handle } from '../base/query';
import type { SourceFile } from '../base/source-file';
import type { Baseline, Workspace } from './workspace';

/** Has no files yet. It shares the other's roots, settings, environment and clock. */
export const workspaceBeside = (current: Workspace): Workspace => ({
  ...current,
  files: new FileSet(),
  baseline: input<Baseline>({ kind: 'none', reason: 'A baseline has no baseline of its own.' }),
});

/** Makes these the workspace's only files. What depends on the unchanged ones is kept. */
export function replaceFiles({ files }: Workspace, wanted: Iterable<SourceFile>): void {
  const stale = new Set(files.paths());
  for (const file of wanted) {
    files.set(file);
    stale.delete(file.path);
  }
  for (const path of stale) files.delete(path);
}

type Comparison = Exclude<Baseline, { kind: 'none' }>;

export function baselineOf(current: Workspace, facts: Omit<Comparison, 'changedPaths'>): Comparison {
  const pair = pairsOf(current)(facts.workspace);
  return { ...facts, changedPaths: () => changedPathsOf(pair) };
}

interface Pair extends Handle {
  readonly current: Workspace;
  readonly earlier: Workspace;
}

const pairsOf = once((current: Workspace) => once((earlier: Workspace): Pair => ({ current, earlier })));

const allPathsOf = query(({ current, earlier }: Pair) =>
  [...new Set([...current.files.paths(), ...earlier.files.paths()])].sort(),
);

const changedPathsOf = flatMapQuery(allPathsOf, (path, { current, earlier }) =>
  current.files.get(path)?.text === earlier.files.get(path)?.text ? [] : [path],
);
