import * as vscode from 'vscode';
import { sourceUri } from './preview/address';

export function askForSource(): void {
  void vscode.window.showInformationMessage('Open a dbt model or a SQL script first.');
}

/** A command about the file that a menu or a code lens passes, or else the one in the active editor. */
export const registerSourceCommand = (
  command: string,
  run: (uri: string, detail: unknown) => unknown,
): vscode.Disposable =>
  vscode.commands.registerCommand(command, async (given?: vscode.Uri | string, detail?: unknown) => {
    const uri = typeof given === 'string' ? given : sourceUri(given);
    if (uri) await run(uri, detail);
    else askForSource();
  });
