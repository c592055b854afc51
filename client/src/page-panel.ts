// What the lineage's and the rehearsal's panels have in common.
import * as vscode from 'vscode';

/** The editor keeps the keyboard. */
export const createPanelBeside = (viewType: string, title: string): vscode.WebviewPanel =>
  vscode.window.createWebviewPanel(viewType, title, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });

/** The page may load only from dist/. */
export function loadPage({ webview }: vscode.WebviewPanel, extensionUri: vscode.Uri, html: string): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist');
  webview.options = { enableScripts: true, localResourceRoots: [assets] };
  webview.html = html
    .replaceAll('%ORIGIN%', webview.cspSource)
    .replaceAll('%ASSETS%', webview.asWebviewUri(assets).toString());
}
