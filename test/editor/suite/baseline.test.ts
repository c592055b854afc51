import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as vscode from 'vscode';
import { eventually, LOAD_SCRIPT, open, replace, rulesIn, STG_CUSTOMERS, uriOf } from './driving';

const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];

const git = (...args) => execFileSync('git', [...AUTHOR, ...args], { cwd: uriOf('.').fsPath, encoding: 'utf8' });

const shows = (path, rules) => eventually(() => assert.deepEqual(rulesIn(uriOf(path)), rules));

describe('the baseline', () => {
  it('follows one commit after another, and a reset', async () => {
    const start = git('rev-parse', 'HEAD').trim();
    const editor = await open(STG_CUSTOMERS);
    const original = editor.document.getText();
    try {
      for (const column of ['email', 'id', 'phone']) {
        await replace(editor, "'city'", `'city', '${column}'`);
        await editor.document.save();
        await shows(STG_CUSTOMERS, ['hashdiff-changed']);
        git('commit', '--all', '--message=Change');
        await eventually(() => assert.ok(!rulesIn(uriOf(STG_CUSTOMERS)).includes('hashdiff-changed')));
      }
      git('reset', '--quiet', start);
      await shows(STG_CUSTOMERS, ['hashdiff-changed']);
    } finally {
      git('reset', '--quiet', start);
      await replace(editor, editor.document.getText(), original);
      await editor.document.save();
    }
    await shows(STG_CUSTOMERS, []);
  });
});

describe('refresh-lens.yaml', () => {
  it('takes effect when it is saved, and ends when it is deleted', async () => {
    await open(LOAD_SCRIPT);
    await shows(LOAD_SCRIPT, ['single-row-insert']);
    const config = uriOf('refresh-lens.yaml');
    await vscode.workspace.fs.writeFile(config, Buffer.from('rules: {single-row-insert: off}'));
    await shows(LOAD_SCRIPT, []).finally(() => vscode.workspace.fs.delete(config));
    await shows(LOAD_SCRIPT, ['single-row-insert']);
  });
});
