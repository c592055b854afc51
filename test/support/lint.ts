import { applyEdits } from '../../server/src/base/edit';
import { positionAt } from '../../server/src/base/line-index';
import { checkWorkspace } from '../../server/src/lint/check-workspace';
import { changesOf } from '../../server/src/lint/fixes';
import { onEngine, ROOT, workspaceOf, type Files, type Options } from './workspace';

export function placeOf({ file, start }) {
  const { line, character } = positionAt(file, start);
  return `${file.path.replace(`${ROOT}/`, '')}:${line + 1}:${character + 1}`;
}

/** Each with `at`, as `file:line:column`. A rule that throws fails the test. */
export function findingsIn(workspace, rule?: string) {
  const { findings, faults } = checkWorkspace(workspace);
  if (faults[0]) throw faults[0].error;
  return findings
    .filter((finding) => rule === undefined || finding.rule === rule)
    .map((finding) => ({ ...finding, at: placeOf(finding.location) }));
}

/** `rule file:line:column` for each finding, or for those of one rule. */
export const lint = (files: Files, options: Options & { rule?: string } = {}) =>
  findingsIn(workspaceOf(files, options), options.rule).map(({ rule, at }) => `${rule} ${at}`);

export const workspaceOfExample = ({ engine = 'postgres', files, edit }) =>
  workspaceOf(files, { edit, ...onEngine(engine) });

/** Changes the workspace's files, and gives the new text of the finding's own. */
export function applyFix(workspace, finding, fix = finding.fixes[0]) {
  const { files } = workspace;
  for (const change of changesOf(workspace, finding, fix)) {
    const before = files.get(change.path)?.text;
    if (change.kind === 'rename') files.delete(change.path);
    const text = change.kind === 'edit' ? applyEdits(before, change.edits) : (change.text ?? before);
    files.set({ path: change.to ?? change.path, text });
  }
  return files.get(finding.location.file.path)?.text;
}
