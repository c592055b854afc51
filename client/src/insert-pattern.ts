import * as vscode from 'vscode';
import type { SnippetChoice } from '../../server/src/lsp/protocol';
import { plainLabel } from './plain-label';
import type { Server } from './server';
import { askForSource } from './source-command';

async function pickPattern(patterns: readonly SnippetChoice[]): Promise<SnippetChoice | undefined> {
  const items = patterns.flatMap((pattern, index): (vscode.QuickPickItem & { pattern?: SnippetChoice })[] => {
    const { group, title, description, detail } = pattern;
    const heading =
      group === patterns[index - 1]?.group ? [] : [{ label: group, kind: vscode.QuickPickItemKind.Separator }];
    return [...heading, { label: title, description, detail, pattern }];
  });
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Insert Refresh Pattern',
    placeHolder: 'Search by name, or by what the load must do',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  return picked?.pattern;
}

/** An empty name stands for none of them. */
async function pickSource(names: readonly string[]): Promise<string | undefined> {
  if (names.length === 0) return '';
  const items = [{ label: 'Example names', name: '' }, ...names.map((name) => ({ label: plainLabel(name), name }))];
  return (await vscode.window.showQuickPick(items, { title: 'Fill in the columns of' }))?.name;
}

export const registerInsertPattern = (server: Server): vscode.Disposable =>
  vscode.commands.registerCommand('refreshLens.insertPattern', async () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      askForSource();
      return;
    }
    const uri = editor.document.uri.toString();
    const position = server.client.code2ProtocolConverter.asPosition(editor.selection.active);
    const offered = await server.request('refreshLens/patterns', { uri, position, source: '' });
    if (offered.length === 0) {
      askForSource();
      return;
    }
    const pattern = await pickPattern(offered);
    const source = pattern && (await pickSource(await server.request('refreshLens/patternSources', { uri })));
    if (source === undefined) return;
    const filled = await server.request('refreshLens/patterns', { uri, position, source });
    const snippet = filled.find(({ title }) => title === pattern?.title)?.insert;
    if (snippet) await editor.insertSnippet(new vscode.SnippetString(snippet));
  });
