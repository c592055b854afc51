import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const QUIET_EDITOR = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.quickOpen.closeOnFocusLost': false,
  // A tooltip under the resting pointer would take clicks that are meant for what it covers.
  'workbench.hover.delay': 3_600_000,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'chat.disableAIFeatures': true,
  'remote.autoForwardPorts': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'files.refactoring.autoSave': false,
  'editor.minimap.enabled': false,
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A committed copy of a project, with further files if given, and an editor profile that has never been used. */
export function createSandbox({ project = 'examples', files = {}, settings = {} } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'refresh-lens-')));
  const [folder, userData] = [join(home, 'bookshop'), join(home, 'profile')];
  cpSync(project, folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) write(join(folder, name), text);
  write(join(userData, 'User/settings.json'), JSON.stringify({ ...QUIET_EDITOR, ...settings }));

  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  const git = (...args) => execFileSync('git', [...author, ...args], { cwd: folder });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--message=Start');
  return { home, folder, userData, remove: () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }) };
}
