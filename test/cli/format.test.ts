import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';

const FILES = {
  '.sql-formatter.json': '{"keywordCase": "upper"}',
  'load.sql': '\ufeffselect a,b\r\n',
  'broken.sql.j2': 'select {{ a b }}',
};

test('--check lists what would change, and writes nothing', () => {
  const { root } = folderOf(FILES);
  expect(runCli(root, 'format', '--check')).toMatchObject({ status: 1, stdout: 'load.sql\n' });
  expect(readFileSync(`${root}/load.sql`, 'utf8')).toBe(FILES['load.sql']);
});

test('a file is rewritten as it was saved, and a broken one is named and left', () => {
  const { root } = folderOf(FILES);
  const { status, stderr } = runCli(root, 'format');
  expect(status).toBe(0);
  expect(stderr).toContain('broken.sql.j2 is left as it is. Its Jinja has an error.');
  expect(readFileSync(`${root}/load.sql`, 'utf8')).toBe('\ufeffSELECT\r\n  a,\r\n  b\r\n');
  expect(readFileSync(`${root}/broken.sql.j2`, 'utf8')).toBe(FILES['broken.sql.j2']);
  expect(runCli(root, 'format', '--check').status).toBe(0);
});
