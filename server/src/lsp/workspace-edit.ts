import * as lsp from 'vscode-languageserver/node';
import type { FileChange } from '../base/edit';
import { uriOf } from '../ide/uri';
import { fileAt } from '../project/workspace';
import { toTextEdit } from './convert';
import type { Session } from './session';

/** Each edit names the version that it was made for, so an editor refuses it if the text has moved on. */
export function toWorkspaceEdit(session: Session, changes: readonly FileChange[]): lsp.WorkspaceEdit {
  const inFile = (path: string, edits: lsp.TextEdit[]): lsp.TextDocumentEdit => {
    const open = session.openDocuments.get(path);
    return { textDocument: { uri: open?.uri ?? uriOf(path), version: open?.version ?? null }, edits };
  };
  const documentChanges = changes.flatMap((change): (lsp.TextDocumentEdit | lsp.CreateFile | lsp.RenameFile)[] => {
    const { path } = change;
    switch (change.kind) {
      case 'edit':
        return [
          inFile(
            path,
            change.edits.map((edit) => toTextEdit(fileAt(session.workspace, path), edit)),
          ),
        ];
      case 'create':
        return [
          lsp.CreateFile.create(uriOf(path)),
          inFile(path, [lsp.TextEdit.insert({ line: 0, character: 0 }, change.text)]),
        ];
      case 'rename':
        return [lsp.RenameFile.create(uriOf(path), uriOf(change.to))];
    }
  });
  return { documentChanges };
}
