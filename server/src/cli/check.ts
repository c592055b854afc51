import { corePath } from '../host/native-path';
import { tuneHeapForChecks } from '../host/heap-growth';
import { checkWorkspace } from '../lint/check-workspace';
import { foldRepeats } from '../lint/repeats';
import { nodesInFile } from '../project/nodes';
import { isWithin } from '../project/paths';
import type { Workspace } from '../project/workspace';
import { comparisonOf, requireBaseline } from './comparison';
import { statusOf, type FailOptions } from './exit-status';
import { openWorkspace } from './open';
import type { SelectOptions, SharedOptions } from './options';
import { shownPath, warn } from './output';
import { printForGitHub } from './reports/github';
import { printDiagnostics } from './reports/json';
import { printSarif } from './reports/sarif';
import { printFindings } from './reports/text';
import { excludedNodes, selectedNodes } from './select';
import { UsageError } from './usage-error';

const REPORTS = { text: printFindings, json: printDiagnostics, sarif: printSarif, github: printForGitHub };

interface Options extends SharedOptions, SelectOptions, FailOptions {
  readonly format: keyof typeof REPORTS;
  readonly onlyNew?: boolean;
  readonly allNotes?: boolean;
  readonly fix?: boolean;
  readonly baseline: boolean;
}

/** `--exclude` alone leaves out no more than it names, so scripts, macros and properties are still checked. */
function selectedPaths(workspace: Workspace, options: Options): readonly string[] {
  if (options.select) return [...new Set(selectedNodes(workspace, [], options).map(({ path }) => path))];
  const excluded = excludedNodes(workspace, options);
  const holdsOnlyExcluded = (path: string): boolean => nodesInFile(workspace, path).every((node) => excluded.has(node));
  const leftOut = new Set([...excluded].map(({ path }) => path).filter(holdsOnlyExcluded));
  return workspace.files.paths().filter((path) => !leftOut.has(path));
}

function pathsToCheck(workspace: Workspace, given: readonly string[], options: Options): readonly string[] {
  const places = given.map((path) => corePath(path));
  const candidates = selectedPaths(workspace, options);
  return places.length === 0 ? candidates : candidates.filter((path) => places.some((place) => isWithin(place, path)));
}

export async function run(paths: string[], options: Options): Promise<number> {
  tuneHeapForChecks();
  const workspace = await openWorkspace(options, { baseline: options.baseline, edits: options.fix, paths });
  const baseline = workspace.baseline.get();
  if (options.onlyNew) requireBaseline(baseline);

  const scope = { paths: pathsToCheck(workspace, paths, options), onlyNew: options.onlyNew ?? false };
  if (options.fix) {
    // A plain check does not load the code of rehearsals.
    const { applySafeFixes } = await import('./fix');
    await applySafeFixes(workspace, scope);
  }
  const { findings, faults } = checkWorkspace(workspace, scope);
  for (const { path, rule, error } of faults) {
    warn(`refresh-lens: a bug of ours kept "${rule}" from checking ${shownPath(path)}: ${String(error)}`);
  }
  const comparison = comparisonOf(baseline, options);
  REPORTS[options.format](options.allNotes ? findings : foldRepeats(workspace, findings), comparison);
  if (comparison.fails) throw new UsageError(comparison.summary);
  return statusOf(findings, options);
}
