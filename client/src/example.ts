import * as vscode from 'vscode';

/** The user edits a copy. Each visit gets a new one, so that it starts afresh and no earlier work is lost. */
export function registerExample({
  extension,
  extensionUri,
  globalStorageUri,
}: vscode.ExtensionContext): vscode.Disposable {
  const copies = vscode.Uri.joinPath(vscode.Uri.file(globalStorageUri.fsPath), 'examples');
  if (vscode.workspace.workspaceFolders?.[0]?.uri.fsPath.startsWith(copies.fsPath)) {
    const step = { category: `${extension.id}#start`, step: 'rehearse' };
    void vscode.commands.executeCommand('workbench.action.openWalkthrough', step);
  }
  return vscode.commands.registerCommand('refreshLens.openExample', async () => {
    const copy = vscode.Uri.joinPath(copies, String(Date.now()), 'bookshop');
    await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, 'examples'), copy);
    await vscode.commands.executeCommand('vscode.openFolder', copy, { forceNewWindow: true });
  });
}
