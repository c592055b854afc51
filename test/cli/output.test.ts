import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';

const PLANTED = '\\n::error::planted\\n  ::stop-commands::planted\\n##[error]planted ##vso[task.complete]';

const FILES = {
  'dbt_project.yml': 'name: shop\nprofile: shop',
  'profiles.yml': profileFor('postgres'),
  'models/a.sql': `{{ config(alias='${PLANTED}', pre_hook='${PLANTED}') }}select '{{ '${PLANTED}' }}' as a`,
  'models/b.sql': `select * from {{ ref('${PLANTED}') }}`,
  ...(process.platform !== 'win32' && { 'models/c\n::error::planted\n.sql': "select * from {{ ref('x') }}" }),
};

test
  .skipIf(process.platform === 'win32')
  .each([
    'check',
    'check --format=json',
    'check --format=sarif',
    'compile',
    'plan',
    'lineage',
    'lineage --format=mermaid',
    'format --check',
  ])('in the output of %s, no project text is a command for a CI runner', (command) => {
  const { stdout, stderr } = runCli(folderOf(FILES).root, ...command.split(' '));
  expect(stdout + stderr).toContain('planted');
  expect(`${stdout}\n${stderr}`).not.toMatch(/^\s*::|##(vso)?\[/m);
});

test('each command in the report for GitHub is one annotation of ours', () => {
  const lines = runCli(folderOf(FILES).root, 'check', '--format=github', '--no-baseline').stdout.split('\n');
  const commands = lines.filter((line) => /^\s*::|##(vso)?\[/.test(line));
  expect(commands).not.toEqual([]);
  for (const line of commands) expect(line).toMatch(/^::(error|warning|notice) file=(?!.*##\[)/);
});

test('JSON gives the original text, and a cast may start a line of SQL', () => {
  const sql = "select '##[a]'\n  ::text as a, 1::int";
  const { root } = folderOf({ 'a.sql': sql });
  expect(JSON.parse(runCli(root, 'compile', 'a.sql', '--format=json').stdout).models[0].sql).toBe(sql);
  expect(runCli(root, 'compile', 'a.sql').stdout).toContain('\n  ::text as a, 1::int');
});
