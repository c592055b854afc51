import { describe, expect, it } from 'vitest';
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

const chain = {
  'models/s.yml': 'sources: [{name: web, tables: [{name: orders}]}]',
  'models/rates.sql': 'select 1 as id',
  'models/a.sql': "select id, cents from {{ source('web', 'orders') }}",
  'models/b.sql': "select a.cents / 100 as euros from {{ ref('a') }} a join {{ ref('rates') }} r on r.id = a.id",
  'models/c.sql': "select euros as net from {{ ref('b') }}",
  'models/d.sql': "select net from {{ ref('c') }}",
  'models/e.sql': "select 1 as one from {{ ref('c') }}",
};

it('follows a trail past the depth to its source, and draws nothing else there', () => {
  const graph = graphOf(chain, 'models/d.sql', { depth: 1, column: 'net' });
  expect(edgesOf(graph)).toEqual(['a => b', 'b => c', 'c => d', 'web.orders => a']);
  expect(graph.nodes.map(({ column }) => column)).toEqual(['net', 'net', 'euros', 'cents', 'cents']);
  expect(graph).toMatchObject({ overflows: [], note: 'It comes from web.orders.cents.' });
});

it('lists the readers that a trail has past the depth', () => {
  const { nodes, overflows } = graphOf(chain, 'models/b.sql', { depth: 1, column: 'euros' });
  expect(nodes.map(({ name }) => name)).not.toContain('d');
  expect(overflows).toMatchObject([
    { of: 'model.shop.c', side: 'children', lit: true, nodes: [{ name: 'd', column: 'net' }] },
  ]);
});

it('lights a column of a source that no file lists, but none that a model is known to lack', () => {
  const ofSource = graphOf(chain, 'models/s.yml', { depth: 1, focus: 'source.shop.web.orders', column: 'cents' });
  expect([ofSource.column, edgesOf(ofSource)]).toEqual(['cents', ['web.orders => a']]);
  expect(graphOf(chain, 'models/d.sql', { depth: 1, column: 'gone' })).toMatchObject({
    columns: ['net'],
    column: undefined,
  });
});

it('says so when a trail starts in a table that has no card', () => {
  const files = { ...chain, 'models/a.sql': 'select id, cents from legacy.orders' };
  expect(graphOf(files, 'models/d.sql', { depth: 1, column: 'net' }).note).toBe('It comes from legacy.orders.cents.');
});

describe('a trail that stops at a macro which lists columns', () => {
  const tools = {
    'packages.yml': 'packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]',
    'dbt_packages/dbt_utils/dbt_project.yml': 'name: dbt_utils',
    'dbt_packages/dbt_utils/macros/star.sql': `{% macro star(from, prefix='') %}
      {% for column in adapter.get_columns_in_relation(from) %}
        {{ prefix }}{{ adapter.quote(column.name) | trim }}{{ ',' if not loop.last }}
      {% endfor %}{% endmacro %}`,
  };
  const star = "{{ dbt_utils.star(source('web', 'orders')) }}";
  const selecting = (items) => ({ ...chain, 'models/a.sql': `select ${items} from {{ source('web', 'orders') }} o` });
  const trailIn = (files) => graphOf(files, 'models/d.sql', { depth: 1, column: 'net' });

  it.each([star, `1 as one, ${star}`, "{{ dbt_utils.star(source('web', 'orders'), 'o.') }}"])(
    'names the macro, the table and the remedy: %s',
    (items) => {
      expect(trailIn({ ...tools, ...selecting(items) }).note).toBe(
        'The trail is incomplete. What dbt_utils.star gives in a is unknown. Only the warehouse knows all the columns of web.orders. Run dbt docs generate, which saves them in catalog.json.',
      );
    },
  );

  it('is whole once that remedy is taken', () => {
    const columns = { id: { index: 1 }, cents: { index: 2 } };
    const catalog = JSON.stringify({ sources: { 'source.shop.web.orders': { columns } } });
    const graph = trailIn({ ...tools, ...selecting(star), 'target/catalog.json': catalog });
    expect([graph.note, edgesOf(graph).at(-1)]).toEqual(['It comes from web.orders.cents.', 'web.orders => a']);
  });

  it('asks for the package where that is missing', () => {
    expect(trailIn({ 'packages.yml': tools['packages.yml'], ...selecting(star) }).note).toBe(
      'The trail is incomplete. What dbt_utils.star gives in a is unknown. The package dbt_utils is not installed. Run dbt deps.',
    );
  });
});
