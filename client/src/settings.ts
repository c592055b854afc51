import * as vscode from 'vscode';
import type { Status } from '../../server/src/lsp/protocol';
import { plainLabel } from './plain-label';
import type { Server } from './server';

type Setting = 'target' | 'vars' | 'dialect' | 'base' | 'profilesDir';

const configuration = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('refreshLens');

export const settingOf = (setting: Setting): string => configuration().get(setting, '');

/** An empty value removes the setting. A window with no folder has only the user's settings to write to. */
const save = (setting: Setting, value: string): Thenable<void> =>
  configuration().update(setting, value || undefined, !vscode.workspace.workspaceFolders);

async function pick(setting: Setting, title: string, choices: { label: string; value: string }[]): Promise<void> {
  const current = settingOf(setting);
  const items = choices.map((choice) => ({ ...choice, description: choice.value === current ? 'current' : '' }));
  const picked = await vscode.window.showQuickPick(items, { title });
  if (picked) await save(setting, picked.value);
}

async function ask(setting: Setting, options: vscode.InputBoxOptions): Promise<void> {
  const typed = await vscode.window.showInputBox({ ...options, value: settingOf(setting) });
  if (typed !== undefined) await save(setting, typed.trim());
}

export const selectTarget = ({ targets }: Status): Promise<void> =>
  targets.length === 0
    ? ask('target', { title: 'Select Target', prompt: 'No profile lists targets. Templates see this as target.name.' })
    : pick('target', 'Select Target', [
        { label: 'The profile’s default', value: '' },
        ...targets.map((value) => ({ label: plainLabel(value), value })),
      ]);

export async function selectDialect({ dialects, facts }: Status): Promise<void> {
  if (dialects.length === 0) {
    const why = facts.find(({ kind }) => kind === 'dialect')?.explanation ?? '';
    void vscode.window.showInformationMessage(`${why} Change it there.`);
    return;
  }
  await pick('dialect', 'Select Dialect', [
    { label: 'Detect from each file', value: '' },
    ...dialects.map(({ name, title }) => ({ label: title, value: name })),
  ]);
}

export const overrideVars = (server: Server): Promise<void> =>
  ask('vars', {
    title: 'Override Vars',
    prompt: 'A YAML mapping, as dbt’s --vars takes it. Leave it empty for the project’s own values.',
    placeHolder: '{start_date: 2024-01-01, region: emea}',
    validateInput: (text) => server.request('refreshLens/varsFault', { text }),
  });

export const selectBaseline = (): Promise<void> =>
  ask('base', {
    title: 'Select Baseline',
    prompt: 'The git ref that your tables were loaded from. Leave it empty for the default branch.',
    placeHolder: 'origin/production',
  });

export const locateProfiles = (): Promise<void> =>
  ask('profilesDir', {
    title: 'Locate profiles.yml',
    prompt: 'Its folder, absolute or from the first workspace folder. Leave it empty to look where dbt does.',
  });
