import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compiled } from '../../server/src/compile/compiled';
import { postgres } from '../engines/postgres';
import { scriptsIn } from '../scripts/findings';
import { findingsIn } from '../support/lint';
import { nodeOf, workspaceOf } from '../support/workspace';
import { applyTitled } from './titled-fix';

const RELOAD = 'truncate t; insert into t select note from s;';

test.each([
  ['an array', `insert into s values ('{{1,2}}');\n${RELOAD}`, '{{1,2}}'],
  ['a pattern', `insert into s values ('{%');\n${RELOAD}`, '{%'],
  ["a scheduler's parameter", `insert into s values ('{{ ds }}');\n${RELOAD}`, '{{ ds }}'],
  ['two lines', `insert into s values ('a\nb'); ${RELOAD}`, 'a\nb'],
  ['two lines in dollar quotes', `insert into s values ($x$a\nb$x$); ${RELOAD}`, 'a\nb'],
])('a script with %s in a string still loads it', async (_, text, note) => {
  for (const scope of [/for this line/, /for this file/]) {
    const workspace = scriptsIn('postgres', text);
    const silenced = applyTitled(workspace, 'empty-window', scope);
    expect(findingsIn(workspace, 'empty-window')).toEqual([]);
    const database = await postgres.fresh();
    await database.run(`create table s (note text); create table t (note text primary key); ${silenced}`);
    expect(await database.rows('select note from t')).toEqual([[note]]);
  }
});

test("the comment goes into a routine's body, and not into a string there", () => {
  const routine = (body) =>
    `create procedure p() as $$ begin for i in 1..9 loop\n${body} end loop; end $$ language plpgsql`;
  const silenced = (body) => applyTitled(scriptsIn('redshift', routine(body)), 'insert-in-loop', /line/);
  expect(silenced('insert into t values (i);')).toContain('loop\n-- refresh-lens-ignore insert-in-loop\ninsert');
  expect(silenced("x := 'a\nb'; insert into t values (i);")).toContain(
    "'a\nb' /* refresh-lens-ignore insert-in-loop */",
  );
});

test.each(['--liquibase formatted sql', '-- Databricks notebook source'])('%s stays the first line', (marker) => {
  const silenced = applyTitled(scriptsIn('postgres', `${marker}\n${RELOAD}`), 'empty-window', /file/);
  expect(silenced.split('\n').slice(0, 2)).toEqual([marker, '-- refresh-lens-ignore-file empty-window']);
});

test('a string in a raw block stays as it is', () => {
  const workspace = workspaceOf({
    'models/a.sql': "{% raw %}select '{{a\n  b}}' from main.b{% endraw %}",
    'models/b.sql': 'select 1',
  });
  applyTitled(workspace, 'hardcoded-relation', /line/);
  expect(compiled(nodeOf(workspace, 'a'), 'first').sql).toBe("select '{{a\n  b}}' from main.b");
  expect(findingsIn(workspace)).toEqual([]);
});

test('a model compiles to the very same SQL once it is silenced', () => {
  const piece = fc.constantFrom(
    '\n',
    '\n  ',
    ' ',
    '{%- set a = 1 %}',
    '{% set a = 1 -%}',
    '{#- note -#}',
    "{{- '' -}}",
    '{% raw %}{% endraw %}',
  );
  const gap = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(gap, gap, fc.constantFrom(/line/, /file/), (first, inString, scope) => {
      const workspace = workspaceOf({
        'models/a.sql': `${first}select 'a${inString}b' from main.b`,
        'models/b.sql': 'select 1',
      });
      const sql = () => compiled(nodeOf(workspace, 'a'), 'first').sql.trim();
      const before = sql();
      applyTitled(workspace, 'hardcoded-relation', scope);
      expect([sql(), findingsIn(workspace)]).toEqual([before, []]);
    }),
  );
});
