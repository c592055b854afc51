import { describe, expect, test } from 'vitest';
import { clickhouse } from './clickhouse';
import { duckdb } from './duckdb';
import { postgres } from './postgres';

describe.each([postgres, duckdb, clickhouse])('$dialect', (engine) => {
  test('gives rows in one form, and forgets them', async () => {
    const first = await engine.fresh();
    await first.run(`
      create table t (id bigint primary key, name varchar null, day date, seen timestamp);
      insert into t values (1, 'a', '2024-01-02', '2024-01-02 03:04:05'); -- a comment; with a semicolon
      insert into t values (2, null, '2024-01-03', '2024-01-03 00:00:00');
      -- the end`);
    expect(await first.rows('select * from t order by id')).toEqual([
      [1, 'a', '2024-01-02', '2024-01-02 03:04:05'],
      [2, null, '2024-01-03', '2024-01-03 00:00:00'],
    ]);

    const second = await engine.fresh();
    await expect(second.rows('select * from t')).rejects.toThrow(/does not exist|Unknown table/);
  });
});
