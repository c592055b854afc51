import { expect, test } from 'vitest';
import { applyFix, findingsIn, lint } from '../support/lint';
import { workspaceOf } from '../support/workspace';

test('a misspelt ref is found in UTF-16 columns, and respelt', () => {
  const workspace = workspaceOf({
    'models/orders.sql': 'select 1',
    'models/a.sql': `select '📦' from {{ ref("ordrs") }}`,
  });
  const [finding] = findingsIn(workspace);
  expect(finding.at).toBe('models/a.sql:1:25');
  expect(applyFix(workspace, finding)).toBe(`select '📦' from {{ ref("orders") }}`);
});

test('a ref to a disabled model is an error, unless its reader is disabled too', () => {
  const off = '{{ config(enabled=false) }}';
  const files = { 'models/old.sql': `${off} select 1`, 'models/a.sql': "select * from {{ ref('old') }}" };
  expect(lint(files)).toEqual(['unknown-ref models/a.sql:1:22']);
  expect(lint({ ...files, 'models/a.sql': off + files['models/a.sql'] })).toEqual([]);
});

test('dbt only skips a test whose ref is missing', () => {
  const workspace = workspaceOf({ 'models/a.sql': 'select 1', 'tests/t.sql': "select * from {{ ref('gone') }}" });
  expect(findingsIn(workspace).map(({ rule, severity }) => [rule, severity])).toEqual([['unknown-ref', 'warning']]);
});

test('a broken properties file is one error, and its sources are not called unknown', () => {
  const findings = lint({
    'models/sources.yml': 'sources:\n  - name: shop\n    tables: [{name: orders}',
    'models/a.sql': "select * from {{ source('shop', 'orders') }}",
  });
  expect(findings).toEqual([expect.stringMatching(/^yaml-error models\/sources.yml:3:/)]);
});

test('a macro that does not parse is one error, in its own file', () => {
  const findings = lint({
    'macros/m.sql': '{% macro m() %}\n{{ 1 + }}\n{% endmacro %}',
    'models/a.sql': 'select {{ m() }}',
    'models/b.sql': 'select {{ m() }}',
  });
  expect(findings).toEqual([expect.stringMatching(/^template-error macros\/m.sql:2:/)]);
});

test('endless recursion ends in an error, and other models are still checked', () => {
  const findings = lint({
    'macros/m.sql': '{% macro m() %}{{ m() }}{% endmacro %}',
    'models/a.sql': 'select {{ m() }}',
    'models/b.sql': "select * from {{ ref('gone') }}",
  });
  expect(findings).toEqual(['template-error models/a.sql:1:11', 'unknown-ref models/b.sql:1:22']);
});

test('packages that are not installed are one piece of information', () => {
  const findings = findingsIn(
    workspaceOf({
      'packages.yml': 'packages:\n  - {package: a/first, version: 1.0.0}\n  - {package: b/second, version: 1.0.0}',
      'models/a.sql': "select {{ first.key('id') }} from {{ ref('second', 'orders') }}",
    }),
  );
  expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual([['missing-package', 'info']]);
  expect(findings[0].message).toContain('first and second are not installed');
});

test('twins are not duplicates while it is unknown which is enabled', () => {
  const twin = (region) => `{{ config(enabled=env_var('REGION') == '${region}') }} select 1`;
  expect(lint({ 'models/eu/a.sql': twin('eu'), 'models/us/a.sql': twin('us') })).toEqual([]);
});

test('each ref on a cycle is marked, and no ref that only leads into it', () => {
  const reads = (name) => `select * from {{ ref('${name}') }}`;
  expect(lint({ 'models/a.sql': reads('b'), 'models/b.sql': reads('a'), 'models/c.sql': reads('a') })).toEqual([
    'ref-cycle models/a.sql:1:22',
    'ref-cycle models/b.sql:1:22',
  ]);
});

test('an unknown source is found at whichever name is wrong, and respelt there', () => {
  const workspace = workspaceOf({
    'models/sources.yml': 'sources: [{name: shop, tables: [{name: orders}]}]',
    'models/a.sql': "select * from {{ source('shopp', 'orders') }}",
    'models/b.sql': "select * from {{ source('shop', 'order') }}",
  });
  const findings = findingsIn(workspace);
  expect(findings.map(({ at }) => at)).toEqual(['models/a.sql:1:25', 'models/b.sql:1:33']);
  expect(applyFix(workspace, findings[0])).toBe("select * from {{ source('shop', 'orders') }}");
});

test("a ref is hidden though the model also loops over a query's answer, unless that answer decides it", () => {
  const model = (inLoop: string, query: string) => ({
    'models/a.sql': 'select 1',
    'models/b.sql': `{% if execute %}{% for row in run_query(${query}) %}${inLoop}{% endfor %}{% endif %}`,
  });
  expect(lint(model('', "'from ' ~ ref('a')"))).toEqual(['hidden-ref models/b.sql:1:55']);
  expect(lint(model("{{ ref('a') }}", "'select 1'"))).toEqual([]);
});

test("a query's answer that is read while dbt parses is an error, even if nothing prints it", () => {
  const loop = "{% for v in run_query('select 1').columns[0].values() %}{% endfor %}";
  expect(lint({ 'models/a.sql': loop })).toEqual([expect.stringMatching(/^template-error models\/a.sql:1:/)]);
  expect(lint({ 'models/a.sql': `{% if execute %}${loop}{% endif %}` })).toEqual([]);
});

test('a macro that is not closed yet does not hide those below it', () => {
  const findings = lint({
    'macros/m.sql': "{% macro typing() %}\n{% macro later() %}{{ ref('gone') }}{% endmacro %}",
    'models/a.sql': 'select * from {{ later() }}',
  });
  expect(findings).toEqual(['template-error macros/m.sql:1:1', 'unknown-ref models/a.sql:1:18']);
});

test("a unit test's fixture is no template", () => {
  expect(lint({ 'models/a.sql': 'select 1', 'tests/fixtures/rows.sql': "select '{{1,2},{3,4}}' as grid" })).toEqual([]);
});

test.each([
  ['sources: [{name: s, tables: [{name: t}]}]', 'sources: [{name: s, tables: [{name: t}]}]', 2],
  ['sources: [{name: s, tables: [{name: t}]}]', 'sources: [{name: s, tables: [{name: u}]}]', 0],
  [
    'sources: [{name: s, tables: [{name: t}]}]',
    'sources: [{name: s, tables: [{name: t, config: {enabled: false}}]}]',
    0,
  ],
  ['sources: [{name: s, tables: [{name: t}, {name: t}]}]', '', 1],
  ['models: [{name: a}]', 'models: [{name: a}]', 2],
  ['models: [{name: a}, {name: a}]', '', 1],
])('%s beside %s has %i duplicate definitions', (first, second, count) => {
  const findings = lint({ 'models/a.sql': 'select 1', 'models/x.yml': first, 'models/y.yml': second });
  expect(findings.map((finding) => finding.split(' ')[0])).toEqual(Array(count).fill('duplicate-definition'));
});

test.each([
  ['{% ##### %}', 0],
  ['-- call it as {{ m( }}', 0],
  ['{% endmacro %}', 0],
  ['{% endif %}', 1],
  ['{% if true %}', 0],
  ['{# to do', 1],
])('%s between the blocks of a file is %i errors, as in dbt', (text, count) => {
  const config = "{{ config(strategy='check', check_cols='all', unique_key='id') }}";
  const snapshot = `{% snapshot s %}${config}select 1 as id{% endsnapshot %}`;
  const errorsIn = (files) => lint({ 'models/a.sql': 'select 1', ...files });
  expect(errorsIn({ 'macros/m.sql': `{% macro m() %}{% endmacro %}\n${text}` })).toHaveLength(count);
  expect(errorsIn({ 'snapshots/s.sql': `${snapshot}\n${text}` })).toHaveLength(count);
});

test('YAML that fromyaml cannot read is reported where it is wrong, once the template fails over it', () => {
  const model = (use) => ({
    'macros/stage.sql': '{% macro stage(meta) %}{{ meta.columns | join }}{{ meta.columns.x }}{% endmacro %}',
    'models/a.sql': `{% set meta %}\nsource: orders\ncolumns:\n  - 'id\n{% endset %}\nselect ${use}`,
  });
  expect(findingsIn(workspaceOf(model('{{ stage(fromyaml(meta)) }}')))).toMatchObject([
    { at: 'models/a.sql:4:5', message: expect.stringMatching(/YAML does not parse \(this ' is not closed.*'None'/) },
  ]);
  expect(lint(model('{{ fromyaml(meta) or 1 }}'))).toEqual([]);
  expect(lint(model('{{ fromyaml(meta) or 1 / 0 }}'))).toEqual([
    expect.stringMatching(/^template-error models\/a.sql:6:/),
  ]);
});
