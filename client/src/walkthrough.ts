// Steps are ticked by context keys, since VS Code does not count a command that a code lens runs.
import * as vscode from 'vscode';

/** The key is set only for a moment: VS Code never ticks a step whose key is already set when it loads the walkthrough. */
export function tick(step: 'rehearse' | 'repair' | 'preview' | 'break' | 'fix' | 'lineage'): void {
  const set = (isDone: boolean) =>
    vscode.commands.executeCommand('setContext', `refreshLens.walkthrough.${step}`, isDone);
  void set(true).then(() => set(false));
}

const hasChangedHashdiff = (uri: vscode.Uri): boolean =>
  vscode.languages
    .getDiagnostics(uri)
    .some(({ code }) => typeof code === 'object' && code.value === 'hashdiff-changed');

export function registerWalkthrough(): vscode.Disposable {
  const broken = new Set<string>();
  return vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) {
      if (hasChangedHashdiff(uri)) {
        broken.add(uri.toString());
        tick('break');
      } else if (broken.delete(uri.toString())) {
        tick('fix');
      }
    }
  });
}
