// What formatting must not touch. test/engines/format.test.ts and test/dbt/format.test.ts run its output.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatFile } from '../../server/src/format/document';
import { checkFile } from '../../server/src/lint/findings';
import { pathOf, workspaceOf } from '../support/workspace';
import { formatted, formattedScript, lines, withConfig } from './formatting';

const LAID_OUT = 'select\n  a,\n  b;';
const crlf = (text: string) => text.replaceAll('\n', '\r\n');

describe('between two statements that are laid out', () => {
  test.each([
    ['postgres', '\\copy t from stdin\nOslo\n  Lima,\t\n\n-- Paris\n\\.'],
    ['postgres', "COPY t (a,b) FROM stdin;\n/* 1\tit's\nselect a,b;\t\n\\."],
    ['postgres', '\\set a 1,2  \n\\if :a\n  \\echo a,b\n\\endif'],
    [undefined, '\\copy t from stdin csv\na,b\nc,d\n\\.'],
    ['duckdb', ".mode csv\n.output out.csv\n# it's a note\n.read a,b.sql"],
    ['mysql', 'use shop\nsource a+b.sql\nsource c.sql;\nsystem ls  a,b;'],
    ['oracle', 'set echo on\nspool a,b.log\nstart a.sql 1,2\nstart b.sql;\n@c\n@@d.sql\nexec p(1,2)\nhost ls  a,b'],
    ['oracle', "col a format a9 -\n  heading 'A'\nshow errors\ndesc t;"],
    ['sqlserver', ':setvar a 1,2\n!!dir a,b\nexec p @a=1,\n  @b=2\nGO 2'],
    ['hive', 'set a=b,c;\nadd jar /a+b.jar;\n!ls a,b;\ndfs -rm  /a,b;'],
    ['snowflake', '!set a=b\nput file:///tmp/a+b/*.csv @s/a=1 overwrite=true;\ncopy into t from @s/a+b,c;'],
    ['databricks', '%run ./a,b\n-- MAGIC %md  \n-- MAGIC a,b'],
    ['postgres', 'select a,b frum t wher a=1;'],
    ['postgres', 'select a,b from t where;'],
    ['clickhouse', 'with a as (select 1) insert into t format TSV\n1\ta\n2\tb;'],
    ['postgres', 'create or replace thing  a(b,c);'],
    ['sqlserver', 'begin\n  select a,b from t\n  what is,this\nend;'],
  ])('%s: %j stays byte for byte', (dialect, kept) => {
    const text = `select a,b;\n${kept}\nselect a,b;`;
    const expected = `${LAID_OUT}\n${kept}\n${LAID_OUT}\n`;
    expect(formattedScript(text, dialect)).toBe(expected);
    expect(formattedScript(crlf(text), dialect)).toBe(crlf(expected));
  });
});

test.each([
  ['postgres', '\\copy t from stdin', '\n a\t\n\n\n'],
  ['postgres', 'copy t from stdin;', '\nselect a,b;\t'],
  ['clickhouse', 'TabSeparated', '\n1\tNew York\n2\t\n\n'],
  ['clickhouse', 'CSV', ' 1,"a\n\nb"\n# 2,c'],
  ['clickhouse', 'JSONEachRow', '\n{"a":1,"b":[1,2]}\n{"a":2}\n'],
  [undefined, 'TSV', '\n1\tNew York\n2\tParis\n'],
])('%s: the rows after %s are kept to the last byte of the file', (dialect, head, rows) => {
  const statement = head.includes('stdin') ? head : `insert into t format ${head}`;
  const result = formattedScript(`select a,b;\n${statement}${rows}`, dialect);
  expect(result.slice(0, LAID_OUT.length)).toBe(LAID_OUT);
  expect(result.slice(-(head + rows).length)).toBe(head + rows);
});

test("an export's query is laid out", () => {
  expect(formattedScript("insert overwrite directory '/a' select a,b;", 'hive')).toContain(LAID_OUT);
});

test('both branches within a loop are laid out', () => {
  const text = '{% for t in ts %}\n{% if t %}\nselect a,b;\n{% else %}\nselect c,d;\n{% endif %}\n{% endfor %}';
  expect(formatted(text, { name: 'load.sql.j2' })).toMatch(/a,\n {6}b;[^]*c,\n {6}d;/);
});

test('a model that compiles to nothing is read from its template', () => {
  const text = "{{ config(alias='b') }}\n{% if false %}\nwith t as (select 1) select a,b from t\n{% endif %}";
  expect(formatted(text)).toContain('    a,\n    b\n');
});

test('rows in a template are kept too', () => {
  const rows = '\\copy t from stdin\n{% for a in [1, 2] %}\n{{ a }}\tb,c\t\n{% endfor %}\n\\.\n';
  expect(formatted(`${rows}select a,b;`, { name: 'load.sql.j2', dialect: 'postgres' })).toBe(`${rows}${LAID_OUT}\n`);
});

describe('characters that touch', () => {
  test.each([
    ['postgres', 'a <<= b', '<<='],
    ['postgres', 'a>>=b', 'a>>=b'],
    ['postgres', 'a ~= b', '~='],
    ['postgres', 'a <+> b', '<+>'],
    ['postgres', '||/ a', '||/'],
    ['postgres', 'a ?|| b', '?||'],
    ['postgres', 'a ~>=~ b', '~>=~'],
    ['postgres', 'a!=-1', '!=-'],
    ['postgres', 'a=@b', '=@b'],
    ['postgres', 'a=-1', 'a = -1'],
    ['postgres', 'a_%(b)s', 'a_%(b)s'],
    ['postgres', 'a\u00a0b', 'a\u00a0b'],
    ['duckdb', 'a<=>b', '<=>'],
    ['sqlserver', '@a *= 2', '*='],
    ['sqlserver', '@a|=2', '|='],
    ['sqlserver', 'a from t, u where a =* b', '=*'],
    ['sqlserver', 'a=@b', 'a = @b'],
    ['snowflake', '$1 from @s/a+b/c=1,d||e', '@s/a+b/c=1,d||e'],
    ['snowflake', '$1 from @db.s."My Stage"/a+b', '@db.s."My Stage"/a+b'],
    ['snowflake', '$1 from @"My Stage"/a+b', '@"My Stage"/a+b'],
    ['snowflake', '$1 from @%t/{{ day }}/a+b', '@%t/{{ day }}/a+b'],
    ['snowflake', '$1 from @{{ stage }}/a+b', '@{{ stage }}/a+b'],
    ['trino', '* from t match_recognize (pattern (a (b+ c){1,2} d+) define b as c)', '(a (b+ c){1,2} d+)'],
    ['snowflake', '$1 from @s/a , t', '@s/a ,'],
    [undefined, '$1 from @s/a+b', '@s/a+b'],
  ])('%s: %s holds %s', (dialect, sql, whole) => {
    expect(formattedScript(`select a,b;\nselect ${sql};`, dialect)).toContain(whole);
  });

  test('no run of operator characters is parted, or joined to another', () => {
    const operator = fc
      .stringMatching(/^[-+*/<>=~!@#%^&|?]{1,4}$/)
      .filter((text) => !/--|\/\*|^(=|<=|>=|<>)-$/.test(text));
    const space = fc.constantFrom('', ' ');
    const runsIn = (text: string) => text.match(/[-+*/<>=~!@#%^&|?]+/g);
    fc.assert(
      fc.property(operator, space, space, fc.constantFrom('b', '@b', '1'), fc.boolean(), (...parts) => {
        const [symbol, left, right, operand, denseOperators] = parts;
        const text = `select a,b;\nselect a${left}${symbol}${right}${operand};`;
        expect(runsIn(formattedScript(text, 'postgres', withConfig({ denseOperators })))).toEqual(runsIn(text));
      }),
      { numRuns: 400 },
    );
  });

  test('MySQL tells a name from a function by the space after it', () => {
    expect(formattedScript('create table count (a int,b int)', 'mysql')).toContain('count (');
  });
});

test.each([
  ['sqlserver', 'select a,go from t', /^\s*go$/m],
  ['sqlserver', 'select a,exit from t', /^\s*exit$/m],
  [undefined, 'select go from t', /^\s*go$/m],
])("%s: in %s, no word is put where it would be a client's command", (dialect, text, command) => {
  expect(formattedScript(text, dialect)).toContain('\nfrom\n');
  expect(formattedScript(text, dialect)).not.toMatch(command);
});

test.each([
  '-- COMMAND ----------',
  '-- DBTITLE 1,Load',
  '-- +goose Down',
  '--changeset ann:2',
  '-- migrate:down',
  '-- %%',
  '-- name: second',
])('the marker %s stays at the margin, with no semicolon before it', (marker) => {
  expect(formattedScript(`select a from t\n\n${marker}\n\nselect b`, 'databricks')).toBe(
    lines('select', '  a', 'from', '  t', '', marker, '', 'select', '  b'),
  );
});

test("a notebook's cell does not run on into the next", () => {
  expect(formattedScript('select a from t\n-- COMMAND ----------\noptimize  t\n', 'databricks')).toBe(
    lines('select', '  a', 'from', '  t', '-- COMMAND ----------', 'optimize  t'),
  );
});

describe('an ignore comment covers the same code afterwards', () => {
  const rulesIn = (text: string) =>
    checkFile(workspaceOf({ 'models/a.sql': text }), pathOf('models/a.sql')).findings.map(({ rule }) => rule);

  test.each([
    "select a,b\nfrom {{ ref('x') }} t where a=1 -- refresh-lens-ignore unknown-ref\nand b=2",
    "select a,b\nfrom {{ ref('x') }} t where a=1 {# refresh-lens-ignore unknown-ref #}",
    "select a,b\n-- refresh-lens-ignore unknown-ref\nfrom t join {{ ref('x') }} u\non a=b",
    "select a,b\nfrom t /* refresh-lens-ignore unknown-ref */ join {{ ref('x') }} u\non a=b",
  ])('%j', (text) => {
    const result = formatted(text);
    expect(result).toMatch(/^select\n {2}a,\n {2}b\n/);
    expect(rulesIn(result)).toEqual([]);
    expect(rulesIn(result.replace('refresh-lens-ignore', ''))).toEqual(['unknown-ref']);
  });

  test('and no more', () => {
    const text = "select * from {{ ref('x') }} t\n, {{ ref('y') }} u -- refresh-lens-ignore unknown-ref\n";
    expect(rulesIn(formatted(text))).toEqual(['unknown-ref']);
  });

  test('one for the whole file holds no line together', () => {
    expect(formatted('select a,b; -- refresh-lens-ignore-file unknown-ref')).toContain(LAID_OUT);
  });
});

describe('a block keeps its lines, and the statements in it hang from their first', () => {
  const around = (head: string[], margin: string, tail: string[]) => [
    lines(...head, `${margin}delete from t where a=1;`, ...tail),
    lines(...head, ...['delete from t', 'where', '  a = 1;'].map((line) => margin + line), ...tail),
  ];

  test.each([
    [
      'sqlserver',
      [
        'CREATE PROCEDURE p',
        '    @a int',
        'AS',
        'BEGIN',
        '    SET NOCOUNT ON;',
        '    BEGIN TRY',
        '        BEGIN TRAN;',
      ],
      '        ',
      [
        '        COMMIT;',
        '    END TRY',
        '    BEGIN CATCH',
        '        -- Undo',
        '        IF @@TRANCOUNT > 0 ROLLBACK;',
        '        THROW;',
        '    END CATCH',
        'END',
        'GO',
      ],
    ],
    ['sqlserver', ['IF @a=1'], '\t', ['ELSE', '\tPRINT 1']],
    [
      'oracle',
      ['begin', '  for r in c loop'],
      '    ',
      ['  end loop;', 'exception when others then null;', 'end;', '/'],
    ],
    ['mysql', ['delimiter //', 'create procedure p()', 'begin'], '  ', ['end //', 'delimiter ;']],
    ['bigquery', ['if a then'], '  ', ['end if;']],
  ])('%s %j', (dialect, head, margin, tail) => {
    const [text, expected] = around(head, margin, tail);
    expect(formattedScript(text, dialect)).toBe(expected);
    expect(formattedScript(expected, dialect)).toBe(expected);
  });
});

describe('SQL that cannot be read', () => {
  test('is named by its line', () => {
    const workspace = workspaceOf({ 'load.sql': 'select a,b;\nselect a\nfrom t t t;\n' });
    expect(formatFile(workspace, pathOf('load.sql')).unreadLines).toEqual([3]);
  });

  test.each([
    ['models/a.sql', "{{ config(alias='b') }}\nselect a,b\nfrom t t t", 3],
    ['load.sql', "select a,b;\nspool it's\nselect 'a; select a,b; ';", 3],
  ])('leaves %s alone', (name, text, line) => {
    expect(formatted(text, { name, dialect: 'postgres' }).refusal).toBe(`Its SQL cannot be read at line ${line}.`);
  });

  test('in one branch of a script keeps that statement', () => {
    const kept = 'select a,b {% if x %} from t {% else %} from t t t {% endif %};\n';
    expect(formatted(`${kept}select a,b;`, { name: 'load.sql.j2' })).toBe(`${kept}${LAID_OUT}\n`);
  });
});

test('a script of no known dialect is left alone if // may start a comment', () => {
  expect(formattedScript('select a // b\n, c').refusal).toMatch(/Set its dialect/);
});

test('braces that only look like a Jinja comment do not turn a string into code', () => {
  const text = "select 1 -- {#\n, '#}\n,a,b -- '";
  expect(formattedScript(text, 'postgres').refusal).toMatch(/would change/);
});
