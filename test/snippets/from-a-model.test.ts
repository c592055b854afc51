// The patterns that need more than the open model's own text.
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../server/src/dialects/adapters/adapters';
import { allSnippets } from '../../server/src/snippets/catalog';
import { snippetChoices, sourceNamesFor } from '../../server/src/snippets/choices';
import { cursorIn } from '../support/workspace';
import { completionsIn, pick, snippetsFor } from './typing';

const ORDERS = "select 1 as order_id, 'new' as status, now() as updated_at";
const OPEN = { 'models/orders.sql': `${ORDERS}‸` };

function choicesOn(adapter, files = OPEN) {
  const { workspace, path, offset } = cursorIn(files, { adapter });
  return snippetChoices(workspace, path, offset, '');
}

test('every pattern is offered in a model, as itself or as what does the same in dbt', () => {
  const ownSomewhere = ADAPTERS.flatMap(({ name }) => choicesOn(name))
    .filter(({ description }) => !description.includes('Inserts instead'))
    .map(({ name }) => name);
  expect(allSnippets().filter(({ name }) => !ownSomewhere.includes(name))).toEqual([]);
});

test.each(['postgres', 'duckdb', 'snowflake', 'bigquery'])('a model on %s has each pattern of a script', (adapter) => {
  const offered = choicesOn(adapter).map(({ name }) => name);
  expect([...snippetsFor(adapter).keys()].filter((name) => !offered.includes(name))).toEqual([]);
});

test('type 2 creates a snapshot, and leaves the model as it is', () => {
  const { 'snapshots/orders_snapshot.sql': snapshot, ...others } = pick('scd2', OPEN, { source: 'orders' });
  expect(others).toEqual({ 'models/orders.sql': ORDERS });
  expect(snapshot).toMatch(/^\{% snapshot orders_snapshot %\}[^]*unique_key='order_id'[^]*ref\('orders'\)/);
});

test('a new file goes in the project’s own folder, and takes no name that is in use', () => {
  const files = {
    ...OPEN,
    'dbt_project.yml': 'name: shop\nprofile: shop\nsnapshot-paths: [history]',
    'models/Orders_Snapshot.sql': '',
    'history/orders_snapshot_2.sql': '',
    'macros/m.sql': '{% macro orders_retention() %}{% endmacro %}',
  };
  expect(Object.keys(pick('scd2', files))).toContain('history/orders_snapshot_3.sql');
  expect(pick('keep-by-reload', files)['models/orders.sql']).toContain('{{ orders_retention_2() }}');
});

test('a model that has properties is not described again', () => {
  const described = { ...OPEN, 'models/shop.yml': 'models: [{name: orders}]' };
  expect(choicesOn('postgres', described).map(({ name }) => name)).not.toContain('properties');
});

test('a snapshot may be of the open model, and retention asks for no source', () => {
  const { workspace, path } = cursorIn({ ...OPEN, 'models/users.sql': '' });
  expect(sourceNamesFor(workspace, path, 'scd2')).toEqual(['orders', 'users']);
  expect(sourceNamesFor(workspace, path, 'merge')).toEqual(['users']);
  expect(sourceNamesFor(workspace, path, 'keep-by-rename')).toEqual([]);
});

test('the completion of such a pattern takes the prefix away, and leaves the rest to the client', () => {
  expect(completionsIn({ 'models/a.sql': 'scd2:us‸', 'models/users.sql': '' })).toMatchObject([
    { insert: '', span: { start: 0, end: 7 }, pattern: { name: 'scd2', source: 'users' } },
  ]);
});

test('the columns that a snippet proposes follow the conventions of refresh-lens.yml', () => {
  const files = { 'models/orders.sql': 'select 1 as order_id, now() as created_at, now() as geaendert‸' };
  const snapshotWith = (more) =>
    pick('snapshot-timestamp', { ...files, ...more }, { source: 'orders' })['snapshots/orders_snapshot.sql'];
  expect(snapshotWith({})).toContain("updated_at='created_at'");
  expect(snapshotWith({ 'refresh-lens.yml': 'conventions: {change-time: [geaendert]}' })).toContain(
    "updated_at='geaendert'",
  );
});
