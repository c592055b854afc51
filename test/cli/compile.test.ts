import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { CLI, runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';

const SHOP = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': `${profileFor('postgres')}    prod: {type: postgres, dbname: dw, schema: live, password: hunter2}\n`,
  'models/a_report.sql': "select * from {{ ref('orders') }}",
  'models/orders.sql':
    "{{ config(materialized='incremental') }}select {{ var('n', 1) }}{% if is_incremental() %} from {{ this }}{% endif %}",
};

describe('compile', () => {
  it('prints every model in run order', () => {
    expect(runCli(folderOf(SHOP).root, 'compile')).toEqual({
      status: 0,
      stdout: '-- model.shop.orders\nselect 1\n\n-- model.shop.a_report\nselect * from "dw"."main"."orders"\n\n',
      stderr: '',
    });
  });

  it('takes a run, a target and vars, from a folder inside the project', () => {
    const { stdout } = runCli(
      folderOf(SHOP).path('models'),
      'compile',
      'orders.sql',
      '--run',
      'incremental',
      '-t',
      'prod',
      '--vars',
      'n: 2',
    );
    expect(stdout).toBe('select 2 from "dw"."live"."orders"\n');
  });

  it('compiles a Jinja script', () => {
    const { root } = folderOf({ 'load.sql.j2': '{% for n in [1, 2] %}select {{ n }};{% endfor %}' });
    expect(runCli(root, 'compile', 'load.sql.j2').stdout).toBe('select 1;select 2;\n');
  });

  it('gives status 1 for a broken model, and still prints the others', () => {
    const { status, stdout, stderr } = runCli(
      folderOf({ ...SHOP, 'models/bad.sql': 'select\n{% if %}' }).root,
      'compile',
    );
    expect([status, stdout, stderr]).toEqual([
      1,
      expect.stringContaining('select 1'),
      expect.stringMatching(/^models\/bad.sql:2:\d+: error: /),
    ]);
  });

  it('says when a properties file that may hold config cannot be read', () => {
    const { status, stderr } = runCli(
      folderOf({ ...SHOP, 'models/p.yml': 'models:\n\t- name: orders' }).root,
      'compile',
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^models\/p.yml:2:\d+: error: This is not valid YAML/)]);
  });

  it('prints no password and no terminal escape, and JSON keeps the text', () => {
    const { root } = folderOf({ ...SHOP, 'models/sly.sql': '-- \x1b[2J\x9b\n{{ target }} {{ target.password }}' });
    const { stdout, stderr } = runCli(root, 'compile', 'sly', '--target', 'prod');
    expect(stdout).toContain('-- \\u001b[2J\\u009b\n');
    expect(stdout + stderr).not.toContain('hunter2');
    expect(JSON.parse(runCli(root, 'compile', 'sly', '--format', 'json').stdout).models[0].sql).toContain(
      '\x1b[2J\x9b',
    );
  });

  it.skipIf(process.platform === 'win32')('stops quietly when its reader leaves', () => {
    const { root } = folderOf({ ...SHOP, 'models/long.sql': '-- line\n'.repeat(50_000) });
    const script = 'set -o pipefail; "$0" "$1" compile long | head -n 1';
    const { status, stdout, stderr } = spawnSync('bash', ['-c', script, process.execPath, CLI], {
      cwd: root,
      encoding: 'utf8',
    });
    expect([status, stdout, stderr]).toEqual([0, '-- line\n', '']);
  });
});

it.each([
  ['compile ordrs', 'Did you mean orders?'],
  ['compile --select tags:daily', 'Did you mean tag?'],
  ['compile --target prd', 'Did you mean prod?'],
  ['compile --dialect postgress', 'Did you mean postgres?'],
  ['compile --vars {n:2}', 'Put a space after each colon.'],
  ['compile --profiles-dir models', 'models/profiles.yml does not exist.'],
  ['compile --format xml', 'text, json'],
  ['check --base nowhere', 'Cannot compare with nowhere.'],
  ['lineage orders --column x --project-dir nowhere', 'nowhere does not exist.'],
])('%s cannot run', (command, message) => {
  const result = runCli(folderOf(SHOP).root, ...command.split(' '));
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
