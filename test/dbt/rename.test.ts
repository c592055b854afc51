// A project is built by real dbt before and after a rename.
import { expect, test } from 'vitest';
import { renameIn } from '../support/rename';
import { dbtProject } from './harness/project';

const SHOP = {
  'dbt_project.yml': `name: shop
profile: shop
vars: {channels: [web, store]}
models: {shop: {web: {+materialized: table}}}
`,
  'selectors.yml': 'selectors: [{name: online, definition: {union: [web+, {method: fqn, value: web}]}}]',
  'seeds/prices.csv': 'id,price\n1,10\n2,20\n',
  'macros/total.sql': '{% macro total(name) %}(select sum(price) from {{ ref(name) }}){% endmacro %}',
  'models/web.sql': "select id, price, 'web' as channel from {{ ref('prices') }}",
  'models/store.sql': "select 3 as id, 30 as price, 'store' as channel",
  'models/sales.sql': `{{ config(materialized='table', post_hook="delete from {{ this }} where id in (select max(id) from {{ ref('web') }})") }}
{% for name in var('channels') %}select * from {{ ref(name) }} {{ 'union all' if not loop.last }} {% endfor %}`,
  'models/totals.sql': "select {{ total('web') }} as web, {{ total('prices') }} as prices",
  'models/by_mode.sql': "select * from {{ ref('web' if var('live', false) else 'store') }}",
  'snapshots/history.sql': `{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
select * from {{ ref('web') }}{% endsnapshot %}`,
  'models/versions.sql': "select id, price from {{ ref('history') }}",
  'models/shop.yml': `models:
- name: web
  columns: [{name: id, data_tests: [unique, not_null]}]
- name: totals
  columns: [{name: web, data_tests: [not_null]}]
unit_tests:
- {name: sums, model: versions, given: [{input: "ref('history')", rows: [{id: 1, price: 5}]}], expect: {rows: [{id: 1}]}}
`,
};

const rowsIn = async (project, tables) =>
  Promise.all(tables.map(async (table) => (await project.query(`select * from main.${table} order by 1`)).rows));

test('a model, a seed and a snapshot are renamed, and every table has the rows that it had', async () => {
  const project = await dbtProject(SHOP);
  const build = () => project.dbt('build', '--vars', 'live: true');
  const selected = async () => {
    const { statements } = await project.dbt('run', '--selector', 'online');
    return [...new Set(statements.map(({ node }) => node).filter(Boolean))].sort();
  };
  await build();
  const before = await rowsIn(project, ['web', 'prices', 'sales', 'totals', 'by_mode', 'versions']);
  const selectedBefore = await selected();
  expect(before[2]).toEqual([
    [1, 10, 'web'],
    [3, 30, 'store'],
  ]);

  for (const [name, newName] of Object.entries({ web: 'website', prices: 'tariff', history: 'archive' })) {
    const { files, warnings } = renameIn(project.workspace(), name, newName);
    expect(warnings).toHaveLength(name === 'history' ? 1 : 0);
    project.write(files);
  }
  // Otherwise a ref that was missed could read what the first build left.
  await project.query('drop schema main cascade');
  await build();
  expect(await rowsIn(project, ['website', 'tariff', 'sales', 'totals', 'by_mode', 'versions'])).toEqual(before);
  expect(await selected()).toEqual(selectedBefore.map((id) => id.replace('.web', '.website')));
  const website = project.manifest().nodes['model.shop.website'];
  expect(website.config.materialized).toBe('table');
  expect(Object.keys(project.manifest().nodes).filter((id) => /^test.*_website_id/.test(id))).toHaveLength(2);
});

test('a name that is data too stays, so dbt stops before it writes a row', async () => {
  const project = await dbtProject({
    'models/web.sql': 'select 1 as id',
    'models/sales.sql': `{{ config(materialized='table') }}
{% for m in ['web'] %}select '{{ m }}' as channel, id from {{ ref(m) }}{% endfor %}`,
  });
  await project.dbt('run');
  project.write(renameIn(project.workspace(), 'web', 'website').files);
  expect((await project.attempt('run')).errors.join()).toContain("depends on a node named 'web'");
  expect(await rowsIn(project, ['sales'])).toEqual([[['web', 1]]]);
});

test('the alias that a warning advises keeps the loaded rows, and a change of case alone stops dbt', async () => {
  const model = (settings = '') => `{{ config(materialized='incremental'${settings}) }} select {{ var('id') }} as id`;
  const project = await dbtProject({ 'models/web.sql': model() });
  await project.dbt('run', '--vars', 'id: 1');

  const inCapitals = renameIn(project.workspace(), 'web', 'Web');
  expect(inCapitals.warnings.join()).toContain('refuse to run');
  project.write(inCapitals.files);
  expect((await project.attempt('run', '--vars', 'id: 9')).errors.join()).toContain('approximate match');
  project.write({ 'models/Web.sql': null, 'models/web.sql': model() });

  const { files, warnings } = renameIn(project.workspace(), 'web', 'website');
  const [, alias] = /set alias: (\w+)/.exec(warnings.join())!;
  project.write({ ...files, 'models/website.sql': model(`, alias='${alias}'`) });
  await project.dbt('run', '--vars', 'id: 2');
  expect(await rowsIn(project, ['web'])).toEqual([[[1], [2]]]);
});
