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
