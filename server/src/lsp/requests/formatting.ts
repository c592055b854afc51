import * as lsp from 'vscode-languageserver/node';
import { obstacleTo } from '../../host/write';
import { formatFile, isFormattable } from '../../format/document';
import { fileName } from '../../project/paths';
import { pathOf, toTextEdit, warn } from '../convert';
import { SQL_FILES } from '../protocol';
import type { Session } from '../session';

export function registerFormatting({ connection, workspace, client, loaded }: Session): lsp.ServerCapabilities {
  /** With format on save, the same note would otherwise be shown at every save. */
  const lastNotes = new Map<string, string>();
  const note = (path: string, text: string): void => {
    if (lastNotes.get(path) !== text) warn(connection, text);
    lastNotes.set(path, text);
  };
  connection.onDocumentFormatting(async ({ textDocument, options }) => {
    await loaded;
    const path = pathOf(textDocument.uri);
    const file = workspace.files.get(path);
    if (!file || !isFormattable(workspace, path)) return null;
    const obstacle = obstacleTo(workspace, { kind: 'edit', path, edits: [] });
    const result = obstacle ? { refusal: obstacle.reason } : formatFile(workspace, path, options);
    if ('refusal' in result) {
      note(path, `${fileName(path)} was left as it is. ${result.refusal}`);
      return null;
    }
    if (result.unreadLines.length === 0) lastNotes.delete(path);
    else note(path, `Some statements of ${fileName(path)} cannot be read, so they stay as written.`);
    return result.text === file.text ? [] : [toTextEdit(file, { start: 0, end: file.text.length, text: result.text })];
  });

  if (!client.textDocument?.formatting?.dynamicRegistration) return { documentFormattingProvider: true };
  // We see YAML files too, but must not stand as a formatter for them.
  void loaded.then(() =>
    connection.client.register(lsp.DocumentFormattingRequest.type, { documentSelector: SQL_FILES }),
  );
  return {};
}
