// A range that takes in the first instant of the next period goes wrong in a backfill, as it does on Postgres.
import { expect, test } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { playOnPostgres } from './postgres-runs';
import { expectSameEnding } from './replay';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

const tablesWith = (type: string) => `create table orders (id int primary key, placed ${type});
  create table copies (id int, placed ${type});`;
const CLOSED = "placed between '{{ ds }}' and '{{ next_ds }}'";
const HALF_OPEN = "placed >= '{{ ds }}' and placed < '{{ next_ds }}'";
const WHOLE_DAY = "placed between '{{ ds }}' and '{{ ds }} 23:59:59'";

const reload = (deleted: string, inserted: string) =>
  `delete from copies where ${deleted}; insert into copies select id, placed from orders where ${inserted}`;

const rehearsalOf = (script: string, type: string) =>
  rehearse(loadsIn('postgres', script, { 'tables.sql': tablesWith(type) })[0]);

test.each([
  ['loses a row', reload(CLOSED, HALF_OPEN), 'timestamp'],
  ['loses a day', reload(CLOSED, HALF_OPEN), 'date'],
  ['doubles a row', reload(HALF_OPEN, CLOSED), 'timestamp'],
])('a backfill %s', async (_, script, type) => {
  const [{ name, story }] = failuresOf(await rehearsalOf(script, type));
  expect([name, story.when]).toEqual(['rerun', expect.stringMatching(/^a period is run again after the next/)]);
  const { database } = await playOnPostgres(tablesWith(type), script, story);
  const contentsOf = async (table: string) => ({
    columns: ['id', 'placed'],
    rows: await database.rows(`select * from ${table}`),
  });
  expectSameEnding(story.ending, await contentsOf('copies'), await contentsOf('orders'));
});

test.each([
  reload(CLOSED, CLOSED),
  reload(WHOLE_DAY, WHOLE_DAY),
  reload(HALF_OPEN, HALF_OPEN),
  // A row at midnight is lost with no backfill, which is the scenario `tie`.
  reload(WHOLE_DAY, "placed > '{{ ds }}' and placed < '{{ next_ds }}'"),
  `insert into copies select id, placed from orders where ${CLOSED} and id not in (select id from copies)`,
])('%s holds', async (script) => {
  expect(outcomeOf(await rehearsalOf(script, 'timestamp'))).toBe('holds');
});
