import { expect, test } from 'vitest';
import { applyEdits } from '../../server/src/base/edit';
import { makeIncrementalActions } from '../../server/src/ide/snippets/make-incremental';
import { cursorIn } from '../support/workspace';

function refactor(model: string, more = {}, adapter = 'postgres') {
  const { workspace, path, offset } = cursorIn({ 'models/orders.sql': model, ...more }, { adapter });
  const [action] = makeIncrementalActions(workspace, path, offset);
  return action && { title: action.title, text: applyEdits(workspace.files.get(path).text, action.changes[0].edits) };
}

const TABLE = "{{ config(materialized='table'‸) }}\n";
const INCREMENTAL = "{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='id') }}\n";
const filter = (start: string) => `{% if is_incremental() %}
${start} >= (
    SELECT COALESCE(MAX(updated_at), TIMESTAMP '1900-01-01 00:00:00')
    FROM {{ this }}
  )
{% endif %}
`;

test('adds the key, the strategy and a watermark', () => {
  expect(refactor(`${TABLE}select id, o.changed as updated_at from raw.orders o -- all of them`)).toEqual({
    title: 'Make incremental: load by updated_at, with id as the key (it must be unique)',
    text: `${INCREMENTAL}select id, o.changed as updated_at from raw.orders o -- all of them\n${filter('WHERE o.changed')}`,
  });
});

test('extends a WHERE', () => {
  const query = 'select id, updated_at from raw.orders where id > 0\n';
  expect(refactor(TABLE + query).text).toBe(INCREMENTAL + query + filter('  AND updated_at'));
});

test.each([
  'select id, max(updated_at) as updated_at, sum(amount) as total from o group by id',
  'select id, updated_at, sum(amount) over (order by id) as total from o',
  'select id, updated_at from o where id = 1 or id = 2',
  'select id, updated_at from o union all select id, updated_at from o',
  'select id, updated_at from o order by id limit 5',
])('filters the result of %s', (query) => {
  const ctes = 'with o as (select * from raw.orders)\n';
  expect(refactor(TABLE + ctes + query).text).toBe(
    `${INCREMENTAL}${ctes}SELECT * FROM (\n${query}\n) s\n${filter('WHERE s.updated_at')}`,
  );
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
${filter('WHERE updated_at')}`.replaceAll('\n', '\r\n'),
  );
});

test.each([
  ['a view', '‸select id, updated_at from raw.orders'],
  ['a model with no time column', `${TABLE}select id from raw.orders`],
  ['a cursor in the query', `${TABLE.replace('‸', '')}select id, updated_at from raw.orders‸`],
  [
    'a total that a branch writes',
    `${TABLE}{% if true %}select id, max(t) as updated_at from o group by id{% endif %}`,
  ],
])('is not offered for %s', (_, model) => {
  expect(refactor(model)).toBeUndefined();
});
