import * as vscode from 'vscode';
import type { Status, StatusFact } from '../../server/src/lsp/protocol';
import { plainLabel } from './plain-label';
import { sourceUri } from './preview/address';
import type { Server } from './server';
import { locateProfiles, overrideVars, selectBaseline, selectDialect, selectTarget, settingOf } from './settings';
import { askForSource, registerSourceCommand } from './source-command';

const FACTS: Record<StatusFact['kind'], { title: string; icon: string; change?: (status: Status) => Promise<void> }> = {
  project: { title: 'Project', icon: 'folder' },
  target: { title: 'Target', icon: 'target', change: selectTarget },
  dialect: { title: 'Dialect', icon: 'database', change: selectDialect },
  baseline: { title: 'Baseline', icon: 'git-commit', change: selectBaseline },
  packages: { title: 'Packages', icon: 'package' },
};

const LOCATE_PROFILES = { label: '$(search) Locate profiles.yml…', change: locateProfiles };

function draw(item: vscode.StatusBarItem, { facts }: Status): void {
  const values = facts.filter(({ kind }) => kind !== 'packages').map(({ value }) => plainLabel(value));
  item.text = `$(${facts.some(({ missing }) => missing) ? 'info' : 'database'}) ${values.join(' · ')}`;
  item.tooltip = facts
    .map(({ kind, value, explanation }) => `${FACTS[kind].title}: ${value}. ${explanation}`)
    .join('\n');
  item.show();
}

async function explain(status: Status): Promise<void> {
  const items = status.facts.map(({ kind, value, explanation, missing }) => ({
    label: `$(${missing ? 'info' : FACTS[kind].icon}) ${FACTS[kind].title}`,
    description: plainLabel(value),
    detail: plainLabel(explanation),
    change: FACTS[kind].change,
  }));
  const picked = await vscode.window.showQuickPick(
    [
      ...items,
      ...(status.facts.some(({ kind, missing }) => kind === 'target' && missing) ? [LOCATE_PROFILES] : []),
      { label: '$(symbol-variable) Override vars…', description: plainLabel(settingOf('vars')), change: overrideVars },
    ],
    { title: 'Refresh Lens', placeHolder: 'Select what to change' },
  );
  await picked?.change?.(status);
}

export function registerStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Refresh Lens';
  item.command = 'refreshLens.showStatus';

  const ask = server.follow('refreshLens/status', (status, { uri }) =>
    status && uri === sourceUri() ? draw(item, status) : item.hide(),
  );
  const update = (): void => {
    const uri = sourceUri();
    if (uri) ask({ uri });
    else item.hide();
  };

  const withStatus = (command: string, run: (status: Status) => Promise<void>): vscode.Disposable =>
    registerSourceCommand(command, async (uri) => {
      const status = await server.request('refreshLens/status', { uri });
      if (status) await run(status);
      else askForSource();
    });

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    withStatus('refreshLens.showStatus', explain),
    withStatus('refreshLens.selectTarget', selectTarget),
    withStatus('refreshLens.selectDialect', selectDialect),
    vscode.commands.registerCommand('refreshLens.selectBaseline', selectBaseline),
    vscode.commands.registerCommand('refreshLens.overrideVars', overrideVars),
  );
}
