// The file that the user is working on, which a preview or the graph may stand for.
import * as vscode from 'vscode';
import { sourceUri } from './preview/address';

let graphSource: string | undefined;
const graphFocusChanges = new vscode.EventEmitter<void>();

/** The file that the graph is drawn for while it has the focus, and otherwise undefined. */
export function setFocusedGraph(uri: string | undefined): void {
  if (uri === graphSource) return;
  graphSource = uri;
  graphFocusChanges.fire();
}

export const activeSource = (): string | undefined => (vscode.window.activeTextEditor ? sourceUri() : graphSource);

export const onDidChangeActiveSource = (listener: () => void): vscode.Disposable =>
  vscode.Disposable.from(vscode.window.onDidChangeActiveTextEditor(listener), graphFocusChanges.event(listener));
