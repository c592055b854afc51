import { expect, test } from 'vitest';
import { nearest } from '../../server/src/base/nearest';
import { checkWorkspace } from '../../server/src/lint/check-workspace';
import { silencingFixes } from '../../server/src/lint/fixes';
import { applyFix, findingsIn, lint, placeOf } from '../support/lint';
import { workspaceOf } from '../support/workspace';

const BAD = "select * from {{ ref('gone') }}";

test.each([
  ['beside the code', `${BAD} -- refresh-lens-ignore unknown-ref: comes next week`],
  ['above the code', `-- refresh-lens-ignore unknown-ref\n\n-- more words\n${BAD}`],
  ['in a Jinja comment', `{# refresh-lens-ignore ref-cycle, Unknown-Ref #}\r\n${BAD}`],
  ['for the file', `${BAD}\n\n/* refresh-lens-ignore-file unknown-ref */`],
])('a comment silences a rule %s', (_, text) => {
  expect(lint({ 'models/a.sql': text })).toEqual([]);
});

test('a comment silences one rule on one line', () => {
  expect(lint({ 'models/a.sql': `-- refresh-lens-ignore unknown-ref\n${BAD} union all\n${BAD}` })).toEqual([
    'unknown-ref models/a.sql:3:22',
  ]);
  expect(lint({ 'models/a.sql': `${BAD} -- refresh-lens-ignore ref-cycle` })).toEqual([
    'unknown-ref models/a.sql:1:22',
  ]);
});

test('a misspelt rule in a comment is named, with the nearest', () => {
  const [finding] = findingsIn(workspaceOf({ 'a.sql': 'select 1 -- refresh-lens-ignore unknwon-ref' }));
  expect([finding.at, finding.message]).toEqual([
    'a.sql:1:33',
    'No rule is named unknwon-ref. Did you mean unknown-ref?',
  ]);
});

test('the config file sets severity by glob, and excludes files', () => {
  const workspace = workspaceOf({
    'refresh-lens.yml': `exclude: [models/old/**]
rules: {unknown-ref: warning}
overrides:
  - files: [models/draft/**]
    rules: {unknown-ref: off}`,
    'models/a.sql': BAD,
    'models/draft/b.sql': BAD,
    'models/old/c.sql': BAD,
  });
  expect(findingsIn(workspace).map(({ at, severity }) => `${severity} ${at}`)).toEqual(['warning models/a.sql:1:22']);
});

const MACRO = { 'macros/m.sql': `{% macro m() %}${BAD}{% endmacro %}` };

test('a cause in a macro with one caller sits on the call, with a link', () => {
  const findings = findingsIn(workspaceOf({ ...MACRO, 'models/a.sql': '{{ m() }}' }));
  expect(findings.map(({ at, links }) => [at, ...links.map(({ location }) => placeOf(location))])).toEqual([
    ['models/a.sql:1:4', 'macros/m.sql:1:37'],
  ]);
});

test('a fault in a macro that 300 models use is one finding', () => {
  const models = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`models/m${n}.sql`, '{{ m() }}']));
  expect(lint({ ...MACRO, ...models })).toEqual(['unknown-ref macros/m.sql:1:37']);
});

test("an installed package's faults are not reported", () => {
  const files = {
    'dbt_packages/p/dbt_project.yml': 'name: p',
    'dbt_packages/p/models/b.sql': BAD,
    'models/a.sql': 'select 1',
  };
  expect(lint(files)).toEqual([]);
});

test('only new findings: an old one may move, within its file or with it', () => {
  const workspace = workspaceOf(
    { 'models/a.sql': BAD },
    {
      edit: { 'models/a.sql': null, 'models/b.sql': `select * from {{ ref('lost') }} union all\n${BAD}` },
      renames: { 'models/b.sql': 'models/a.sql' },
    },
  );
  const { findings } = checkWorkspace(workspace, { onlyNew: true });
  expect(findings.map(({ location }) => placeOf(location))).toEqual(['models/b.sql:1:22']);
});

const hookOf = (lines) => ({
  'models/a.yml': `models:\n  - name: a\n    config:\n${lines}\n`,
  'models/a.sql': 'select 1',
});

test.each([
  [
    'a Jinja tag',
    { 'models/a.sql': "select 1\nfrom {{ ref(\n  'gone'\n) }}" },
    '{# refresh-lens-ignore unknown-ref -#}\nfrom',
  ],
  [
    'a YAML block',
    hookOf(`      post_hook: |\n        select 1;\n        ${BAD}`),
    '# refresh-lens-ignore unknown-ref\n      post_hook: |',
  ],
  [
    'a YAML block in a list',
    hookOf(`      post_hook:\n        - >\n          ${BAD}`),
    '# refresh-lens-ignore unknown-ref\n        - >',
  ],
])('the silencing comment stands before %s, and covers it', (_, files, expected) => {
  const workspace = workspaceOf(files);
  const [finding] = findingsIn(workspace);
  expect(applyFix(workspace, finding, silencingFixes(workspace, finding)[0])).toContain(expected);
  expect(findingsIn(workspace)).toEqual([]);
});

test('a name that shares no letter is not suggested', () => {
  expect(nearest('id', ['ts'])).toBeUndefined();
  expect(nearest('id', ['ts', 'uid'])).toBe('uid');
});
