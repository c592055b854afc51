// Formatted scripts in the hands of psql and sqlglot.
import { execFileSync } from 'node:child_process';
import { expect, inject, test } from 'vitest';
import { formattedScript } from '../ide/formatting';
import { folderOf } from '../support/folder';
import { programPath } from './harness/postgres';
import { runPython } from './harness/python';

const SHOW = 'select json_agg(t order by id) from t';

function rowsLoadedBy(script: string) {
  const { path } = folderOf({ 'load.sql': script });
  const connection = `host=127.0.0.1 port=${inject('postgresPort')} user=dbt dbname=postgres`;
  const options = ['--no-psqlrc', '--quiet', '--tuples-only', '--no-align', '--set=ON_ERROR_STOP=1'];
  const args = [connection, ...options, '--file', path('load.sql'), '--command', SHOW];
  return JSON.parse(execFileSync(programPath('psql'), args, { encoding: 'utf8' })).map(({ city }) => city);
}

test.each([
  ['\\copy t (city) from stdin\nOslo\nLima\nParis\n\\.\nupdate t set city=city||id;', ['Oslo1', 'Lima2', 'Paris3']],
  [
    "copy t (city) from stdin;\n-- it's\n  a,b \n\n/* c\n\\.\ndelete from t where id=9;",
    ["-- it's", '  a,b ', '', '/* c'],
  ],
  ['\\copy t from stdin csv\n1,"a\n\nb"\n2,select 1;\n', ['a\n\nb', 'select 1;']],
  ['copy t from stdin;\n1\ta\n2\t', ['a', '']],
  ["\\set city 'a,b'  c\nselect 2 as n \\gset\ninsert into t values (:n,:'city');", ['a,bc']],
])('psql loads the same rows from %j', (body, cities) => {
  const script = `create temp table t (id serial,city text);\n${body}`;
  const formatted = formattedScript(script, 'postgres');
  expect(formatted).toContain('(id serial, city text)');
  expect(rowsLoadedBy(script)).toEqual(cities);
  expect(rowsLoadedBy(formatted)).toEqual(cities);
});

test("the survey's reader tells a change of layout from a change of meaning", () => {
  const pairs = [
    ['postgres', 'select a,b', 'select\n  a,\n  b', 'same tree'],
    ['postgres', 'select a,b c d', 'select a, b c d', 'same tokens'],
    ['postgres', "select 'a,b'", "select 'a, b'", 'differs'],
    ['postgres', 'select a -- b\n, c', 'select a -- b , c', 'differs'],
    ['postgres', 'select a<=b', 'select a< =b', 'differs'],
    ['snowflake', 'select * from @s/a+b', 'select * from @s/a + b', 'differs'],
  ];
  const input = pairs.map(([dialect, before, after]) => ({ dialect, before, after }));
  expect(runPython('scripts/survey/format.py', input)).toEqual(pairs.map((pair) => pair[3]));
});
