import { expect, test } from 'vitest';
import { dialects } from '../../server/src/dialects/engines';
import { tokenize } from '../../server/src/sql/tokens';
import { outlineOf, parse } from './outline';

const textsOf = (kind: string, text: string, dialect: string) =>
  tokenize(text, dialects[dialect].syntax)
    .filter((token) => token.kind === kind)
    .map(({ start, end }) => text.slice(start, end));

test.each([
  ['duckdb', '.mode csv'],
  ['duckdb', "# it's a note"],
  ['duckdb', ".print it's; done"],
  ['mysql', 'source ../a/*.sql'],
  ['mysql', 'tee /tmp/out.log'],
  ['oracle', 'start load.sql 2024'],
  ['oracle', '@@steps/load'],
  ['oracle', "host echo it's"],
  ['oracle', 'show errors'],
  ['oracle', "rem it's; done"],
  ['hive', '! ls /tmp'],
  ['databricks', '%run ./shared'],
  ['sqlserver', '!!dir'],
  ['generic', ':setvar a 1'],
])('%s: %s is for the client, and the statements around it are read', (dialect, line) => {
  for (const text of [`select 1;\n${line}\nselect 2`, `select 1;\r\n${line}\r\nselect 2`]) {
    expect(textsOf('directive', text, dialect)).toEqual([line]);
    expect(outlineOf(text, dialect)).toBe('(select 1); (select 2)');
  }
});

test.each([
  ['oracle', "set echo on\nspool a.log\nprompt it's\n@load", ["prompt it's", '@load']],
  ['oracle', "begin null; end;\n/\nprompt it's", ["prompt it's"]],
  ['sqlserver', 'select 1\n:setvar a 1\nselect 2', [':setvar a 1']],
])('%s: a command needs no semicolon before it in %j', (dialect, text, commands) => {
  expect(textsOf('directive', text, dialect)).toEqual(commands);
});

test.each([
  ['oracle', 'declare\na int;\nhost varchar2(9);\nbegin\nnull;\nrem := 1;\nstart := \n2;\nend;'],
  ['oracle', 'declare\na int;\nremark varchar2(9);'],
  ['postgres', "source in ('a')"],
  ['postgres', 'start >= 1'],
  ['mysql', 'start transaction\n;'],
  ['postgres', 'select\nsource x,\nstart y\nfrom t'],
  ['postgres', 'select * from stdin;\nselect 1;\n'],
  ['vertica', 'copy t from local stdin;\ncommit;'],
  ['sqlserver', 'set nocount on\nexec p\n@a = 1,\n@b'],
  ['clickhouse', "insert into t from infile 'a.csv' format CSV\n;select 1"],
  ['clickhouse', 'insert into t format CSV;\nselect 1'],
  ['clickhouse', 'insert into t format Values (1)'],
  ['clickhouse', 'insert into t select format f from u format CSV\n;select 1'],
  ['postgres', 'insert into format (a) values (1)'],
  ['hive', "insert overwrite directory '/a' row format delimited select 1"],
])('%s: %j is all SQL', (dialect, text) => expect(textsOf('directive', text, dialect)).toEqual([]));

test.each([
  ['postgres', '\\copy t from stdin', "\nit's\n-- a\n\\.5\n\\.", '\nselect 1'],
  ['postgres', '\\COPY t (a) FROM STDIN csv', '\r\na;b\r\n\\.', '\r\nselect 1'],
  ['postgres', '\\copy t from stdin', '\nselect a\n\n', ''],
  ['postgres', 'copy t from stdin;', '\n/* a\t\n\\.', '\nselect 1'],
  ['postgres', 'copy t from stdin;', '\na\t\n', ''],
  ['postgres', 'copy t from stdin \\g', '\na\n\\.', '\nselect 1'],
  ['vertica', 'copy t from local stdin;', '\na\n\\.', '\nselect 1'],
  ['clickhouse', 'insert into t format TSV', "\n1\tit's\n\n2\t\n", ''],
  ['clickhouse', 'insert into t (a) settings b = 1 format CSV', ' 1;\n2', '\n\n-- next\nselect 1'],
  ['clickhouse', 'insert into t format JSONEachRow', ' {"a": 1}', ';\nselect 1'],
  ['clickhouse', '${settings}\ninsert into t format CSV', '\n1,a\n', ''],
  ['generic', "insert into t select a from input('a String') format CSV", '\n# a\n', ''],
])('%s: rows follow %s', (dialect, head, rows, rest) => {
  expect(textsOf('directive', head + rows + rest, dialect).at(-1)).toBe(rows);
  expect(parse(head + rows + rest, dialect).opaque).toEqual([]);
  expect(outlineOf(head + rows + rest, dialect).endsWith('(select 1)')).toBe(rest !== '');
});

test.each([
  ['snowflake', 'select $1 from @db.s.files/a+b/é=1/{{ ds }}/*.csv;', ['$1', '@db.s.files/a+b/é=1/{{ ds }}/*.csv']],
  ['snowflake', 'put file:///tmp/*.csv @~/a;', ['file:///tmp/*.csv', '@~/a']],
  ['sqlserver', 'select @a/2+@@rowcount', ['@a', '@@rowcount']],
])('%s: a path is one token in %s', (dialect, text, parameters) => {
  expect(textsOf('parameter', text, dialect)).toEqual(parameters);
});

test("Spark's raw string may end in a backslash", () => {
  expect(textsOf('string', "select r'\\', 'a'", 'spark')).toEqual(["r'\\'", "'a'"]);
});
