import * as vscode from 'vscode';
import { isSource } from './preview/address';

/** Opens a file among the user's other files, so that it does not cover the preview or the graph. */
export async function showSource(uri: vscode.Uri, selection: vscode.Range, preserveFocus = false): Promise<void> {
  const editor = vscode.window.visibleTextEditors.find(({ document }) => isSource(document.uri));
  const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(uri, { viewColumn, selection, preserveFocus });
}
