import { expect, it } from 'vitest';
import { treeOf } from '../../server/src/cli/lineage/tree';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';

const SHOP = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': profileFor('postgres'),
  'models/erp.yml': 'sources: [{name: erp, tables: [{name: pay, columns: [{name: id, tests: [unique]}]}]}]',
  'models/staged.sql': "select id, cents / 100 as amount from {{ source('erp', 'pay') }}",
  'models/totals.sql': "{{ config(materialized='table') }} select sum(amount) as total from {{ ref('staged') }}",
  'models/report.sql': "select * from {{ ref('totals') }}, {{ ref('staged') }}",
};

const lineage = (files: Record<string, string>, ...args: string[]) =>
  runCli(folderOf(files).root, 'lineage', ...args).stdout;

it('prints what each final model is made from', () => {
  expect(lineage(SHOP)).toBe(`report (view)
├─ totals (table)
│  └─ staged (view)
│     └─ erp.pay (source)
└─ staged (view, see above)
`);
});

it('prints both directions from a name', () => {
  expect(lineage(SHOP, 'totals', '--exclude', 'source:erp')).toBe(`Upstream
totals (table)
└─ staged (view)

Downstream
totals (table)
└─ report (view)
`);
});

it('follows a column', () => {
  expect(lineage(SHOP, 'totals', '--column', 'TOTAL')).toBe(`Upstream
totals.total
└─ staged.amount (aggregate)
   └─ erp.pay.cents (derived)

Downstream
totals.total
└─ report.total (copy)
`);
});

const SCRIPTS = {
  'etl/load.sql': `create table erp.pay_new as select id, euros * 100 as cents from raw.bank;
alter table erp.pay rename to pay_old; alter table erp.pay_new rename to pay; drop table erp.pay_old;`,
  'etl/export.sql': 'insert into outbox.sums (sent) select total from dw.main.totals;',
};

it('joins scripts and models', () => {
  expect(lineage({ ...SHOP, ...SCRIPTS }, '--select', '+etl/export.sql')).toBe(`outbox.sums (etl/export.sql)
└─ totals (table)
   └─ staged (view)
      └─ erp.pay (source)
         └─ erp.pay (etl/load.sql)
            └─ raw.bank
`);
});

it('follows a column through scripts and models, both ways', () => {
  const edgesFrom = (table: string, column: string) =>
    JSON.parse(lineage({ ...SHOP, ...SCRIPTS }, table, '--column', column, '--format', 'json')).edges.map(
      ({ from, to }) => `${from} > ${to}`,
    );
  const trail = [
    'model.shop.totals.total > table.outbox.sums.sent',
    'model.shop.staged.amount > model.shop.totals.total',
    'source.shop.erp.pay.cents > model.shop.staged.amount',
    'table.erp.pay.cents > source.shop.erp.pay.cents',
    'table.raw.bank.euros > table.erp.pay.cents',
  ];
  expect(edgesFrom('sums', 'sent')).toEqual(trail);
  expect(edgesFrom('RAW.BANK', 'euros')).toEqual(expect.arrayContaining(trail));
});

it('gives a program the selection with its tests', () => {
  const { edges } = JSON.parse(lineage(SHOP, '--select', '+staged', '--format', 'json'));
  expect(edges).toEqual([
    { from: 'source.shop.erp.pay', to: 'model.shop.staged' },
    { from: 'source.shop.erp.pay', to: expect.stringMatching(/^test.shop.source_unique_erp_pay_id\./) },
  ]);
});

it('keeps names as text in Mermaid', () => {
  const files = { ...SHOP, 'models/erp.yml': `sources: [{name: '"]<b>', tables: [{name: pay}]}]` };
  expect(lineage(files, '--select', 'source:* staged totals', '--format', 'mermaid')).toBe(`flowchart LR
  n0["#34;#93;#60;b#62;.pay"]
  n1["staged"]
  n2["totals"]
  n1 --> n2
`);
});

it('prints every link of a long cycle without indenting for ever', () => {
  const nodes = Array.from({ length: 10_000 }, (_, index) => ({ id: `m${index}`, name: `m${index}`, kind: 'model' }));
  const edges = nodes.map(({ id }, index) => ({ from: nodes[(index + 1) % nodes.length].id, to: id }));
  const lines = treeOf({ nodes, edges, focus: [] }).split('\n');
  expect(lines.filter((line) => line.includes('└─'))).toHaveLength(edges.length);
  expect(lines.filter((line) => line.length > 120)).toEqual([]);
});

it('a source is taken by the name that is printed for it, and other commands say how dbt selects it', () => {
  const { root } = folderOf({
    'dbt_project.yml': 'name: shop',
    'models/s.yml': 'sources: [{name: web, tables: [{name: orders}]}]',
    'models/a.sql': "select 1 from {{ source('web', 'orders') }}",
  });
  expect(JSON.parse(runCli(root, 'lineage', 'web.orders', '--format', 'json').stdout).edges).toEqual([
    { from: 'source.shop.web.orders', to: 'model.shop.a' },
  ]);
  expect(runCli(root, 'lineage', 'web.order').stderr).toContain('Did you mean web.orders?');
  expect(runCli(root, 'compile', 'web.orders').stderr).toContain('It is a source: write source:web.orders');
});
