import { describe, expect, test } from 'vitest';
import { placeOf } from '../support/lint';
import { findingsOf, incremental, placesOf } from './findings';

const STAGED = 'select 1 as id, 30 as net, 6 as tax';
const STAR = "select * from {{ ref('staged') }}";
const project = (vars) => `name: shop\nprofile: shop\nvars:\n  other: 1\n  ${vars}\n`;

describe('the finding sits on the edit', () => {
  test('in a parent behind stars, and names and links each table', () => {
    const files = {
      'models/staged.sql': STAGED,
      'models/between.sql': `with s as (${STAR}) select s.* from s`,
      'models/a.sql': incremental("select * from {{ ref('between') }}"),
      'models/b.sql': incremental(STAR),
      'models/listed.sql': incremental("select id from {{ ref('staged') }}"),
    };
    const edit = {
      'models/staged.sql': `-- tidied\n${STAGED},\n2 as fee,\n3 as tip`,
      'models/a.sql': `${files['models/a.sql']} where id > 0`,
    };
    expect(placesOf(files, edit)).toEqual(['warning column-added models/staged.sql:3 fee']);
    const [{ message, links }] = findingsOf(files, edit);
    expect(message).toContain('Adding fee and tip will not change the stored columns of a and b');
    expect(links.map(({ location }) => placeOf(location))).toEqual(['models/a.sql:1:1', 'models/b.sql:1:1']);
  });

  const macro = (columns) => `{% macro audit() %}\n${columns}\n{% endmacro %}`;
  const looped = "select 1 as id {% for c in var('extras') %}, 0 as {{ c }}{% endfor %}";
  const gated = "select 1 as id {% if var('taxed') %}, 0 as tax{% endif %}";
  test.each([
    [
      'a macro',
      'select 1 as id, {{ audit() }}',
      'macros/audit.sql',
      macro('1 as run'),
      macro('1 as run, 2 as job'),
      '2 job',
    ],
    [
      'a seed',
      "select * from {{ ref('rates') }}",
      'seeds/rates.csv',
      'id,rate\n1,2\n',
      'id,rate,unit\n1,2,3\n',
      '1 unit',
    ],
    ['a var that lists names', looped, 'dbt_project.yml', project('extras: [a]'), project('extras: [a, b]'), '5 b'],
    ['a var that is tested', gated, 'dbt_project.yml', project('taxed: false'), project('taxed: true'), '5 true'],
  ])('in %s', (_, select, path, narrow, wide, place) => {
    const model = { 'models/orders.sql': incremental(select) };
    const commented = { 'models/orders.sql': `-- a note\n${model['models/orders.sql']}` };
    expect(placesOf({ ...model, [path]: narrow }, { ...commented, [path]: wide })).toEqual([
      `warning column-added ${path}:${place}`,
    ]);
    expect(placesOf({ ...model, [path]: wide }, { ...commented, [path]: narrow })).toEqual([
      expect.stringContaining(`error column-removed ${path}:${place[0]}`),
    ]);
  });

  test('on a star that takes the place of a list, or is pointed at another model', () => {
    const files = {
      'models/staged.sql': STAGED,
      'models/wide.sql': `${STAGED}, 1 as fee`,
      'models/a.sql': incremental("select id, net from {{ ref('staged') }}"),
      'models/b.sql': incremental(STAR),
    };
    const edit = {
      'models/a.sql': `-- all\n${incremental(STAR)}`,
      'models/b.sql': `-- wide\n${incremental(STAR.replace('staged', 'wide'))}`,
    };
    expect(placesOf(files, edit)).toEqual([
      'warning column-added models/a.sql:3 *',
      'warning column-added models/b.sql:3 wide',
    ]);
  });
});

describe('what the run does', () => {
  const [ADD, REMOVE, SWAP, RENAME, INSERT] = [
    'id, net, tax, 1 as fee',
    'id, net',
    'id, tax, net',
    'id, net, tax as vat',
    'id, 1 as fee, net, tax',
  ];
  const policy = (name) => `unique_key='id', on_schema_change='${name}'`;
  const OVERWRITE = "incremental_strategy='insert_overwrite'";
  test.each([
    ['snowflake', "unique_key='id'", RENAME, ['warning column-added', 'error column-removed']],
    ['snowflake', "unique_key='id'", SWAP, []],
    ['snowflake', "unique_key='id'", 'ID, Net, TAX', []],
    ['snowflake', OVERWRITE, ADD, ['error column-added']],
    ['snowflake', OVERWRITE, SWAP, ['error columns-reordered']],
    ['snowflake', `${OVERWRITE}, overwrite_columns=['id', 'net', 'tax']`, SWAP, []],
    ['snowflake', `${OVERWRITE}, on_schema_change='append_new_columns'`, ADD, []],
    ['snowflake', `${OVERWRITE}, on_schema_change='append_new_columns'`, INSERT, ['error columns-reordered']],
    ['bigquery', policy('fail'), ADD, ['error column-added']],
    ['bigquery', policy('sync_all_columns'), RENAME, []],
    ['clickhouse', '', ADD, ['error column-added']],
    ['clickhouse', '', REMOVE, ['error column-removed']],
    ['clickhouse', '', SWAP, ['error columns-reordered']],
    ['clickhouse', '', RENAME, ['warning column-added']],
    ['clickhouse', "on_schema_change='append_new_columns'", ADD, ['error column-added']],
    ['clickhouse', "unique_key='id'", SWAP, []],
    ['clickhouse', "unique_key='id'", ADD, ['warning column-added']],
    ['databricks', "incremental_strategy='append'", REMOVE, []],
    ['databricks', "unique_key='id', merge_with_schema_evolution=true", ADD, []],
    ['postgres', 'full_refresh=true', RENAME, []],
    ['postgres', "on_schema_change=env_var('POLICY')", RENAME, []],
  ])('%s with %s, to %s', (adapter, config, columns, expected) => {
    const orders = (list) => ({ 'models/orders.sql': incremental(`select ${list} from {{ ref('staged') }}`, config) });
    const found = findingsOf({ 'models/staged.sql': STAGED, ...orders('id, net, tax') }, orders(columns), { adapter });
    expect(found.map(({ severity, rule }) => `${severity} ${rule}`).sort()).toEqual(expected.toSorted());
  });

  test.each([
    ['id, net', 'id', ['error column-removed models/orders.sql:4']],
    ['id, net', 'id, net, tax', ['warning column-added models/orders.sql:4 tax']],
    ['id', 'id, net', []],
  ])('a first run that selects %s, and a later one %s', (first, later, expected) => {
    const orders = (a, b) => ({
      'models/orders.sql': incremental(
        `{% if not is_incremental() %} select ${a}\n{% else %}\nselect ${b} {% endif %} from {{ ref('staged') }}`,
      ),
    });
    expect(placesOf({ 'models/staged.sql': STAGED, ...orders('id, net', 'id, net') }, orders(first, later))).toEqual(
      expected,
    );
  });

  test('a table that keeps a lost column hides the loss from the next one', () => {
    const files = {
      'models/staged.sql': STAGED,
      'models/kept.sql': incremental(STAR, policy('append_new_columns')),
      'models/next.sql': incremental("select * from {{ ref('kept') }}"),
      'models/taxes.sql': "select tax from {{ ref('kept') }}",
    };
    expect(placesOf(files, { 'models/staged.sql': 'select 1 as id, 30 as net' })).toEqual([
      'warning column-still-read models/staged.sql:1',
    ]);
  });
});

describe('beside a star over a source', () => {
  const sources = (columns) => `sources: [{name: raw, tables: [{name: a, columns: [${columns}]}, {name: b}]}]`;
  const orders = (list, table = 'a') => incremental(`select ${list} from {{ source('raw', '${table}') }}`);
  const found = (before, edit) =>
    findingsOf({ 'models/raw.yml': sources(''), 'models/orders.sql': orders(before) }, edit, {
      adapter: 'snowflake',
    }).map(({ rule }) => rule);
  test.each([
    ['*', orders('*, 1 as fee'), ['column-added']],
    ['*, 1 as fee', orders('*'), ['column-removed']],
    ['*', orders('* exclude (fee), 1 as fee'), []],
    ['*', orders('* replace (1 as fee)'), []],
    ['*, 1 as fee', orders('*', 'b'), []],
    ['id, fee', orders('*'), []],
    ['*', orders('id, fee'), []],
  ])('%s to %s', (before, now, expected) => expect(found(before, { 'models/orders.sql': now })).toEqual(expected));

  test('documenting a column adds none', () => {
    expect(found('*', { 'models/raw.yml': sources('{name: fee}') })).toEqual([]);
  });
});

test.each([
  ['id, net', 'id', ['error column-removed models/orders.sql:3']],
  ['*, 1 as fee', '*', []],
])('a CTE that depends on an unknown hides only what a star takes from it: %s', (before, now, expected) => {
  const cte = "with s as (select 1 as id, 2 as net {% if env_var('TAXED') %}, 3 as tax {% endif %})";
  const orders = (list) => ({ 'models/orders.sql': incremental(`${cte}\nselect ${list} from s`) });
  expect(placesOf(orders(before), orders(now))).toEqual(expected);
});

describe('a run that has no stored table to break', () => {
  const [narrow, wide] = ['select 1 as id', 'select 1 as id, 2 as fee'];
  const files = { 'models/orders.sql': incremental(narrow), 'models/viewed.sql': narrow };
  const moved = (to) => [
    { 'models/orders.sql': null, [to]: incremental(wide) },
    { renames: { [to]: 'models/orders.sql' } },
  ];
  test.each([
    ['a new model', { 'models/fees.sql': incremental(wide) }, {}],
    ['a renamed model', ...moved('models/sales.sql')],
    ['a new alias', { 'models/orders.sql': incremental(wide, "alias='orders_2'") }, {}],
    ['a former view', { 'models/viewed.sql': incremental(wide) }, {}],
    ['a model that becomes a table', { 'models/orders.sql': `{{ config(materialized='table') }}${wide}` }, {}],
    ['a template that is half typed', { 'models/orders.sql': incremental('select {{ ') }, {}],
  ])('%s', (_, edit, options) => expect(placesOf(files, edit, options)).toEqual([]));

  test('but a moved file keeps its table', () => {
    expect(placesOf(files, ...moved('models/marts/orders.sql'))).toEqual([
      'warning column-added models/marts/orders.sql:2 fee',
    ]);
  });
});

describe('column-still-read', () => {
  const edit = { 'models/staged.sql': STAGED.replace('tax', 'vat') };
  const tested = (name) => `models: [{name: staged, columns: [{name: tax, data_tests: [${name}]}]}]`;
  const snapshot = `{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols=['tax']) }}${STAR}{% endsnapshot %}`;
  test.each([
    ['models/r.sql', "select id from {{ ref('staged') }} where tax > 0"],
    ['models/r.sql', "select s.tax from {{ ref('between') }} s join raw.other o on o.id = s.id"],
    ['models/r.sql', "select 1 as n from {{ ref('staged') }} join raw.other using (tax)"],
    [
      'models/r.sql',
      incremental("select id from {{ ref('staged') }} {% if is_incremental() %} where tax > 0 {% endif %}"),
    ],
    ['tests/r.sql', "select * from {{ ref('staged') }} where tax < 0"],
    ['models/r.yml', tested('not_null')],
    ['models/r.yml', tested('dbt_utils.not_constant')],
    ['snapshots/r.sql', snapshot],
  ])('links the read in %s: %s', (path, text) => {
    const packages = 'packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]';
    const files = { 'models/staged.sql': STAGED, 'models/between.sql': STAR, 'packages.yml': packages, [path]: text };
    expect(placesOf(files, edit)).toEqual(['error column-still-read models/staged.sql:1 vat']);
    expect(findingsOf(files, edit)[0].links.map(({ location }) => location.file.path)).toEqual([`/shop/${path}`]);
  });

  test.each([
    ['models/r.sql', "select tax from {{ ref('staged') }} join raw.other using (id)"],
    ['models/r.sql', "select net as tax from {{ ref('staged') }} order by tax"],
    ['models/r.sql', STAR],
    ['models/r.sql', "{{ config(enabled=false) }} select tax from {{ ref('staged') }}"],
    ['models/r.yml', tested('')],
    ['analyses/r.sql', "select tax from {{ ref('staged') }}"],
  ])('is silent on %s: %s', (path, text) => {
    expect(placesOf({ 'models/staged.sql': STAGED, [path]: text }, edit)).toEqual([]);
  });
});

test.each([
  "incremental_strategy='replace_where', incremental_predicates=['id > 0']",
  "incremental_strategy='microbatch', event_time='id', batch_size='day', begin='2024-01-01'",
])('on Databricks, a new column fails %s, which inserts by name', (config) => {
  const [before, now] = ['select 1 as id', 'select 1 as id, 2 as tax'].map((select) => ({
    'models/m.sql': incremental(select, config),
  }));
  expect(findingsOf(before, now, { adapter: 'databricks' })).toMatchObject([
    { severity: 'error', message: expect.stringContaining('takes every column of the query') },
  ]);
});
