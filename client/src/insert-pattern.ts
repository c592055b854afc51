import * as vscode from 'vscode';
import type { SnippetChoice } from '../../server/src/lsp/protocol';
import type { Server } from './server';
import { askForSource } from './source-command';

type Item = vscode.QuickPickItem & { insert?: string };

const itemsOf = (patterns: readonly SnippetChoice[]): Item[] =>
  patterns.flatMap(({ group, title, description, detail, insert }, index) => [
    ...(group === patterns[index - 1]?.group ? [] : [{ label: group, kind: vscode.QuickPickItemKind.Separator }]),
    { label: title, description, detail, insert },
  ]);

export const registerInsertPattern = (server: Server): vscode.Disposable =>
  vscode.commands.registerCommand('refreshLens.insertPattern', async () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return askForSource();
    const patterns = await server.request('refreshLens/patterns', {
      uri: editor.document.uri.toString(),
      position: server.client.code2ProtocolConverter.asPosition(editor.selection.active),
    });
    const picked = await vscode.window.showQuickPick(itemsOf(patterns), {
      title: 'Insert Refresh Pattern',
      placeHolder: 'Search by name, or by what the load must do',
      matchOnDescription: true,
      matchOnDetail: true,
    });
    if (picked?.insert) await editor.insertSnippet(new vscode.SnippetString(picked.insert));
  });
