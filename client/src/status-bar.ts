import * as vscode from 'vscode';
import type { Status, StatusFact } from '../../server/src/lsp/protocol';
import { activeSource, onDidChangeActiveSource } from './active-source';
import { plainLabel } from './plain-label';
import type { Server } from './server';
import { locateProfiles, overrideVars, selectBaseline, selectDialect, selectTarget, settingOf } from './settings';
import { askForSource, registerSourceCommand } from './source-command';

type Change = (status: Status, server: Server) => Promise<void>;

const changeVars: Change = (_, server) => overrideVars(server);

const FACTS: Record<StatusFact['kind'], { title: string; icon: string; change?: Change }> = {
  project: { title: 'Project', icon: 'folder' },
  target: { title: 'Target', icon: 'target', change: selectTarget },
  dialect: { title: 'Dialect', icon: 'database', change: selectDialect },
  baseline: { title: 'Baseline', icon: 'git-commit', change: selectBaseline },
  packages: { title: 'Packages', icon: 'package' },
  vars: { title: 'Vars', icon: 'symbol-variable', change: changeVars },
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

async function explain(status: Status, server: Server): Promise<void> {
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
      { label: '$(symbol-variable) Override vars…', description: plainLabel(settingOf('vars')), change: changeVars },
    ],
    { title: 'Refresh Lens', placeHolder: 'Select what to change' },
  );
  await picked?.change?.(status, server);
}

export function registerStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Refresh Lens';
  item.command = 'refreshLens.showStatus';

  const ask = server.follow('refreshLens/status', (status, { uri }) =>
    status && uri === activeSource() ? draw(item, status) : item.hide(),
  );
  const update = (): void => {
    const uri = activeSource();
    if (uri) ask({ uri });
    else item.hide();
  };

  const withStatus = (command: string, run: Change): vscode.Disposable =>
    registerSourceCommand(command, async (uri) => {
      const status = await server.request('refreshLens/status', { uri });
      if (status) await run(status, server);
      else askForSource();
    });

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    onDidChangeActiveSource(update),
    withStatus('refreshLens.showStatus', explain),
    withStatus('refreshLens.selectTarget', selectTarget),
    withStatus('refreshLens.selectDialect', selectDialect),
    vscode.commands.registerCommand('refreshLens.selectBaseline', selectBaseline),
    vscode.commands.registerCommand('refreshLens.overrideVars', () => overrideVars(server)),
  );
}
