// Changes inside CTEs leave each table as Postgres does, and their loads get the verdicts that Postgres bears out.
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { RunError } from '../../server/src/rehearsal/run-error';
import { Stage } from '../../server/src/rehearsal/stage';
import { worldOf } from '../../server/src/rehearsal/world/world-of';
import { postgres } from '../engines/postgres';
import { plainValue } from '../engines/translator';
import { workspaceOf } from '../support/workspace';
import { playOnPostgres } from './postgres-runs';
import { newEngine, rehearsalsOf } from './rehearsals';
import { expectSameEnding } from './replay';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();
const engine = newEngine();
afterAll(() => engine.close());

describe('one statement', () => {
  // Temporary tables are the script's own, so they hold these rows and no made-up ones.
  const SET_UP = `create temp table t (id int primary key, n int, day date default '2024-01-01');
    create temp table s (id int, n int); create temp table told (id int, n int);
    insert into t (id, n) values (1, 10), (2, 20), (3, 30); insert into s values (2, 5), (4, 7);`;
  const REPORT = `create table if not exists result (name text, id int, n int);
    insert into result select 't', id, n from t union all select 'told', id, n from told;`;
  const plain = (rows) => rows.map((row) => row.map(plainValue).join()).sort();

  async function onPostgres(script: string) {
    const database = await postgres.fresh();
    try {
      await database.run(script);
    } catch (error) {
      if (!error.message.startsWith('duplicate key')) throw error;
      return 'a repeated key';
    }
    return plain(await database.rows('select * from result'));
  }

  function rehearsed(script: string) {
    const subject = loadsIn('postgres', script).find(({ name }) => name === 'result');
    const outline = subject.outline();
    const world = worldOf(outline, { seesThroughViews: true, waivesFilters: false });
    return engine.withDatabase(async (database) => {
      const stage = new Stage(database, { ...world, waived: new Set() }, outline);
      const player = subject.playerOn(stage);
      const time = { clock: 0, start: 0 };
      stage.enter(0, 0);
      await player.firstRun(time);
      stage.empty(outline.target);
      // Only later runs look for errors.
      await player.nextRun(time);
      try {
        return plain(await stage.fetch(`select * from ${stage.tableAt(outline.target).sql}`));
      } catch (error) {
        if (error instanceof RunError) return 'a repeated key';
        throw error;
      }
    });
  }

  test.each([
    'with d as (delete from t where n > 10 returning id, n) insert into told select * from d',
    'with d (a, b) as (delete from t where id = 1 returning id, n + 1) insert into told select a, b from d',
    'with d as (delete from t using s where t.id < s.id returning t.id, t.n) insert into told select * from d',
    'with d as (delete from t returning id) insert into told select count(*), (select count(*) from d) from t',
    `with u as (update t set n = s.n from s where s.id = t.id returning t.id)
      insert into t (id, n) select id, n from s where not exists (select 1 from u where u.id = s.id)`,
    'with u as (update t set n = n + 1 where id < 3 returning *) insert into told select u.n, t.n from u join t using (id)',
    'with u as (update t x set n = x.n + s.n from s where s.id = x.id returning x.n, s.n as m) insert into told select * from u',
    'with u as (update t set id = n, n = id returning id, n * 2) insert into told select * from u',
    'with u as (update t set n = n / 4.0 + 0.1 returning id, n * 4) insert into told select * from u',
    'with u as (update t set n = 0 returning id) insert into told select id, n from t',
    'with u as (update t set n = 0) insert into told select id, n from t',
    'with i as (insert into t (id, n) select * from s on conflict do nothing returning id, n) insert into told select * from i',
    `with i as (insert into t (id, n) select * from s on conflict (id) do update set n = t.n + excluded.n returning *)
      insert into told select id, n from i`,
    `with i as (insert into t (id, n) select * from s on conflict (id) do update set n = 0 where t.n > 99 returning *)
      insert into told select id, extract(year from day) from i`,
    'with i as (insert into t (id, n) select id + 10, n from s returning id) update t set n = (select count(*) from i)',
    'with i as (insert into t (id, n) select id + 10, n from s returning id) delete from t where exists (select 1 from i)',
    `with fresh as (select * from s), d as (delete from t where id not in (select id from fresh)),
      u as (update t set n = fresh.n from fresh where fresh.id = t.id)
      insert into t (id, n) select * from fresh where id not in (select id from t)`,
    'with u as (update t set n = 99 where id = 1 returning id) delete from t where n > 25 and exists (select 1 from u)',
    'with d as (delete from t where id = 2) insert into t (id, n) select * from s',
    'with d as (delete from t where id = 2 returning id) insert into t (id, n) select id, 0 from d',
    'with d as (delete from t where id = 2), i as (insert into t (id, n) select * from s) select 1',
    'with i as (insert into t (id, n) select * from s), d as (delete from t where id = 2) select 1',
    `with d as (delete from t where id = 1 returning *), ids as (select id from d),
      i as (insert into told select id, 0 from ids returning id) insert into told select id, 1 from i`,
    `with m as (merge into t using s on s.id = t.id when matched then update set n = s.n)
      insert into told select id, n from t`,
    `create temp view big as select id, n from t where n > 10;
      with d as (delete from t returning id) insert into told select big.* from big join d using (id)`,
  ])('%s', async (statement) => {
    const script = `${SET_UP} ${statement}; ${REPORT}`;
    expect(await rehearsed(script)).toEqual(await onPostgres(script));
  });

  test('of any three changes to one table', async () => {
    const condition = fc.constantFrom('t.id = 2', 't.n >= 20', 't.n < 15', 't.id in (select id from s)');
    const change = fc.oneof(
      condition.map((where) => `delete from t where ${where}`),
      condition.map((where) => `update t set n = n + (select count(*) from t) * 5 where ${where}`),
      fc.constantFrom(
        'insert into t (id, n) select id, n from s',
        'insert into t (id, n) select id, n from s on conflict do nothing',
        'insert into t (id, n) select id + 10, n from t',
      ),
    );
    const property = fc.asyncProperty(change, change, change, async (a, b, c) => {
      const statement = `with a as (${a} returning id, n), b as (${b}), c as (${c}) insert into told select * from a`;
      const script = `${SET_UP} ${statement}; ${REPORT}`;
      expect(await rehearsed(script)).toEqual(await onPostgres(script));
    });
    await fc.assert(property, { numRuns: 25 });
  });
});

describe('a load', () => {
  const TABLES = `create table orders (id int primary key, shop int, amount int, updated_at timestamp);
    create table copies (id int primary key, amount int, updated_at timestamp);
    create table totals (shop int primary key, amount int, updated_at timestamp);`;
  const newerThan = (table: string) => `updated_at > (select coalesce(max(updated_at), '1900-01-01') from ${table})`;
  const upsert = (table: string, key: string, rows: string) => `with fresh as (${rows}),
    upd as (update ${table} set amount = fresh.amount, updated_at = fresh.updated_at
      from fresh where fresh.${key} = ${table}.${key} returning ${table}.${key})
    insert into ${table} select * from fresh where not exists (select 1 from upd where upd.${key} = fresh.${key})`;
  const FILES = { 'tables.sql': TABLES, 'refresh-lens.yml': 'tables: {orders: {updates: [amount]}}' };
  const rehearsalOf = (script: string) => rehearse(loadsIn('postgres', script, FILES)[0]);
  const ROWS = 'select id, amount, updated_at from orders';

  test.each([
    upsert('copies', 'id', `${ROWS} where ${newerThan('copies')}`),
    'with moved as (delete from inbox returning id, amount) insert into archive (id, amount) select * from moved',
    `with moved as (delete from inbox where at < now() - interval '1 day' returning *)
      insert into archive (id, at) select id, at from moved`,
    `with gone as (delete from kept) insert into kept (id, amount, updated_at) ${ROWS}`,
    `create procedure load_copies() language plpgsql as $$ declare total int; begin
      with i as (insert into copies ${ROWS} where ${newerThan('copies')} on conflict (id)
        do update set amount = excluded.amount, updated_at = excluded.updated_at returning id)
      select count(*) into total from i; end $$`,
  ])('holds: %s', async (script) => {
    const rehearsal = await rehearsalOf(script);
    expect([outcomeOf(rehearsal), rehearsal.waived]).toEqual(['holds', []]);
  });

  test('whose upsert totals only the new rows ends as it does on Postgres', async () => {
    const rows = `select shop, sum(amount) as amount, max(updated_at) as updated_at from orders
      where ${newerThan('totals')} group by shop`;
    const script = upsert('totals', 'shop', rows);
    const { story } = failuresOf(await rehearsalOf(script))[0];
    const { database } = await playOnPostgres(TABLES, script, story);
    const contents = async () => ({
      columns: ['shop', 'amount', 'updated_at'],
      rows: await database.rows('select * from totals'),
    });
    const table = await contents();
    await database.run(`delete from totals; ${script}`);
    expectSameEnding(story.ending, table, await contents());
  });

  test('that inserts before its CTE deletes stops where Postgres does', async () => {
    const script = `with gone as (delete from copies) insert into copies ${ROWS}`;
    const { story } = failuresOf(await rehearsalOf(script))[0];
    const { error } = await playOnPostgres(TABLES, script, story);
    expect(error).toEqual({ run: story.ending.run, message: expect.stringMatching(/^duplicate key/) });
  });

  test.each([
    [
      'with m as (merge into inbox using orders on false when not matched then do nothing returning 1 as id) insert into archive (id) select id from m',
      'This form of RETURNING',
    ],
    [
      `with i as (insert into archive (id, amount, at) ${ROWS} where updated_at > last_loaded('archive')) select 1`,
      'Its watermark comes from last_loaded()',
    ],
  ])('is not run: %s', async (script, reason) => {
    expect(outcomeOf(await rehearsalOf(script))).toContain(reason);
  });
});

test("a hook's CTE that changes the model's table is not passed over", async () => {
  const hook = 'with gone as (delete from {{ this }} returning id) insert into audit select id from gone';
  const workspace = workspaceOf({
    'models/sources.yml': 'sources: [{name: shop, tables: [{name: orders}]}]',
    'models/m.sql': `{{ config(materialized='incremental', pre_hook="{% if is_incremental() %}${hook}{% endif %}") }}
      select id from {{ source('shop', 'orders') }}`,
  });
  const [rehearsal] = await rehearsalsOf(workspace, ['m']);
  expect(outcomeOf(rehearsal)).toMatch(/^A change inside a CTE/);
});
