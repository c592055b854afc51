import { outputTimesOf } from '../analysis/time/output-times';
import { asStepOfPass, shedBulk } from '../base/bulk';
import { grouped } from '../base/grouped';
import { forgetIfSealed } from '../base/query';
import { textAt } from '../base/source-file';
import { isReadByModel } from '../compile/graph';
import type { Project } from '../project/handles';
import { nodesBesideTestsOf, nodesInFile } from '../project/nodes';
import { packagesOf } from '../project/packages';
import { isWithin } from '../project/paths';
import { projectAt, projectsOf } from '../project/projects';
import { fileAt, type Workspace } from '../project/workspace';
import { inCheckOrder, orNone } from './check-order';
import { checkFile, isUsersFile, type FileCheck, type Finding } from './findings';
import { mergeFindings } from './merge';
import { modelsIn } from './refreshes/subjects';

/** An old finding may have moved, or had its text or its message changed by an edit nearby, but not both. */
function newFindingsOf(workspace: Workspace, path: string): readonly Finding[] {
  const { findings } = checkFile(workspace, path);
  const baseline = workspace.baseline.get();
  if (findings.length === 0 || baseline.kind === 'none') return findings;
  const unmatched = new Set(checkFile(baseline.workspace, baseline.renames.get(path) ?? path).findings);
  const withoutMatch = (candidates: readonly Finding[], keyOf: (finding: Finding) => string) =>
    candidates.filter((finding) => {
      const old = [...unmatched].find((each) => each.rule === finding.rule && keyOf(each) === keyOf(finding));
      return !(old && unmatched.delete(old));
    });
  const reworded = withoutMatch(findings, ({ message }) => message);
  return withoutMatch(reworded, ({ location }) => textAt(location));
}

/** `checkFile` for one file of many, which keeps memory bounded. */
export const checkInTurn = (workspace: Workspace, path: string): FileCheck =>
  asStepOfPass(
    () => checkFile(workspace, path),
    () => sumUpForChildren(workspace, path),
  );

/** Their rules will follow times through the file's models, which would then be lowered again. */
function sumUpForChildren(workspace: Workspace, path: string): void {
  try {
    for (const model of modelsIn(workspace, path).filter(isReadByModel)) outputTimesOf(model);
  } catch {
    // A bug of ours is met again by the check that needs the result, which reports it.
  }
}

/** Only the findings of a project that is done are needed, so the command line holds the work on one at a time. */
function checkByProject(workspace: Workspace, paths: readonly string[]): void {
  const pathsByProject = grouped(paths, (path) => projectAt(workspace, path));
  const projects = projectsOf(workspace).filter((project) => pathsByProject.has(project));
  // Scripts, which lie in no project, may read any.
  for (const project of [...projects, undefined]) {
    for (const path of inCheckOrder(workspace, pathsByProject.get(project) ?? [])) checkInTurn(workspace, path);
    if (project && project !== projects.at(-1)) forgetWorkOn(project, pathsByProject.get(project) ?? []);
  }
}

function forgetWorkOn(project: Project, paths: readonly string[]): void {
  const { workspace } = project;
  shedBulk(0);
  const checked = paths.filter((path) => isUsersFile(workspace, path));
  const inFiles = checked.flatMap((path) => orNone(() => nodesInFile(workspace, path)));
  for (const node of new Set([...inFiles, ...orNone(() => nodesBesideTestsOf(project))])) {
    forgetIfSealed(node);
    if (node.kind === 'model') forgetIfSealed(fileAt(workspace, node.path));
  }
  // Other projects may read a file that lies outside this one's folder.
  for (const path of paths) if (isWithin(project.root, path)) forgetIfSealed(fileAt(workspace, path));
  for (const pkg of packagesOf(project)) forgetIfSealed(pkg);
}

export interface CheckScope {
  /** The files whose models, loads and edits are checked. Every file when not given. */
  readonly paths?: readonly string[];
  /** Leave out what the baseline has too. */
  readonly onlyNew?: boolean;
}

/** All at once. The editor calls `checkInTurn` itself, so that it can yield between files. */
export function checkWorkspace(
  workspace: Workspace,
  { paths = workspace.files.paths(), onlyNew = false }: CheckScope = {},
): FileCheck {
  checkByProject(workspace, paths);
  const checks = paths.map((path) => {
    const check = checkInTurn(workspace, path);
    return onlyNew ? { ...check, findings: newFindingsOf(workspace, path) } : check;
  });
  return {
    findings: mergeFindings(
      workspace,
      checks.flatMap(({ findings }) => findings),
    ),
    faults: checks.flatMap(({ faults }) => faults),
  };
}
