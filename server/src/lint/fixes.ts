import type { FileChange } from '../base/edit';
import { withLineEndingsOf } from '../base/lines';
import type { Workspace } from '../project/workspace';
import type { Finding } from './findings';
import type { Fix } from './rule';
import { suppressionEdit } from './suppression';

/** What a fix changes, in each file's own line endings. A new file takes those of the finding's file. */
export function changesOf(workspace: Workspace, { location }: Pick<Finding, 'location'>, fix: Fix): FileChange[] {
  return fix.changes().map((change) => {
    if (change.kind === 'rename') return change;
    if (change.kind === 'create') return { ...change, text: withLineEndingsOf(location.file, change.text) };
    const file = workspace.files.get(change.path);
    return { ...change, edits: change.edits.map((edit) => ({ ...edit, text: withLineEndingsOf(file, edit.text) })) };
  });
}

/** Offered beside a finding's own fixes. */
export function silencingFixes({ rule, location }: Finding): Fix[] {
  if (!/\.(sql|hql|j2|jinja|ya?ml)$/i.test(location.file.path)) return [];
  return (['line', 'file'] as const).map((scope) => ({
    title: `Silence ${rule} for this ${scope}`,
    safe: false,
    changes: () => [{ kind: 'edit', path: location.file.path, edits: [suppressionEdit(rule, location, scope)] }],
  }));
}

/** The safe fixes that can be applied together: one for each file, since a fix refers to the text as it is now. */
export function safeChanges(workspace: Workspace, findings: readonly Finding[]): FileChange[][] {
  const touched = new Set<string>();
  return findings.flatMap((finding) => {
    const fix = finding.fixes?.find(({ safe }) => safe);
    if (!fix || touched.has(finding.location.file.path)) return [];
    const changes = changesOf(workspace, finding, fix);
    if (changes.some(({ path }) => touched.has(path))) return [];
    for (const { path } of changes) touched.add(path);
    return [changes];
  });
}
