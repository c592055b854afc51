import * as vscode from 'vscode';
import { activeSource } from './active-source';
import { isPreview, paramsOf, sourceUri } from './preview/address';
import type { Server } from './server';

export function askForSource(): void {
  void vscode.window.showInformationMessage('Open a dbt model or a SQL script first.');
}

/** A command about the file that a menu or a code lens passes, or else the one that the user is working on. */
export const registerSourceCommand = (
  command: string,
  run: (uri: string, detail: unknown) => unknown,
): vscode.Disposable =>
  vscode.commands.registerCommand(command, async (given?: vscode.Uri | string, detail?: unknown) => {
    const uri = typeof given === 'string' ? given : given ? sourceUri(given) : activeSource();
    if (uri) await run(uri, detail);
    else askForSource();
  });

/** In a file of several snapshots, the id of the one at the cursor or in the active preview. */
export async function nodeAtCursor(server: Server, uri: string): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || sourceUri(editor.document.uri) !== uri) return undefined;
  if (isPreview(editor.document.uri)) return paramsOf(editor.document.uri).node;
  const position = server.client.code2ProtocolConverter.asPosition(editor.selection.active);
  return (await server.request('refreshLens/nodeAt', { uri, position })) ?? undefined;
}

/** `node` is an id where the file has several nodes or loads to choose from. */
export const registerNodeCommand = (
  server: Server,
  command: string,
  run: (uri: string, node: string | undefined) => unknown,
): vscode.Disposable =>
  // A code lens names its node, whereas a menu passes an object of VS Code's own.
  registerSourceCommand(command, async (uri, detail) =>
    run(uri, typeof detail === 'string' ? detail : await nodeAtCursor(server, uri)),
  );
