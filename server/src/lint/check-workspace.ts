import type { Workspace } from '../project/workspace';
import { checkFile, type FileCheck } from './findings';
import { mergeFindings } from './merge';

/** All at once. The editor calls `checkFile` itself, so that it can yield between files. */
export function checkWorkspace(workspace: Workspace, paths = workspace.files.paths()): FileCheck {
  const checks = paths.map((path) => checkFile(workspace, path));
  return {
    findings: mergeFindings(
      workspace,
      checks.flatMap((check) => check.findings),
    ),
    faults: checks.flatMap((check) => check.faults),
  };
}
