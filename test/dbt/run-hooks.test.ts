import { expect, it } from 'vitest';
import { compiled } from '../../server/src/compile/compiled';
import { compiledRunHooks } from '../../server/src/compile/run-hooks';
import { findingsIn } from '../support/lint';
import { nodeOf } from '../support/workspace';
import { dbtProject } from './harness/project';

const withHooks = (hooks) => ({ 'dbt_project.yml': JSON.stringify({ name: 'shop', profile: 'shop', ...hooks }) });
const MODEL = { 'models/log.sql': "{{ config(materialized='table') }} select 'a' as note" };

it('the hooks of a run compile to what dbt sends', async () => {
  const hooks = {
    'on-run-start': "select '{{ this }} {{ target.name }} {{ execute }}'",
    'on-run-end': ["insert into {{ ref('log') }} values ('{{ var('note', 'done') }}')"],
  };
  const project = await dbtProject({ ...MODEL, ...withHooks(hooks) }, 'duckdb');
  const sent = (await project.dbt('run')).statements.map(({ sql }) => sql).join('\n');
  const ours = compiledRunHooks(nodeOf(project.workspace(), 'log').project).flat();
  expect(ours).toHaveLength(2);
  for (const { sql } of ours) expect(sent).toContain(sql);
});

it.each([
  { 'on-run-start': '{{ no_such_macro() }}' },
  { 'on-run-start': "select '{{ results[0].status }}'" },
  { 'on-run-end': "select '{{ results[0].status }} {{ schemas[0] }}'" },
])('%j has a template error if dbt fails on it', async (hooks) => {
  const project = await dbtProject({ ...MODEL, ...withHooks(hooks) }, 'duckdb');
  const { success } = await project.attempt('run');
  expect(findingsIn(project.workspace(), 'template-error')).toHaveLength(success ? 0 : 1);
});

it('what an environment variable changes in dbt is unknown without it', async () => {
  const files = {
    'macros/push.sql': `{% macro default__push(items) %}{% do items.append(1) %}{% endmacro %}`,
    'models/parent.sql': "{{ config(materialized=env_var('HOW')) }} select 1 as n",
    'models/child.sql': "select * from {{ ref('parent') }}",
    'models/counted.sql': `{% set items = [] %}
      {% if env_var('HOW') == 'table' %}{{ adapter.dispatch('push')(items) }}{% endif %} select {{ items | length }}`,
  };
  const [asTable, asEphemeral] = [
    await dbtProject(files, 'duckdb', { HOW: 'table' }),
    await dbtProject(files, 'duckdb', { HOW: 'ephemeral' }),
  ];
  for (const project of [asTable, asEphemeral]) await project.dbt('compile');
  const ours = (name) => compiled(nodeOf(asTable.workspace({ env: {} }), name), 'first');
  for (const name of ['child', 'counted']) {
    const codeIn = (project) => project.manifest().nodes[`model.shop.${name}`].compiled_code;
    expect(codeIn(asTable)).not.toBe(codeIn(asEphemeral));
  }
  expect(ours('child').unknowns.map(({ label }) => label)).toEqual(['materialization of parent']);
  expect(ours('counted').sql).toContain('select «unknown');
});
