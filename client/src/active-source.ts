// The file that the user is working on, which a preview or a page may stand for.
import * as vscode from 'vscode';
import { sourceUri } from './preview/address';

let focusedPage: { readonly panel: vscode.WebviewPanel; readonly uri: string } | undefined;
const pageFocusChanges = new vscode.EventEmitter<void>();

/** `uri` is the file that the panel's page is drawn for while it has the focus, and otherwise undefined. */
export function setFocusedPage(panel: vscode.WebviewPanel, uri: string | undefined): void {
  const earlierUri = focusedPage?.panel === panel ? focusedPage.uri : undefined;
  if (uri === earlierUri) return;
  focusedPage = uri === undefined ? undefined : { panel, uri };
  pageFocusChanges.fire();
}

export const activeSource = (): string | undefined => (vscode.window.activeTextEditor ? sourceUri() : focusedPage?.uri);

export const onDidChangeActiveSource = (listener: () => void): vscode.Disposable =>
  vscode.Disposable.from(vscode.window.onDidChangeActiveTextEditor(listener), pageFocusChanges.event(listener));
