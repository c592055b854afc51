import * as vscode from 'vscode';

const EXPLAIN_RULE = 'refreshLens.explainRule';

/** The server links a finding's code to a Markdown file, which would open as source. */
export function withRulePageLink(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  if (typeof diagnostic.code === 'object') {
    const { value } = diagnostic.code;
    const target = vscode.Uri.from({ scheme: 'command', path: EXPLAIN_RULE, query: JSON.stringify([value]) });
    diagnostic.code = { value, target };
  }
  return diagnostic;
}

async function pickRule(pages: vscode.Uri): Promise<string | undefined> {
  const files = await vscode.workspace.fs.readDirectory(pages);
  const rules = files.map(([file]) => file.replace(/\.md$/, '')).filter((name) => name !== 'README');
  return vscode.window.showQuickPick(rules, { title: 'Explain Rule' });
}

export function registerRulePages({ extensionUri }: vscode.ExtensionContext): vscode.Disposable {
  const pages = vscode.Uri.joinPath(extensionUri, 'docs', 'rules');
  return vscode.commands.registerCommand(EXPLAIN_RULE, async (named?: string) => {
    const rule = named ?? (await pickRule(pages));
    if (!rule) return;
    await vscode.commands.executeCommand('markdown.showPreviewToSide', vscode.Uri.joinPath(pages, `${rule}.md`));
  });
}
