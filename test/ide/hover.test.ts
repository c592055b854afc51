import { describe, expect, it } from 'vitest';
import { hoverAt } from '../../server/src/ide/hover/hover';
import { cursorIn } from '../support/workspace';
import { ask, readable } from './cursor';

const hover = (files, options?) => readable(ask(hoverAt, files, options).contents);

const shop = {
  'models/sources.yml': 'sources: [{name: web, schema: raw, tables: [{name: orders, description: As they came.}]}]',
  'models/orders.sql':
    "{{ config(materialized='incremental', unique_key='id') }} select id from {{ source('web', 'orders') }}",
  'models/orders.yml': 'models: [{name: orders, description: One row each., columns: [{name: id, tests: [unique]}]}]',
};

describe('on a node', () => {
  it('gives the relation, the refresh, the description, and parents and children without tests', () => {
    const text = hover({ ...shop, 'models/report.sql': "select * from {{ ref('ord‸ers') }}" });
    expect(text).toMatch(/^\*\*orders\*\* · incremental/);
    expect(text).toContain('`"dw"."main"."orders"`');
    expect(text).toMatch(/Deletes .*`id`/);
    expect(text).toContain('One row each.\n\n**Parents:** web.orders\n\n**Children:** report');
    expect(text).not.toContain('unique');
  });

  it('lists every model that a name in a loop stands for', () => {
    const loop = "{% for region in ['us', 'eu'] %}{{ ref('sa‸les_' ~ region) }}{% endfor %}";
    const text = hover({ 'models/sales_us.sql': '', 'models/sales_eu.sql': '', 'models/a.sql': loop });
    expect(text).toMatch(/computed.*: sales_us, sales_eu$/);
  });

  it.each([
    ['source', { 'models/a.sql': "select * from {{ sou‸rce('web', 'orders') }}" }, '**web.orders** · source'],
    ['this', { 'models/a.sql': 'select * from {{ th‸is }}' }, '**a** · view'],
    ['a branch that no run takes', { 'models/a.sql': "{% if false %}{{ ref('‸orders') }}{% endif %}" }, '**orders**'],
    [
      'a name that a loop passes to ref',
      { 'models/a.sql': "{% for m in ['o‸rders'] %}{{ ref(m) }}{% endfor %}" },
      '**orders**',
    ],
    ['a macro', { 'macros/m.sql': "{% macro m() %}{{ ref('‸orders') }}{% endmacro %}" }, '**orders**'],
    [
      'a bare call in YAML',
      { 'models/e.yml': "exposures:\n- name: e\n  depends_on:\n  - ref('or‸ders')\n" },
      '**orders**',
    ],
    [
      'a file with CRLF and emoji',
      { 'models/a.sql': "-- 😀\r\nselect\r\n* from {{ ref('orders‸') }}\r\n" },
      '**orders**',
    ],
  ])('works on %s', (_, files, start) => {
    expect(hover({ ...shop, ...files }).slice(0, start.length)).toBe(start);
  });

  it('says so while the children are not known', () => {
    const { workspace, path, offset } = cursorIn({ ...shop, 'models/a.sql': "{{ ref('‸orders') }}" });
    expect(hoverAt(workspace, path, offset)?.contents.markdown).toContain('the project is still being read');
  });

  it('names the script that loads a source', () => {
    const files = {
      'load/web.sql': 'insert into raw.orders select * from landing',
      'models/a.sql': "{{ ‸source('web', 'orders') }}",
    };
    expect(hover({ ...shop, ...files })).toMatch(/\*\*Loaded by:\*\* web.sql$/);
  });

  it('lists a few of many children', () => {
    const children = Array.from({ length: 500 }, (_, index) => [`models/c${index}.sql`, "{{ ref('a') }}"]);
    expect(hover({ ...Object.fromEntries(children), 'models/a.sql': '{{ ‸this }}' })).toMatch(/ and 488 more$/);
  });

  it('is silent in a comment', () => {
    expect(ask(hoverAt, { ...shop, 'models/a.sql': "{# ref('‸orders') #} select 1" })).toBeUndefined();
  });

  it('keeps markup in a description as text', () => {
    const { contents } = ask(hoverAt, {
      'models/a.sql': '{{ ‸this }}',
      'models/a.yml': 'models: [{name: a, description: "<img src=x> [go](command:quit)"}]',
    });
    expect(contents.markdown).toContain(String.raw`\<img src=x\> \[go\](command:quit)`);
  });
});

describe('on a macro', () => {
  const cents = '{# Turns cents into euros. #}\n{% macro euros(column, scale=2) %}{{ column }} / 100{% endmacro %}';

  it('gives its signature and the comment above it', () => {
    expect(hover({ 'macros/money.sql': cents, 'models/a.sql': "select {{ eu‸ros('x') }}" })).toBe(
      '```text\neuros(column, scale=2)\n```\n\nTurns cents into euros.\n\nMacro of shop, in macros/money.sql',
    );
  });

  it('prefers what a properties file says', () => {
    const yaml =
      'macros: [{name: euros, description: In euros., arguments: [{name: column, description: The cents.}]}]';
    expect(
      hover({ 'macros/money.sql': cents, 'macros/m.yml': yaml, 'models/a.sql': "{{ shop.‸euros('x') }}" }),
    ).toContain('In euros.\n\n- `column`: The cents.');
  });
});

describe('on a setting', () => {
  const project = 'name: shop\nprofile: shop\nvars:\n  days: 3\nmodels:\n  +materialized: table\n';
  const days = { 'dbt_project.yml': project, 'models/a.sql': "select {{ var('da‸ys') }}" };

  it('says where a var was set', () => {
    expect(hover(days)).toBe('**days** = `3`\n\nSet in dbt_project.yml:4');
    expect(hover(days, { settings: { vars: 'days: [9]' } })).toContain('`[9]`\n\nSet by `refreshLens.vars`');
    expect(hover({ 'models/a.sql': "{{ var('‸days', 1) }}" })).toContain('is not set');
  });

  it('lists each place that sets a config key, the strongest first', () => {
    expect(hover({ 'dbt_project.yml': project, 'models/a.sql': "\n{{ config(materi‸alized='view') }}" })).toContain(
      "- `'view'` in models/a.sql:2\n- `'table'` in dbt_project.yml:6",
    );
  });
});
