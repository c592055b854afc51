// Each cell holds its own table and column, so what a query returns shows what the engine bound each name to.
import { describe, expect, test } from 'vitest';
import { lineageIn } from '../../server/src/analysis/columns/lineage';
import { namesOfScript } from '../../server/src/analysis/columns/names';
import { outputOf } from '../../server/src/analysis/columns/results';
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
        const names = namesOfScript(
          scriptOf(workspaceOf({ 'q.sql': tables + query }, { settings: { dialect } }), 'q.sql'),
        );
        const ours = outputOf(names).list.map((column) =>
          lineageIn(names, column)
            .links.map(({ table, name }) => `${table.name}.${name}`)
            .join(),
        );
        expect.soft([query, ...ours]).toEqual([query, ...(await database.rows(query))[0]]);
      }
    }, 60_000);
  },
);
