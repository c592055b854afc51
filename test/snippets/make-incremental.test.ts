import { expect, test } from 'vitest';
import { applyEdits } from '../../server/src/base/edit';
import { makeIncrementalActions } from '../../server/src/ide/make-incremental';
import { cursorIn } from '../support/workspace';

function refactor(model: string, more = {}, adapter = 'postgres') {
  const { workspace, path, offset } = cursorIn({ 'models/orders.sql': model, ...more }, { adapter });
  const [action] = makeIncrementalActions(workspace, path, offset);
  return action && { title: action.title, text: applyEdits(workspace.files.get(path).text, action.changes[0].edits) };
}

const TABLE = "{{ config(materialized='table'‸) }}\n";
const INCREMENTAL = "{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='id') }}\n";
const filter = (value: string) => `{% if is_incremental() %}
WHERE ${value} >= (
    SELECT COALESCE(MAX(updated_at), TIMESTAMP '1900-01-01 00:00:00')
    FROM {{ this }}
  ) OR ${value} IS NULL
{% endif %}
`;

test('adds the key, the strategy and a watermark', () => {
  expect(refactor(`${TABLE}select id, o.changed as updated_at from raw.orders o -- all of them`)).toEqual({
    title: 'Make incremental: load by updated_at, with id as the key (it must be unique)',
    text: `${INCREMENTAL}select id, o.changed as updated_at from raw.orders o -- all of them\n${filter('o.changed')}`,
  });
});

test('filters the result where the time is worked out', () => {
  const ctes = 'with o as (select * from raw.orders)\n';
  const query = 'select id, cast(changed as timestamp) as updated_at from o';
  expect(refactor(TABLE + ctes + query).text).toBe(
    `${INCREMENTAL}${ctes}SELECT * FROM (\n${query}\n) s\n${filter('s.updated_at')}`,
  );
});

test("takes the key from a test of the model's only source, under the model's name for it", () => {
  const more = {
    'models/stg.sql': 'select * from raw.orders',
    'models/stg.yml': 'models: [{name: stg, columns: [{name: id, data_tests: [unique]}]}]',
  };
  expect(refactor(`${TABLE}select customer_id, id as number, updated_at from {{ ref('stg') }}`, more).title).toBe(
    'Make incremental: load by updated_at, with number as the key',
  );
});

const STALE = {
  'a join': 'select o.id, c.name, o.updated_at from raw.orders o join raw.customers c on c.id = o.customer_id',
  'a filter on a status': "select id, updated_at from raw.orders where status = 'open'",
  'a filter in a CTE': "with o as (select * from raw.orders where status = 'open') select id, updated_at from o",
  'a lookup': 'select id, (select max(rate) from raw.rates) as rate, updated_at from raw.orders',
  'a total': 'select id, max(updated_at) as updated_at, sum(amount) as total from raw.orders group by id',
  'a window': 'select id, updated_at, sum(amount) over (order by id) as total from raw.orders',
  'a union': 'select id, updated_at from raw.orders union all select id, updated_at from raw.returns',
  'a limit': 'select id, updated_at from raw.orders order by id limit 5',
  'an age': 'select id, current_date - ordered_on as age, updated_at from raw.orders',
};

test.each(Object.entries(STALE))('is not offered where %s would go stale, in the model or before it', (_, query) => {
  expect(refactor(TABLE + query)).toBeUndefined();
  expect(refactor(`${TABLE}select id, updated_at from {{ ref('stg') }}`, { 'models/stg.sql': query })).toBeUndefined();
});

test('takes the key from a test, keeps CRLF, and writes the config that the project had set', () => {
  const more = {
    'dbt_project.yml': 'name: shop\nprofile: shop\nmodels: {+materialized: table}',
    'models/orders.yml': 'models: [{name: orders, columns: [{name: number, data_tests: [unique]}]}]',
  };
  const { title, text } = refactor('‸select id, number,\r\n  updated_at from raw.orders\r\n', more, 'athena');
  expect(title).toBe('Make incremental: load by updated_at, with number as the key');
  expect(text).toBe(
    `{{ config(
    materialized='incremental',
    incremental_strategy='merge',
    unique_key='number',
    table_type='iceberg'
) }}

select id, number,
  updated_at from raw.orders
${filter('updated_at')}`.replaceAll('\n', '\r\n'),
  );
});

test.each([
  ['a view', '‸select id, updated_at from raw.orders'],
  ['a model with no time column', `${TABLE}select id from raw.orders`],
  ['a time that a change leaves alone', `${TABLE}select id, created_at from raw.orders`],
  ["another table's id", `${TABLE}select customer_id, updated_at from raw.orders`],
  ['a cursor in the query', `${TABLE.replace('‸', '')}select id, updated_at from raw.orders‸`],
  [
    'a total that a branch writes',
    `${TABLE}{% if true %}select id, max(t) as updated_at from o group by id{% endif %}`,
  ],
])('is not offered for %s', (_, model) => {
  expect(refactor(model)).toBeUndefined();
});
