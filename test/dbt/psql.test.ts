// Swaps that fail, run by the real psql, which goes on after an error.
import { spawnSync } from 'node:child_process';
import { expect, inject, test } from 'vitest';
import { fixed } from '../scripts/findings';
import { accept, snippetsFor } from '../snippets/typing';

const TABLE = 'create table swapped.prices (id int primary key, updated_at timestamp not null default now());';
const RELOAD = 'truncate swapped.prices;\ninsert into swapped.prices select * from swapped.missing;';

function psql(input: string) {
  const connection = ['-h', '127.0.0.1', '-p', String(inject('postgresPort')), '-U', 'dbt', '-d', 'postgres'];
  return spawnSync('psql', ['--no-psqlrc', '--quiet', '-At', ...connection], { input, encoding: 'utf8' });
}

function rowCountAfter(script: string) {
  psql(`drop schema if exists swapped cascade; create schema swapped; ${TABLE} insert into swapped.prices values (1);`);
  expect(psql(script).stderr).toContain('does not exist');
  return psql('select count(*) from swapped.prices').stdout.trim();
}

test('a reload that fails loses the rows, and after the swap fix it does not', () => {
  const swapping = fixed('empty-window', 'postgres', { 'a.sql': RELOAD, 'ddl.sql': TABLE }, /swap/);
  expect([rowCountAfter(RELOAD), rowCountAfter(swapping)]).toEqual(['0', '1']);
});

test.each(['swap', 'keep-by-rename', 'keep-by-reload'])(
  'the snippet %s keeps the rows when its query fails',
  (name) => {
    const typed = { analytics: 'swapped', target_table: 'prices', updated_at: 'misspelt' };
    expect(rowCountAfter(accept(snippetsFor('postgres').get(name)!, typed))).toBe('1');
  },
);
