// Each cell holds its own table and column, so what a query returns shows what the engine bound each name to.
import { describe, expect, test } from 'vitest';
import { lineageIn } from '../../server/src/analysis/lineage/links';
import { writtenInto } from '../../server/src/analysis/lineage/script-lineage';
import { trailFrom } from '../../server/src/analysis/lineage/trail';
import { tableGraphOf } from '../../server/src/analysis/lineage/table-graph';
import { loweredScript } from '../../server/src/semantic/lowered';
import { scriptOf, workspaceOf } from '../support/workspace';
import { clickhouse } from './clickhouse';
import { duckdb } from './duckdb';
import { postgres } from './postgres';

const EVERYWHERE = [
  'select * from a cross join b',
  'select b.*, a.x from a cross join b',
  'with a as (select y as x from b) select x from a',
  'select * from (select z as first, x from a) as q',
  'select (select y from b) as v from a',
  'with c as (select * from a), d as (select z, x as id from c) select * from d',
];

const CASES = [
  [
    postgres,
    '',
    [
      ...EVERYWHERE,
      'select z as x, x as w from a',
      'select z as x, x as z from a',
      'select * from a as r (p, q)',
      'with recursive c as (select * from b), b as (select z from a) select * from c',
      'with c as (select * from b), b as (select z from a) select * from c',
      'select l.v from a, lateral (select z as v) as l',
      'select (select x from b) from a',
      'select * from (select z, id from a) as q join (select id from a) as r using (id)',
      'select (select id from b) from a',
      'select "X", X from (select x, z as "X" from a) as q',
    ],
  ],
  [
    duckdb,
    '',
    [
      ...EVERYWHERE,
      'select z as x, x as w from a',
      'select z as v, v as w from a',
      'select z as x, x as z from a',
      'select * exclude (id) replace (x as z) from a',
      'select "X" from a',
      'select * from (select z, id from a) as q join (select id from a) as r using (id)',
    ],
  ],
  [
    clickhouse,
    'engine = Memory',
    [
      ...EVERYWHERE,
      'select z as x, x as w from a',
      'select v as w, z as v from a',
      'select * except (id) from a',
      'with z as v select v from a',
      'select * from (select z, id from a) as q join (select id from a) as r using (id)',
      'with z as x select x from a',
      'with trim(x) as x select x from a',
      'with c as (select * from d), d as (select z from a) select * from c',
      'select X, x from (select x, z as X from a)',
    ],
  ],
] as const;

describe.each(CASES.map(([engine, ...rest]) => [engine.dialect, engine, ...rest] as const))(
  'on %s',
  (dialect, engine, storage, queries) => {
    test('each output column is a copy of what we say', async () => {
      const tables = `create table a (id text, x text, z text) ${storage}; create table b (id text, y text) ${storage};`;
      const database = await engine.fresh();
      await database.run(tables);
      await database.run(`insert into a values ('a.id', 'a.x', 'a.z')`);
      await database.run(`insert into b values ('b.id', 'b.y')`);

      for (const query of queries) {
        const lowered = loweredScript(
          scriptOf(workspaceOf({ 'q.sql': tables + query }, { settings: { dialect } }), 'q.sql'),
        );
        const ours = lowered.query.columns.list.map((column) =>
          lineageIn(column)
            .links.map(({ table, name }) => `${table.name}.${name}`)
            .join(),
        );
        expect.soft([query, ...ours]).toEqual([query, ...(await database.rows(query))[0]]);
      }
    }, 60_000);
  },
);

test('a bare name in a subquery is the outer column where the inner table lacks it, so both are candidates', async () => {
  const query = 'select (select x from b) from a';
  const database = await postgres.fresh();
  await database.run("create table a as select 'a.x' as x; create table b as select 'b.y' as y");
  const [[without]] = await database.rows(query);
  await database.run("alter table b add x text default 'b.x'");
  const [[withIt]] = await database.rows(query);

  const lowered = loweredScript(scriptOf(workspaceOf({ 'q.sql': query }), 'q.sql'));
  const { links } = lineageIn(lowered.query.columns.list[0]);
  expect(links.map(({ table, name, certain }) => [`${table.name}.${name}`, certain])).toEqual([
    [withIt, false],
    [without, false],
  ]);
}, 60_000);

test('two temporary tables of one name each lead to their own source', async () => {
  const load = (from, to) =>
    `create temp table w as select v from ${from}; create table ${to} as select v from w; drop table w;`;
  const script = load('a', 't') + load('b', 'u');
  const database = await postgres.fresh();
  await database.run(`create table a as select 'a' as v; create table b as select 'b' as v; ${script}`);

  const { tables } = tableGraphOf(workspaceOf({ 'q.sql': script }));
  for (const name of ['t', 'u']) {
    const table = tables.get(`table.${name}`);
    const [[source]] = await database.rows(`select v from ${name}`);
    expect([...table.parents].flatMap(({ parents }) => [...parents]).map(({ name }) => name)).toEqual([source]);
    expect(trailFrom(writtenInto(table, 'v')).links.map((link) => link.table.name)).toEqual([source]);
  }
}, 60_000);
