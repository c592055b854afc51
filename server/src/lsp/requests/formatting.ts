import * as lsp from 'vscode-languageserver/node';
import { formatFile, isFormattable } from '../../ide/format/document';
import { fileName } from '../../project/paths';
import { pathOf, toTextEdit, warn } from '../convert';
import { SQL_FILES } from '../protocol';
import type { Session } from '../session';

export function registerFormatting({ connection, workspace, client, loaded }: Session): lsp.ServerCapabilities {
  /** With format on save, the same refusal would otherwise be shown at every save. */
  const lastRefusals = new Map<string, string>();
  connection.onDocumentFormatting(async ({ textDocument, options }) => {
    await loaded;
    const path = pathOf(textDocument.uri);
    const file = workspace.files.get(path);
    if (!file || !isFormattable(workspace, path)) return null;
    const result = formatFile(workspace, path, options);
    if ('text' in result) {
      lastRefusals.delete(path);
      return result.text === file.text
        ? []
        : [toTextEdit(file, { start: 0, end: file.text.length, text: result.text })];
    }
    if (lastRefusals.get(path) !== result.refusal) {
      warn(connection, `${fileName(path)} was left as it is. ${result.refusal}`);
    }
    lastRefusals.set(path, result.refusal);
    return null;
  });

  if (!client.textDocument?.formatting?.dynamicRegistration) return { documentFormattingProvider: true };
  // We see YAML files too, but must not stand as a formatter for them.
  void loaded.then(() =>
    connection.client.register(lsp.DocumentFormattingRequest.type, { documentSelector: SQL_FILES }),
  );
  return {};
}
