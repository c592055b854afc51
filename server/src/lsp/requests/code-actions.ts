import * as lsp from 'vscode-languageserver/node';
import type { FileChange } from '../../base/edit';
import { offsetAt } from '../../base/line-index';
import { obstacleTo } from '../../host/write';
import { refactoringsAt } from '../../ide/refactorings';
import { uriOf } from '../../ide/uri';
import { checkFile, type Finding } from '../../lint/findings';
import { changesOf, silencingFixes } from '../../lint/fixes';
import type { Fix } from '../../lint/rule';
import { aboutFile } from '../answer';
import { toDiagnostic, type Problems } from '../problems';
import type { Session } from '../session';
import { canApply, toWorkspaceEdit } from '../workspace-edit';

const { QuickFix, RefactorRewrite } = lsp.CodeActionKind;

export function registerCodeActions(session: Session, problems: Problems): lsp.ServerCapabilities {
  const { connection, workspace } = session;
  /** An editor writes a new file without showing it, and the user has to read what a fix wrote. */
  const showCreated = (changes: readonly FileChange[]): lsp.Command | undefined => {
    const created = session.options.hasCommands && changes.find(({ kind }) => kind === 'create');
    return created ? lsp.Command.create('Show the new file', 'refreshLens.showBeside', uriOf(created.path)) : undefined;
  };
  const offer = (action: lsp.CodeAction, changes: readonly FileChange[]): lsp.CodeAction[] =>
    changes.every((change) => canApply(session, change) && !obstacleTo(workspace, change))
      ? [{ ...action, edit: toWorkspaceEdit(session, changes), command: showCreated(changes) }]
      : [];
  const quickFix = (finding: Finding, fix: Fix): lsp.CodeAction[] =>
    offer(
      { title: fix.title, kind: QuickFix, isPreferred: fix.safe, diagnostics: [toDiagnostic(finding)] },
      changesOf(workspace, finding, fix),
    );

  connection.onCodeAction(
    aboutFile(session, (file, { range }: lsp.CodeActionParams) => {
      const [start, end] = [offsetAt(file, range.start), offsetAt(file, range.end)];
      // A fix holds offsets, so it must come from a check of the text as it is now.
      for (const origin of problems.originsOf(file.path)) problems.record(origin, checkFile(workspace, origin));
      const findings = problems
        .findingsIn(file.path)
        .filter(({ location }) => location.start <= end && start <= location.end);
      return [
        ...findings.flatMap((finding) => (finding.fixes ?? []).flatMap((fix) => quickFix(finding, fix))),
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
