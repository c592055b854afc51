import * as vscode from 'vscode';

/** The user edits a copy, so that each visit starts afresh and the installed files stay as they are. */
export const registerOpenExample = ({ extensionUri, globalStorageUri }: vscode.ExtensionContext): vscode.Disposable =>
  vscode.commands.registerCommand('refreshLens.openExample', async () => {
    const copy = vscode.Uri.file(vscode.Uri.joinPath(globalStorageUri, 'refresh-lens-example').fsPath);
    await vscode.workspace.fs.copy(vscode.Uri.joinPath(extensionUri, 'examples'), copy, { overwrite: true });
    await vscode.commands.executeCommand('vscode.openFolder', copy, { forceNewWindow: true });
  });
