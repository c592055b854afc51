import { expect, test } from 'vitest';
import { lint } from '../support/lint';

const findings = (...hooks: string[]) =>
  lint(
    {
      'dbt_project.yml': ['name: shop', 'profile: shop', ...hooks].join('\n'),
      'models/log.sql': 'select 1 as n',
      'macros/note.sql': '{% macro note() %}{% do run_query("alter table t delete where n = 1") %}{% endmacro %}',
    },
    { adapter: 'clickhouse' },
  );

test.each([
  [["on-run-start: insert into {{ ref('log') }} values (1)"], 'single-row-insert dbt_project.yml:3:15'],
  [['on-run-end:', '  - grant select on t to u', '  - "{{ note() }}"'], 'clickhouse-mutation dbt_project.yml:5:9'],
  [['on-run-end:', '  - "{{ no_such_macro() }}"'], 'template-error dbt_project.yml:4:9'],
  [['on-run-start: "{% if true %}select 1"'], 'template-error dbt_project.yml:3:16'],
  [['on-run-start: "{{ results.x }}"'], 'template-error dbt_project.yml:3:19'],
])('%j', (hooks, finding) => expect(findings(...hooks)).toEqual([finding]));

test('the end of a run has its results and schemas', () => {
  const hook = '{% for s in schemas %}grant select on {{ s }}.* to u;{% endfor %} -- {{ results[0].node.name }}';
  expect(findings(`on-run-end: "${hook}"`, 'on-run-start:')).toEqual([]);
});
