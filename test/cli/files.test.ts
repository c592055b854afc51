// Files that must not be shown or written, and the others beside them.
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DiskWorkspace } from '../../server/src/host/disk-workspace';
import { applyChanges } from '../../server/src/host/write';
import { editorOn } from '../lsp/editing';
import { runCli, runCliWith } from '../support/cli';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';

const SECRET = 'hunter2';
const PROFILE = `shop: {target: dev, outputs: {dev: {type: postgres, dbname: dw, schema: main, password: ${SECRET}}}}\n`;
const PROJECT = { 'dbt_project.yml': 'name: shop\nprofile: shop\n', 'profiles.yml': profileFor('postgres') };
const UNTIDY = 'select a,b\n';
const TIDY = 'select\n  a,\n  b\n';
/** Both `format` and `check --fix` change this script. */
const FIXABLE = `-- dialect: clickhouse\n-- café\n${'insert into t values (1);\n'.repeat(30)}`;
const windows1252 = (text: string) => Buffer.from(text, 'latin1');

describe.skipIf(process.platform === 'win32')('a link', () => {
  test.each([
    ['app/models/a.sql', '.dbt/profiles.yml'],
    ['app/models/a.sql', 'private/a.sql'],
    ['app/models/a.sql', 'app/profiles.yml'],
    ['app/models/a.sql', 'app/.env'],
    ['app/models/a.yml', 'private/a.yml'],
    ['app/load.sql', 'private/a.sql'],
    ['app/refresh-lens.yml', '.dbt/profiles.yml'],
  ])('from %s to %s is named, and neither shown nor written', (link, target) => {
    const text = target.endsWith('profiles.yml') ? PROFILE : `select '${SECRET}',b: [{{ ref('x') }}`;
    const { root, path } = folderOf({
      'app/dbt_project.yml': PROJECT['dbt_project.yml'],
      'app/models/b.sql': UNTIDY,
      [target]: text,
    });
    symlinkSync(path(target), path(link));
    const commands = ['compile', 'plan', 'check --fix', `check ${link.slice('app/'.length)}`, 'format'];
    const printed = JSON.stringify(commands.map((each) => runCliWith({ HOME: root }, path('app'), ...each.split(' '))));
    expect(printed).toContain('This file is not read: it is a link');
    expect(printed).not.toContain(SECRET);
    expect(readFileSync(path(target), 'utf8')).toBe(text);
    expect(readFileSync(path('app/models/b.sql'), 'utf8')).toBe(TIDY);
  });

  test('is read if it stays in the workspace, or leads to a declared path or package, or to shared settings', () => {
    const { root, path } = folderOf({
      'dotfiles/dbt.yml': PROFILE,
      'dotfiles/packages.yml': 'packages: [{local: ../near}]',
      '.dbt/.keep': '',
      'app/dbt_project.yml': `${PROJECT['dbt_project.yml']}model-paths: [models, ../more]`,
      'app/models/a.sql': "select '{{ target.schema }}' as a",
      'more/b.sql': 'select 2',
      'near/dbt_project.yml': 'name: near',
      'near/models/c.sql': 'select 3',
    });
    symlinkSync(path('dotfiles/dbt.yml'), path('.dbt/profiles.yml'));
    symlinkSync(path('dotfiles/packages.yml'), path('app/packages.yml'));
    const targets = ['app/models/a.sql', 'more/b.sql', 'near/models/c.sql'];
    targets.forEach((target, index) => symlinkSync(path(target), path(`app/models/link_${index}.sql`)));
    const run = (...args) => runCliWith({ HOME: root }, path('app'), ...args, '--format=json').stdout;
    const { models } = JSON.parse(run('compile', 'link_0', 'link_1', 'link_2'));
    expect(models.map(({ sql }) => sql)).toEqual(["select 'main' as a", 'select 2', 'select 3']);
    const { files } = JSON.parse(run('format'));
    expect(files.map(({ status }) => status)).toEqual(['changed', 'changed', 'skipped', 'skipped']);
    expect(readFileSync(path('more/b.sql'), 'utf8')).toBe('select 2');
  });

  test('to a folder outside is not written through', async () => {
    const { path } = folderOf({ 'app/dbt_project.yml': 'name: shop', 'outside/a.sql': UNTIDY });
    symlinkSync(path('outside'), path('app/models'));
    expect(runCli(path('app'), 'format').stderr).toContain('behind a link that leaves the workspace');
    expect(readFileSync(path('outside/a.sql'), 'utf8')).toBe(UNTIDY);
    const host = new DiskWorkspace({ roots: [path('app')], trusted: false });
    const creation = { kind: 'create', path: path('app/models/new/b.sql'), text: '' } as const;
    await expect(applyChanges(host.workspace, [creation])).rejects.toThrow('leaves the workspace');
  });

  test.each(['a link', 'a declared path'])('to a folder, as %s, quotes no broken settings there', (way) => {
    const isLink = way === 'a link';
    const { path } = folderOf({
      'app/dbt_project.yml': `name: shop\n${isLink ? '' : 'model-paths: [../outside]'}`,
      'outside/profiles.yml': `models:\n  outputs:\n    dev:\n      password: "${SECRET}\n`,
      'outside/hosts.yml': `example.com:\n  token: *${SECRET}\n`,
      'outside/schema.yml': 'version: 2\r\nmodels:\r\n  - name: [a\r\n',
      'outside/a.sql': 'select 1',
    });
    if (isLink) symlinkSync(path('outside'), path('app/models'));
    const printed = ['check', 'compile'].map((command) => runCli(path('app'), command));
    expect(JSON.stringify(printed)).not.toContain(SECRET);
    expect(printed[0].stdout).toMatch(/hosts\.yml:1:1 info unreadable-file/);
    expect(printed[0].stdout).toMatch(/schema\.yml:3:\d+ error yaml-error/);
    expect(printed[1].stdout).toContain('select 1');
  });

  test('to a folder above the project is not searched', () => {
    const { root, path } = folderOf({ 'app/dbt_project.yml': 'name: shop', 'private/a.sql': `select '${SECRET}'` });
    symlinkSync(root, path('app/models'));
    expect(runCli(path('app'), 'compile').stderr).toContain('Nothing that is selected has SQL.');
  });

  test('gives the editor no text to show or format', async () => {
    const outside = folderOf({ 'a.sql': `select '${SECRET}',b` });
    const folder = folderOf(PROJECT);
    mkdirSync(folder.path('models'));
    symlinkSync(outside.path('a.sql'), folder.path('models/a.sql'));
    const editor = await editorOn(folder);
    editor.open('models/a.sql');
    const uri = editor.uriOf('models/a.sql');
    expect(JSON.stringify(await editor.request('refreshLens/preview', { uri, kind: 'sql' }))).not.toContain(SECRET);
    expect(await editor.request('textDocument/formatting', { textDocument: { uri }, options: {} })).toBeNull();
  });
});

test.skipIf(process.platform === 'win32').each(['format', 'check --fix'])(
  '%s names each file that it cannot write, and goes on',
  (command) => {
    const long = `a_${'n'.repeat(248)}.sql`;
    const untouched = {
      'a_locked.sql': FIXABLE,
      'b/c.sql': FIXABLE,
      'b_latin.sql': windows1252(FIXABLE),
      [long]: FIXABLE,
    };
    const { root, path } = folderOf({ ...untouched, 'z.sql': FIXABLE });
    chmodSync(path('a_locked.sql'), 0o444);
    chmodSync(path('b'), 0o555);
    const { status, stderr } = runCli(root, ...command.split(' '));
    chmodSync(path('b'), 0o755);
    expect(status).not.toBe(2);
    expect(stderr).toContain('a_locked.sql is left as it is. It is read-only.');
    expect(stderr).toContain('b/c.sql is left as it is. Its folder is read-only.');
    expect(stderr).toContain('b_latin.sql is left as it is. It is neither UTF-8 nor UTF-16');
    // The name of the temporary file beside it is too long.
    expect(stderr).toContain(`${long} is left as it is. It cannot be written (ENAMETOOLONG).`);
    for (const [name, text] of Object.entries(untouched)) expect(readFileSync(path(name))).toEqual(Buffer.from(text));
    expect(readFileSync(path('z.sql'), 'utf8')).not.toBe(FIXABLE);
  },
);

test('a change to several files is not begun if one of them is read-only', async () => {
  const { root, path } = folderOf({ 'a.sql': 'a', 'b.sql': 'b' });
  chmodSync(path('b.sql'), 0o444);
  const host = new DiskWorkspace({ roots: [root], trusted: false });
  await host.load();
  const edits = [{ start: 0, end: 1, text: 'c' }];
  const changes = ['a.sql', 'b.sql'].map((name) => ({ kind: 'edit', path: path(name), edits }) as const);
  await expect(applyChanges(host.workspace, changes)).rejects.toThrow('read-only');
  expect(readFileSync(path('a.sql'), 'utf8')).toBe('a');
});

test("a half-typed vars.yml does not give a var's default without a word", () => {
  const { root } = folderOf({ ...PROJECT, 'models/a.sql': "{{ var('days', 30) }}", 'vars.yml': 'vars:\n  days: [3\n' });
  const { status, stderr } = runCli(root, 'compile');
  expect(status).toBe(1);
  expect(stderr).toMatch(/^vars\.yml:2:.*not valid YAML/);
});

describe('a Windows-1252 file', () => {
  const MODEL = "select a,\n'café' as b from {{ ref('order') }} join {{ ref('orders') }}";
  const FILES = { ...PROJECT, 'models/a.sql': windows1252(MODEL), 'models/orders.sql': "select '\uFFFD' as a" };

  test('is still checked, and its first lost character is shown', () => {
    const { diagnostics } = JSON.parse(runCli(folderOf(FILES).root, 'check', '--format=json').stdout);
    expect(diagnostics).toMatchObject([
      { rule: 'unreadable-file', file: 'models/a.sql', line: 2, column: 5 },
      { rule: 'unknown-ref' },
    ]);
  });

  test.each([
    ['models/a.sql', "select 'é'"],
    ['macros/a.sql', '{% macro a() %}é{% endmacro %}'],
    ['vars.yml', 'vars: {a: é}'],
    ['dbt_project.yml', `${PROJECT['dbt_project.yml']}vars: {a: é}`],
  ])('%s is not compiled without a word', (name, text) => {
    const { root } = folderOf({ ...PROJECT, 'models/b.sql': 'select 1', [name]: windows1252(text) });
    const { status, stderr } = runCli(root, 'compile');
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`^${name}:.*neither UTF-8 nor UTF-16`));
  });

  test('gets no edit in the editor, until it is opened in its own encoding', async () => {
    const editor = await editorOn(folderOf(FILES));
    const textDocument = { uri: editor.uriOf('models/a.sql') };
    const range = { start: { line: 1, character: 0 }, end: { line: 1, character: 99 } };
    const position = { line: 1, character: MODEL.split('\n')[1].indexOf('orders') };
    const edits = async () => [
      await editor.request('textDocument/formatting', { textDocument, options: { tabSize: 2, insertSpaces: true } }),
      await editor.request('textDocument/codeAction', { textDocument, range, context: { diagnostics: [] } }),
      await editor.request('textDocument/rename', { textDocument, position, newName: 'sales' }).catch(String),
    ];
    editor.open('models/a.sql');
    expect(await edits()).toEqual([null, [], expect.stringContaining('neither UTF-8 nor UTF-16')]);
    editor.close('models/a.sql');
    editor.open('models/a.sql', MODEL);
    for (const answer of await edits()) expect(JSON.stringify(answer)).toContain('newText');
  });
});

describe("a profile's target", () => {
  const compiledWith = (fields: string) => {
    const profile = `shop: {target: dev, outputs: {dev: {type: duckdb, ${fields}}}}`;
    const model = 'select {{ target.host }} {{ target.server }} {{ target.path }} {{ target.user }} from {{ this }}';
    return runCli(folderOf({ ...PROJECT, 'profiles.yml': profile, 'models/a.sql': model }).root, 'compile').stdout;
  };

  test.each([
    `host: "me:${SECRET}@db:5432"`,
    `host: "${SECRET}@db"`,
    `host: "me/${SECRET}@db"`,
    `server: "db;uid=me;pw=${SECRET}"`,
    `user: "me:${SECRET}@db"`,
    `path: "postgres://me:${SECRET}@db"`,
    `path: "postgres:host=db password=${SECRET}"`,
  ])('does not give away %s', (fields) => {
    expect(compiledWith(fields)).toMatch(/^select /);
    expect(compiledWith(fields)).not.toContain(SECRET);
  });

  test('gives a plain host, address and path', () => {
    const sql = compiledWith(String.raw`host: "db:5432", user: me@example.com, path: 'C:\me@home\dw.duckdb'`);
    expect(sql).toMatch(/db:5432 .*C:.me@home.dw\.duckdb me@example\.com from "dw"/);
  });
});
