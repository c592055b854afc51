// A rehearsal tells of a division by zero where Postgres stops at one, and fails no load for what only made-up rows do.
import { expect, test } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { playOnPostgres } from './postgres-runs';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

const TABLES = `create table sales (id int primary key, amount int, cost int, units int, sold_at timestamp);
  create table rates (id int primary key, rate numeric, sold_at timestamp);`;
const IS_NEW = "sold_at > (select coalesce(max(sold_at), '1900-01-01') from rates)";

const perSale = (rate: string, condition = 'true') =>
  `insert into rates select id, ${rate}, sold_at from sales where ${IS_NEW} and ${condition}`;

/** Adds the new rows to a running total, and so is right but for its quotient. */
const runningTotal = (divisor: string) =>
  `insert into rates select 1, coalesce(count(*) * count(*) / ${divisor}, 0), max(sold_at) from sales where ${IS_NEW}
  on conflict (id) do update set rate = rates.rate + excluded.rate, sold_at = greatest(rates.sold_at, excluded.sold_at)`;

const rehearsalOf = (script: string, dialect = 'postgres') =>
  rehearse(loadsIn(dialect, script, { 'tables.sql': TABLES })[0], { shrinks: 'all' });

const zeroDivisorOf = ({ scenarios }) => scenarios.find(({ name }) => name === 'zero-divisor');

async function expectPostgresToStop(script: string, story) {
  const { error } = await playOnPostgres(TABLES, script, story);
  expect(story.ending).toEqual({ kind: 'error', run: error?.run, because: 'it divides by zero' });
  expect(error?.message).toBe('division by zero');
}

test.each([
  ['an empty increment', runningTotal('count(*)'), 'rerun'],
  ['a constant', perSale('amount / 0'), 'zero-divisor'],
  ['a constant in mod', perSale('mod(amount, 0)'), 'zero-divisor'],
  ['a constant that coalesce does not catch', perSale('coalesce(amount % 0, 1)'), 'zero-divisor'],
])('%s fails, at the run at which Postgres stops', async (_, script, scenario) => {
  const rehearsal = await rehearsalOf(script);
  expect(outcomeOf(rehearsal)).toBe(scenario);
  await expectPostgresToStop(script, failuresOf(rehearsal)[0].story);
});

test.each([
  ['amount / units', 'units is never zero', []],
  ['amount * 1.0 / (amount - cost)', 'amount - cost is never zero', ['division by zero']],
  ['mod(amount, units)', 'units is never zero', []],
  ['amount % units + amount / cost', 'no divisor is zero', []],
  ["extract(epoch from interval '1 hour' / units)", 'units is never zero', []],
  ['case when amount > 0 then 1 / (id * 0) end', 'id * 0 is never zero', ['division by zero']],
])('%s holds, and assumes that %s', async (rate, assumption, standIns) => {
  const rehearsal = await rehearsalOf(perSale(rate));
  const { story } = zeroDivisorOf(rehearsal);
  expect([rehearsal.verdict, story.assumption, rehearsal.standIns]).toEqual(['holds', assumption, standIns]);
  await expectPostgresToStop(perSale(rate), story);
});

test.each([
  perSale('amount / nullif(units, 0)'),
  perSale('case when units <> 0 then amount / units end'),
  perSale('amount / units', 'units > 0'),
  perSale('amount / 100'),
  perSale('mod(amount, 10)'),
  `with priced as (select *, amount / units as unused from sales) ${perSale('amount').replace('sales', 'priced')}`,
  runningTotal('nullif(count(*), 0)'),
])('no zero reaches %s', async (script) => {
  const { database } = await playOnPostgres(TABLES, script, { runs: [] });
  await database.run(`insert into sales values (1, 0, 0, 0, '2024-01-01'); ${script}; ${script}`);
  const rehearsal = await rehearsalOf(script);
  expect([rehearsal.verdict, zeroDivisorOf(rehearsal)?.story, rehearsal.standIns]).toEqual(['holds', undefined, []]);
});

test('a made-up zero does not hide a wrong quotient', async () => {
  const script = `insert into rates select 1, sum(amount) / sum(amount - cost), max(sold_at) from sales where ${IS_NEW}
    having count(*) > 0 on conflict (id) do update set rate = excluded.rate, sold_at = excluded.sold_at`;
  expect(outcomeOf(await rehearsalOf(script))).toBe('new-rows');
});

test.each([
  ['hive', []],
  ['mysql', ['division by zero']],
  ['duckdb', ['division by zero']],
])('on %s it need be no error', async (dialect, standIns) => {
  const rehearsal = await rehearsalOf(perSale('amount / (amount - cost)'), dialect);
  expect([rehearsal.verdict, zeroDivisorOf(rehearsal), rehearsal.standIns]).toEqual(['holds', undefined, standIns]);
});

/** As `runningTotal`, for engines that have no ON CONFLICT. */
const mergedTotal = (quotient: string) =>
  `merge into rates t using (select 1 as id, ${quotient} as rate, max(sold_at) as sold_at from sales where ${IS_NEW}) s on t.id = s.id
  when matched then update set rate = t.rate + s.rate, sold_at = coalesce(s.sold_at, t.sold_at)
  when not matched then insert (id, rate, sold_at) values (s.id, s.rate, s.sold_at)`;

test.each([
  ['spark', 'count(*)'],
  ['snowflake', 'nullifzero(count(*))'],
])('on %s, a load may expect NULL of a division by %s', async (dialect, divisor) => {
  const rehearsal = await rehearsalOf(mergedTotal(`coalesce(count(*) * count(*) / ${divisor}, 0)`), dialect);
  expect([rehearsal.verdict, zeroDivisorOf(rehearsal)?.story]).toEqual(['holds', undefined]);
});

test('a NULL quotient that spoils a total is told as NULL', async () => {
  const [failure] = failuresOf(await rehearsalOf(mergedTotal('count(*) * count(*) / count(*)'), 'spark'));
  expect(failure.story.summary).toContain('rates has rate NULL');
});
