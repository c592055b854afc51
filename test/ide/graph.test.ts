import { expect, it } from 'vitest';
import { lensesIn } from '../../server/src/ide/code-lenses';
import { lineageGraph } from '../../server/src/ide/graph/graph';
import { checkFile } from '../../server/src/lint/findings';
import { pathOf, workspaceOf } from '../support/workspace';

function graphOf(files, name, options) {
  const workspace = workspaceOf(files);
  return lineageGraph(workspace, pathOf(name), options, (path) => checkFile(workspace, path).findings)!;
}

function edgesOf({ nodes, edges }) {
  const nameOf = (id) => nodes.find((node) => node.id === id).name;
  return edges.map(({ from, to, lit }) => `${nameOf(from)} ${lit ? '=>' : '->'} ${nameOf(to)}`).sort();
}

const shop = {
  'models/s.yml':
    'sources: [{name: web, tables: [{name: orders}]}]\nmodels: [{name: sales, columns: [{name: id, tests: [unique]}]}]',
  'models/staged.sql': "select id, cents / 100 as euros from {{ source('web', 'orders') }}",
  'models/rates.sql': 'select 1 as id',
  'models/sales.sql': "select s.id, s.euros from {{ ref('staged') }} s join {{ ref('rates') }} r on r.id = s.id",
  'models/total.sql': "select sum(euros) as total from {{ ref('sales') }}",
  'models/broken.sql': "select s.id from {{ ref('sales') }} s, {{ ref('gone') }}",
};

it('draws as far as the depth, with findings and without tests', () => {
  const graph = graphOf(shop, 'models/sales.sql', { depth: 1 });
  expect(edgesOf(graph)).toEqual(['rates -> sales', 'sales -> broken', 'sales -> total', 'staged -> sales']);
  expect(graph.nodes.filter(({ errors }) => errors > 0).map(({ name }) => name)).toEqual(['broken']);
  expect(graph.columns).toEqual(['id', 'euros']);
});

it('lights the trail of a column in both directions', () => {
  const graph = graphOf(shop, 'models/sales.sql', { depth: 2, column: 'euros' });
  expect(edgesOf(graph).filter((edge) => edge.includes('=>'))).toEqual([
    'sales => total',
    'staged => sales',
    'web.orders => staged',
  ]);
  expect(graph.nodes.flatMap(({ trail }) => trail).sort()).toEqual(['cents', 'euros', 'euros', 'total']);
});

it('draws a dozen of 500 children, those on the trail among them, and lists the rest', () => {
  const children = Array.from({ length: 499 }, (_, index) => [
    `models/c${index}.sql`,
    "select id from {{ ref('hub') }}",
  ]);
  const files = {
    ...Object.fromEntries(children),
    'models/hub.sql': 'select 1 as id, 2 as rare',
    'models/z.sql': "select rare from {{ ref('hub') }}",
  };
  const { nodes, overflows } = graphOf(files, 'models/hub.sql', { depth: 3, column: 'rare' });
  expect(nodes).toHaveLength(13);
  expect(nodes.map(({ name }) => name)).toContain('z');
  expect(overflows.map(({ side, nodes }) => [side, nodes.length])).toEqual([['children', 488]]);
});

it('survives a cycle', () => {
  const files = { 'models/a.sql': "select x from {{ ref('b') }}", 'models/b.sql': "select x from {{ ref('a') }}" };
  expect(edgesOf(graphOf(files, 'models/a.sql', { depth: 20, column: 'x' }))).toEqual(['a -> b', 'b -> a']);
});

it('joins a script to the source that names its table, and lights a column through both', () => {
  const files = {
    ...shop,
    'load/orders.sql': 'insert into web.orders (id, cents) select id, total from landing.orders;',
  };
  expect(edgesOf(graphOf(files, 'load/orders.sql', { depth: 2, column: 'cents' }))).toEqual([
    'landing.orders => web.orders',
    'web.orders => staged',
    'web.orders => web.orders',
  ]);
});

it('shows one of the sources of a file when asked', () => {
  const files = { 'models/s.yml': 'sources: [{name: web, tables: [{name: a}, {name: b}]}]' };
  const names = (focus) => graphOf(files, 'models/s.yml', { depth: 1, focus }).nodes.map(({ name }) => name);
  expect([names(undefined), names('source.shop.web.b')]).toEqual([['web.a', 'web.b'], ['web.b']]);
});

const nightly = {
  'load/nightly.sql': `create table landing (id int);
    create view recent as select id from landing;
    insert into notes select id from landing;
    truncate table shops; insert into shops select id from recent;
    truncate table sales; insert into sales select id from notes;
    update load_log set finished = now();`,
};

it('centres a script on its last load, and not on the log that it keeps', () => {
  expect(graphOf(nightly, 'load/nightly.sql', { depth: 1 }).focus).toBe('table.sales');
});

it('centres on the table of the code lens that was selected', () => {
  const { focus } = lensesIn(workspaceOf(nightly), pathOf('load/nightly.sql')).find(({ title }) =>
    title.startsWith('shops'),
  )!;
  expect(edgesOf(graphOf(nightly, 'load/nightly.sql', { depth: 1, focus }))).toEqual(['recent -> shops']);
});

it('does not call a table loaded that a script only creates or updates', () => {
  const { nodes } = graphOf(nightly, 'load/nightly.sql', { depth: 1 });
  const labels = Object.fromEntries(nodes.map(({ name, pattern }) => [name, pattern]));
  expect(labels).toMatchObject({ landing: 'table', load_log: 'table', recent: 'view', sales: 'Truncate and reload' });
});
