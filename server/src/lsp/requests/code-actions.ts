import * as lsp from 'vscode-languageserver/node';
import type { FileChange } from '../../base/edit';
import { offsetAt } from '../../base/line-index';
import { obstacleTo } from '../../host/write';
import { refactoringsAt } from '../../ide/refactorings';
import { checkFile, type Finding } from '../../lint/findings';
import { changesOf, silencingFixes } from '../../lint/fixes';
import type { Fix } from '../../lint/rule';
import { failedRehearsal } from '../../lint/rules/failed-rehearsal';
import { aboutFile } from '../answer';
import { toDiagnostic, type Problems } from '../problems';
import type { Session } from '../session';
import { canApply, toEditWithNewFiles, toWorkspaceEdit } from '../workspace-edit';

const { QuickFix, RefactorRewrite } = lsp.CodeActionKind;

export function registerCodeActions(session: Session, problems: Problems): lsp.ServerCapabilities {
  const { connection, workspace } = session;
  const offer = (action: lsp.CodeAction, changes: readonly FileChange[]): lsp.CodeAction[] => {
    if (!changes.every((change) => canApply(session, change) && !obstacleTo(workspace, change))) return [];
    if (!session.options.hasCommands || !changes.some(({ kind }) => kind === 'create'))
      return [{ ...action, edit: toWorkspaceEdit(session, changes) }];
    const argument = toEditWithNewFiles(session, changes);
    return [{ ...action, command: lsp.Command.create(action.title, 'refreshLens.applyWithNewFiles', argument) }];
  };
  const quickFix = (finding: Finding, fix: Fix): lsp.CodeAction[] =>
    offer(
      { title: fix.title, kind: QuickFix, isPreferred: fix.safe, diagnostics: [toDiagnostic(finding)] },
      changesOf(workspace, finding, fix),
    );

  const showRehearsal = (finding: Finding, uri: string): lsp.CodeAction[] => {
    if (finding.rule !== failedRehearsal.name || !session.options.hasCommands) return [];
    const command = lsp.Command.create('Show the rows that go wrong', 'refreshLens.rehearse', uri);
    return [{ title: command.title, kind: QuickFix, command, diagnostics: [toDiagnostic(finding)] }];
  };

  connection.onCodeAction(
    aboutFile(session, (file, { range, textDocument }: lsp.CodeActionParams) => {
      const [start, end] = [offsetAt(file, range.start), offsetAt(file, range.end)];
      // A fix holds offsets, so it must come from a check of the text as it is now.
      for (const origin of problems.originsOf(file.path)) problems.record(origin, checkFile(workspace, origin));
      const findings = problems
        .findingsIn(file.path)
        .filter(({ location }) => location.start <= end && start <= location.end);
      return [
        ...findings.flatMap((finding) => (finding.fixes ?? []).flatMap((fix) => quickFix(finding, fix))),
        ...findings.flatMap((finding) => showRehearsal(finding, textDocument.uri)),
        ...findings.flatMap((finding) => silencingFixes(workspace, finding).flatMap((fix) => quickFix(finding, fix))),
        ...refactoringsAt(workspace, file.path, start).flatMap(({ title, changes }) =>
          offer({ title, kind: RefactorRewrite }, changes),
        ),
      ];
    }),
  );
  // Other clients take only commands, and each of our actions is an edit.
  if (!session.client.textDocument?.codeAction?.codeActionLiteralSupport) return {};
  return { codeActionProvider: { codeActionKinds: [QuickFix, RefactorRewrite] } };
}
