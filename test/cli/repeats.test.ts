import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';

const loadOf = (table) => `create table if not exists ${table} (id int primary key, ts timestamp);
insert into ${table} select id, ts from s where ts >= (select max(ts) from ${table}) on conflict do nothing;`;

const scripts = (count, text = loadOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`t${index}.sql`, text(`t${index}`)]));

const check = (folder, ...args) => runCli(folder.root, 'check', '--dialect', 'postgres', ...args).stdout;

const diagnostics = (folder, ...args) => JSON.parse(check(folder, '--format', 'json', ...args)).diagnostics;

test('a note in more than five places is shown once, and its places on request', () => {
  const folder = folderOf(scripts(7));
  const [note, ...others] = diagnostics(folder);
  expect(others).toEqual([]);
  expect(note).toMatchObject({ rule: 'null-watermark', severity: 'info', file: 't0.sql', line: 2 });
  expect(note.repeats.map(({ file, line }) => `${file}:${line}`)).toEqual([1, 2, 3, 4, 5, 6].map((n) => `t${n}.sql:2`));
  expect(check(folder)).toMatch(/stands for 6 more places[^]*--all-notes lists them[^]*\n1 info/);
  expect(diagnostics(folder, '--all-notes')).toHaveLength(7);
});

test('a silenced place is not counted, and cannot silence the others', () => {
  const silenced = `-- refresh-lens-ignore-file null-watermark\n${loadOf('t0')}`;
  expect(diagnostics(folderOf({ ...scripts(7), 't0.sql': silenced }))).toMatchObject([{ file: 't1.sql' }]);
  expect(diagnostics(folderOf({ ...scripts(6), 't0.sql': silenced }))).toHaveLength(5);
});

test('a rule that is raised to a warning is not folded', () => {
  expect(diagnostics(folderOf({ ...scripts(7), 'refresh-lens.yml': 'rules: {null-watermark: warning}' }))).toHaveLength(
    7,
  );
});

test('--fix reaches every place', () => {
  const folder = folderOf(scripts(7));
  check(folder, '--fix');
  expect(readFileSync(folder.path('t6.sql'), 'utf8')).toContain('coalesce(max(ts)');
});
