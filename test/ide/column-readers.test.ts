import { expect, test } from 'vitest';
import { ownedColumnOf } from '../../server/src/analysis/lineage/column-steps';
import { readingsBelow } from '../../server/src/ide/columns/readers';
import { referencesAt } from '../../server/src/ide/navigation';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { cursorIn, CURSOR, nodeOf, profileFor, workspaceOf } from '../support/workspace';
import { placeOf } from './cursor';

const SHOP = {
  'models/stg.sql': "select id, cents / 100 as amo‸unt, note from {{ source('raw', 'orders') }}",
  'models/whole.sql': "select * from {{ source('raw', 'orders') }}",
  'models/kept.sql':
    "{{ config(materialized='incremental', unique_key='amount') }}\nselect amount from {{ ref('stg') }}",
  'models/filtered.sql': "select 1 as n from {{ ref('kept') }} where amount > 0",
  'models/joined.sql': "select s.id from {{ ref('stg') }} s join (select 1 as n) o on o.n = s.amount",
  'models/grouped.sql': "select count(*) as n from {{ ref('stg') }} group by amount",
  'models/spared.sql': "with s as (select * from {{ ref('stg') }}) select note from s",
  'tests/positive.sql': "select * from {{ ref('stg') }} where amount < 0",
  'tests/noted.sql': "select * from {{ ref('stg') }} where note is null",
  'models/shop.yml': `sources: [{name: raw, tables: [{name: orders}]}]
models:
- name: stg
  columns: [{name: amount, data_tests: [not_null]}, {name: note, data_tests: [not_null]}]
- name: joined
  columns: [{name: id, data_tests: [{relationships: {to: "ref('kept')", field: amount}}]}]
exposures:
- {name: board, type: dashboard, depends_on: ["ref('kept')"]}`,
};

function readingsOf(files, name, column) {
  const readings = readingsBelow([ownedColumnOf(nodeOf(workspaceOf(files), name), column)]);
  const lines = readings.map(({ of, reader, use, into, isCertain }) =>
    [`${of.owner.name}.${of.name}`, reader.name ?? reader.path, use + (isCertain ? '' : '?'), into?.name].join(' '),
  );
  return lines.map((line) => line.trim()).sort();
}

test('selects, joins, filters, groups, configs, tests and exposures read a column, and an unused star does not', () => {
  expect(readingsOf(SHOP, 'stg', 'amount')).toEqual([
    'kept.amount board exposure?',
    'kept.amount filtered filter',
    'kept.amount kept config',
    'kept.amount relationships_joined_id__amount__ref_kept_ test',
    'stg.amount grouped rows',
    'stg.amount joined join',
    'stg.amount kept select amount',
    'stg.amount not_null_stg_amount test',
    'stg.amount positive test',
  ]);
});

test('a column that only the warehouse lists goes on through a star', () => {
  expect(readingsOf(SHOP, 'orders', 'country')).toEqual(['orders.country whole select country']);
});

test('a Python model, and a missing macro that is given the name, may read it', () => {
  const files = {
    'packages.yml': 'packages: [{package: acme/tools, version: 1.0.0}]',
    'models/stg.sql': 'select 1 as id, 2 as amount',
    'models/learnt.py': 'def model(dbt, session):\n  return dbt.ref("stg")',
    'models/given.sql': "select {{ tools.round('amount') }} as n from {{ ref('stg') }}",
    'models/other.sql': "select {{ tools.round('id') }} as n from {{ ref('stg') }}",
  };
  expect(readingsOf(files, 'stg', 'amount')).toEqual(['stg.amount given unknown?', 'stg.amount learnt unknown?']);
});

test('hooks read a column, of their own model or of a parent', () => {
  const files = {
    'models/stg.sql': `{{ config(materialized='table', post_hook="update {{ this }} set note = 'big' where amount > 9") }}
      select 1 as id, 2 as amount, 'a' as note, 3 as spare`,
    'models/kept.sql': `{{ config(materialized='incremental',
        pre_hook="{% if is_incremental() %}insert into {{ this }} (n) select amount from {{ ref('stg') }}{% endif %}") }}
      select id as n from {{ ref('stg') }}`,
  };
  expect(readingsOf(files, 'stg', 'amount')).toEqual(['stg.amount kept select n', 'stg.amount stg filter']);
  expect(readingsOf(files, 'stg', 'spare')).toEqual([]);
});

test("a script's update and delete read the table that they change", () => {
  const files = {
    'models/stg.sql': 'select 1 as id, 2 as amount, 3 as gross',
    'load/a.sql': 'update main.stg set gross = amount * 2;',
    'load/b.sql': 'delete from main.stg where id < 0;',
  };
  expect(readingsOf(files, 'stg', 'amount')).toEqual(['stg.amount /shop/load/a.sql select gross']);
  expect(readingsOf(files, 'stg', 'id')).toEqual(['stg.id /shop/load/b.sql filter']);
});

test('a column is followed through scripts', () => {
  const files = {
    'models/stg.sql': 'select 1 as id, 2 as amount',
    'load/a.sql': 'insert into totals (total) select sum(amount) from main.stg;',
    'load/b.sql': 'insert into flags (n) select 1 from totals where total > 0;',
  };
  expect(readingsOf(files, 'stg', 'amount')).toEqual([
    'stg.amount /shop/load/a.sql select total',
    'totals.total /shop/load/b.sql filter',
  ]);
});

test('references go through the models that select it, to tests and exposures', () => {
  const { workspace, path, offset } = cursorIn(SHOP);
  expect(referencesAt(workspace, path, offset, false).map(placeOf).sort()).toEqual([
    'models/filtered.sql:1 amount',
    'models/grouped.sql:1 amount',
    'models/joined.sql:1 amount',
    'models/kept.sql:1 amount',
    'models/kept.sql:2 amount',
    'models/shop.yml:4 amount',
    'models/shop.yml:4 not_null',
    'models/shop.yml:6 relationships',
    'models/shop.yml:8 board',
    'tests/positive.sql:1 amount',
  ]);
});

test('the command line lists them by column', () => {
  const { root } = folderOf({
    ...SHOP,
    'dbt_project.yml': 'name: shop\nprofile: shop',
    'profiles.yml': profileFor('postgres'),
    'models/stg.sql': SHOP['models/stg.sql'].replace(CURSOR, ''),
  });
  const readers = (...args) => runCli(root, 'lineage', ...args, '--readers').stdout;
  expect(readers('stg', '--column', 'amount')).toMatch(/^stg\.amount\n(?: {2}.*\n)*? {2}model joined joins on it\n/);
  expect(readers('spared', '--column', 'note')).toBe('Nothing here reads spared.note.\n');
  expect(JSON.parse(readers('kept', '--column', 'amount', '--format', 'json')).readers).toContainEqual({
    column: 'model.shop.kept.amount',
    kind: 'model',
    id: 'model.shop.filtered',
    name: 'filtered',
    file: 'models/filtered.sql',
    use: 'filter',
    into: null,
    config: null,
    certain: true,
  });
});
