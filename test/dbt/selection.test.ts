import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { nodeGraphOf, select } from '../../server/src/compile/selection/select';
import { nodesOf } from '../../server/src/project/nodes';
import { projectOf, ROOT } from '../support/workspace';
import { dbtProject } from './harness/project';

const FILES = {
  'models/staging/erp/stg_pay.sql': "{{ config(tags=['daily']) }} select * from {{ source('erp', 'pay') }}",
  'models/staging/stg_users.sql': 'select 1 as id',
  'models/marts/orders.sql':
    "{{ config(materialized='table', tags='daily') }} select * from {{ ref('stg_pay') }}, {{ ref('stg_users') }}",
  'models/marts/rates_v1.sql': "select * from {{ ref('orders') }}",
  'models/marts/rates_v2.sql': 'select 1 as id',
  'models/report.sql': "select * from {{ ref('rates', v=1) }}",
  'macros/checks.sql': '{% test shaped(model) %}select 1 from {{ model }} {{ kwargs | length }}{% endtest %}',
  'models/marts/props.yml': `
sources:
  - {name: erp, tables: [{name: pay, columns: [{name: Id, quote: true, data_tests: [unique, shop.shaped]}]}]}
models:
  - name: rates
    columns: [{name: id, data_tests: [not_null]}]
    versions: [{v: 1}, {v: 2, data_tests: [{unique: {column_name: id}}]}]
  - name: orders
    data_tests:
      - {test_name: shaped, name: own_name, config: {severity: warn}}
      - shaped:
          where: id > 0
          arguments: {a: [1, 2.0, yes, null, "it's", é], b: {z: [x], y: {k: 1}}, c: 2024-01-02, d: "a\\\\b\\n"}
    columns:
      - name: id
        data_tests:
          - relationships: {arguments: {to: "ref('stg_users')", field: id}}`,
};

let project: Awaited<ReturnType<typeof dbtProject>>;

beforeAll(async () => {
  project = await dbtProject(FILES, 'duckdb');
});

it('gives each node the id and fqn that dbt does', async () => {
  await project.dbt('parse');
  const { nodes, sources } = project.manifest();
  const theirs = Object.entries<{ fqn: string[] }>({ ...nodes, ...sources }).map(([id, { fqn }]) => [id, fqn]);
  expect(Object.fromEntries(nodesOf(projectOf(project.workspace())).map(({ id, fqn }) => [id, fqn]))).toEqual(
    Object.fromEntries(theirs),
  );
});

it.each([
  '1+orders+1',
  '@stg_pay',
  'staging.* rates.v2',
  'tag:daily,marts rates_v1',
  'source:erp+2',
  'models/staging/erp report.sql',
  'config.materialized:table rates',
])('selects the models that dbt does for %s', async (selector) => {
  await project.dbt('compile', '--select', selector, '--exclude', 'resource_type:test');
  const { results } = JSON.parse(readFileSync(`${project.folder}/target/run_results.json`, 'utf8'));
  const { items } = select(nodeGraphOf([projectOf(project.workspace())], ROOT), [selector]);
  const ours = [...items].filter(({ kind }) => kind === 'model').map(({ id }) => id);
  expect(ours.sort()).toEqual(results.map(({ unique_id }) => unique_id).sort());
});
