import * as lsp from 'vscode-languageserver/node';
import { offsetAt } from '../../base/line-index';
import { refactoringsAt } from '../../ide/refactorings';
import { checkFile, type Finding } from '../../lint/findings';
import { changesOf, silencingFixes } from '../../lint/fixes';
import type { Fix } from '../../lint/rule';
import { aboutFile } from '../answer';
import { toDiagnostic, type Problems } from '../problems';
import type { Session } from '../session';
import { toWorkspaceEdit } from '../workspace-edit';

const { QuickFix, RefactorRewrite } = lsp.CodeActionKind;

export function registerCodeActions(session: Session, problems: Problems): lsp.ServerCapabilities {
  const { connection, workspace } = session;
  const quickFix = (finding: Finding, fix: Fix): lsp.CodeAction => ({
    title: fix.title,
    kind: QuickFix,
    isPreferred: fix.safe,
    diagnostics: [toDiagnostic(finding)],
    edit: toWorkspaceEdit(session, changesOf(workspace, finding, fix)),
  });

  connection.onCodeAction(
    aboutFile(session, (file, { range }: lsp.CodeActionParams) => {
      const [start, end] = [offsetAt(file, range.start), offsetAt(file, range.end)];
      // A fix holds offsets, so it must come from a check of the text as it is now.
      for (const origin of problems.originsOf(file.path)) problems.record(origin, checkFile(workspace, origin));
      const findings = problems
        .findingsIn(file.path)
        .filter(({ location }) => location.start <= end && start <= location.end);
      return [
        ...findings.flatMap((finding) => (finding.fixes ?? []).map((fix) => quickFix(finding, fix))),
        ...findings.flatMap((finding) => silencingFixes(finding).map((fix) => quickFix(finding, fix))),
        ...refactoringsAt(workspace, file.path, start).map(({ title, changes }) => ({
          title,
          kind: RefactorRewrite,
          edit: toWorkspaceEdit(session, changes),
        })),
      ];
    }),
  );
  return { codeActionProvider: { codeActionKinds: [QuickFix, RefactorRewrite] } };
}
