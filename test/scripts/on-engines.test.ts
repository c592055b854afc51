// Hazards of scripts, run on a real engine. Their fixes are tried in test/fixes/.
import { describe, expect, test } from 'vitest';
import { clickhouse } from '../engines/clickhouse';
import { duckdb } from '../engines/duckdb';
import { postgres } from '../engines/postgres';
import { fixed, severities } from './findings';

/** `prices` holds days 1 to 3, and `feed` days 2 to 4. */
async function warehouse(engine) {
  const database = await engine.fresh();
  await database.run(`
    create table prices (day int primary key, amount int);
    create table feed (day int primary key, amount varchar);
    insert into prices values (1, 1), (2, 1), (3, 1);
    insert into feed values (2, '20'), (3, '30'), (4, '40')`);
  return database;
}

const daysIn = async (database, table = 'prices') =>
  (await database.rows(`select day from ${table} order by day`)).flat();

describe.each([postgres, duckdb])('$dialect', (engine) => {
  test.each([
    [3, 2, 'warning', [1, 2, 2, 3, 4]],
    [2, 3, 'warning', [1, 3, 4]],
    [2, 2, '', [1, 2, 3, 4]],
  ])(
    'delete-insert-mismatch: deleting from day %i and inserting from day %i',
    async (deleted, inserted, severity, days) => {
      const script = `delete from log where day >= ${deleted}; insert into log select day from feed where day >= ${inserted}`;
      const database = await warehouse(engine);
      await database.run(`create table log as select day from prices; ${script}`);
      expect([severities('delete-insert-mismatch', engine.dialect, script), await daysIn(database, 'log')]).toEqual([
        severity,
        days,
      ]);
    },
  );
});

describe('clickhouse', () => {
  const partsOf = async (database) =>
    (
      await database.rows("select name from system.parts where table = 't' and active and database = currentDatabase()")
    ).flat();

  async function after(script) {
    const database = await clickhouse.fresh();
    await database.run(
      `create table t (id Int32, a Int32) engine = MergeTree order by id settings max_bytes_to_merge_at_max_space_in_pool = 0; ${script}`,
    );
    return database;
  }

  test('single-row-insert: each insert writes a part, and the joined insert writes one', async () => {
    const script = [1, 2, 3].map((id) => `insert into t values (${id}, 0);`).join('\n');
    expect(await partsOf(await after(script))).toHaveLength(3);

    const joined = await after(fixed('single-row-insert', 'clickhouse', script));
    expect(await partsOf(joined)).toHaveLength(1);
    expect(await joined.rows('select id from t order by id')).toEqual([[1], [2], [3]]);
  });

  test('clickhouse-mutation: a change of one row replaces its whole part', async () => {
    const mutation = 'alter table t update a = 1 where id = 7 settings mutations_sync = 1';
    const database = await after('insert into t select number, 0 from numbers(1000)');
    const [before] = await partsOf(database);
    await database.run(mutation);
    expect(await partsOf(database)).not.toContain(before);
    expect(severities('clickhouse-mutation', 'clickhouse', mutation)).toBe('info');
  });
});
