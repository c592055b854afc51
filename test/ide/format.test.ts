import fc from 'fast-check';
import { format } from 'sql-formatter';
import { describe, expect, test } from 'vitest';
import { formatFile } from '../../server/src/ide/format/document';
import { pathOf, workspaceOf } from '../support/workspace';

function formatted(text: string, { name = 'models/a.sql', files = {}, adapter = 'postgres', indent = undefined } = {}) {
  const workspace = workspaceOf({ [name]: text, ...files }, { adapter });
  const result = formatFile(workspace, pathOf(name), indent);
  expect(workspace.files.get(pathOf(name)).text).toBe(text);
  return result.text ?? result;
}

const lines = (...each: string[]) => `${each.join('\n')}\n`;
const withConfig = (config) => ({ '.sql-formatter.json': JSON.stringify(config) });

test('plain SQL comes out as sql-formatter has it', () => {
  const sql =
    "with a as (select x,count(*) n, case when y=1 then 'a' end z from t group by 1) select * from a join b on a.x=b.x";
  expect(formatted(sql)).toBe(`${format(sql, { language: 'postgresql' })}\n`);
});

test('blocks are indented, and tags keep their lines', () => {
  const model = lines(
    "{{ config(  alias = 'b' ) }}",
    '',
    "select a,'{{ 1 }}  x' as b_{{ 2 }} from {{ this }}",
    '{% if is_incremental() %}',
    'where a>=1 -- new',
    '      {% endif %}',
  );
  expect(formatted(model)).toBe(
    lines(
      "{{ config(  alias = 'b' ) }}",
      '',
      'select',
      '  a,',
      "  '{{ 1 }}  x' as b_{{ 2 }}",
      'from',
      '  {{ this }}',
      '{% if is_incremental() %}',
      '  where',
      '    a >= 1 -- new',
      '{% endif %}',
    ),
  );
});

test.each([
  ['a set block', 'models/a.sql', '{% set meta %}\nkeys:\n    - a,b\n{% endset %}'],
  ['a macro that is no query', 'macros/a.sql', '{% macro a() %}x,y  z{% endmacro %}'],
  ['a disabled stretch', 'models/a.sql', '/* sql-formatter-disable */ select   a,b /* sql-formatter-enable */'],
  ['a comment that white-space control extends', 'models/a.sql', '-- note\n{%- if true %} a,b{% endif %}'],
  ["a client's line", 'load.sql', '\\set a 1,2'],
  ['a Hive setting', 'load.hql', 'set codecs=a,b;'],
  ['a dashed path', 'load.sql', 'my-project.data.t'],
  ['an array in a plain script', 'load.sql', "'{{1,2},{3,4}}'"],
])('%s is kept', (_, name, text) => expect(formatted(`${text}\nselect  1`, { name })).toContain(`${text}\n`));

test('line endings are kept', () => expect(formatted('select a\r\nfrom t')).toBe('select\r\n  a\r\nfrom\r\n  t\r\n'));

describe('options', () => {
  const indent = { tabSize: 4, insertSpaces: true };

  test("the editor's indentation applies", () =>
    expect(formatted('select a', { indent })).toBe(lines('select', '    a')));

  test('the config file overrides it', () => {
    expect(formatted('select a', { indent, files: withConfig({ tabWidth: 1, keywordCase: 'upper' }) })).toBe(
      lines('SELECT', ' a'),
    );
  });

  test('case stays where the engine tells names apart by it', () => {
    expect(formatted('select a', { adapter: 'clickhouse', files: withConfig({ keywordCase: 'upper' }) })).toBe(
      lines('select', '  a'),
    );
  });
});

test.each([
  ['select {{ a b }}', {}, /Jinja has an error/],
  ['select 1', withConfig({ tabWidth: 1e9 }), /tabWidth must be a whole number/],
  ['select 1', { '.sql-formatter.json': '{' }, /not valid JSON/],
  ['select {{ quote() }} a,b {{ quote() }}', { 'macros/q.sql': "{% macro quote() %}'{% endmacro %}" }, /would change/],
  ['select 1 -- {% if false %}\n{% endif %} , a, b', {}, /would change/],
])('%j is left alone', (text, files, reason) => expect(formatted(text, { files }).refusal).toMatch(reason));

test('formatting changes only white space, and a second time changes nothing', () => {
  const part = fc.constantFrom(
    ...[
      'select',
      'from',
      'where',
      'and',
      'a',
      't.b',
      ',',
      '=',
      '-',
      '*',
      '1',
      "'x  y'",
      'f(a,{{ 1 }})',
      '(select 1)',
      ';',
    ],
    ...['{{ 2 }}', '{{- 3 -}}', '-- c\n', '/* c */', '{# c #}', '{% if true %}\n,a\n{% else %} b{% endif %}'],
  );
  const spaced = fc.tuple(part, fc.constantFrom('', ' ', ' ', '\n', '\n\n  ')).map((pair) => pair.join(''));
  let accepted = 0;
  fc.assert(
    fc.property(fc.array(spaced, { minLength: 3, maxLength: 14 }), (parts) => {
      const once = formatted(parts.join(''));
      if (typeof once !== 'string') return;
      accepted++;
      expect(once.replace(/\s/g, '')).toBe(parts.join('').replace(/\s/g, ''));
      expect(formatted(once)).toBe(once);
    }),
    { numRuns: 300 },
  );
  expect(accepted).toBeGreaterThan(270);
});
