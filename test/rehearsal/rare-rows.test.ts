// Faults that only particular rows bring out, each beside a load that must still hold.
import { describe, expect, it } from 'vitest';
import { assumptionsOf } from '../../server/src/rehearsal/result';
import { subjectsIn } from '../../server/src/rehearsal/subjects/subjects';
import { model } from '../lint/refresh-support';
import { onEngine, pathOf, workspaceOf } from '../support/workspace';
import { modelRehearser } from './model-harness';
import { loadsIn, outcomeOf } from './script-harness';

const { rehearse, rehearsalOf, whenOf, failsWhen, assumedBy } = modelRehearser();

const KEY = "unique_key='id'";
const CHANGED = 'updated_at > (select max(updated_at) from $this)';

const declaring = (declaration: string) => ({
  orders: `meta: {refresh_lens: {${declaration}}}, columns: [{name: id, data_tests: [unique]}]`,
});

describe('values that recur', () => {
  it("repeats a window's partition where the key's other part cannot recur", async () => {
    const numbered =
      'select distinct id, customer_id, placed_at, row_number() over (partition by customer_id order by placed_at) as n from $orders';
    const [config, recent] = [
      "unique_key=['id', 'customer_id'], incremental_strategy='merge'",
      '[[where placed_at >= current_date - 3]]',
    ];
    const renamed = (sql: string) => sql.replace(/\bid\b/g, 'ticket');
    expect(await failsWhen(renamed(config), renamed(`${numbered} ${recent}`))).toBe('new rows arrive');
    expect(await failsWhen(renamed(config), renamed(`select * from (${numbered}) o ${recent}`))).toBe('holds');
  });

  it('sends a value through one arm of a union, and later through another', async () => {
    const arm = (table: string) =>
      `select kind, min(placed_at) as first_at, max(placed_at) as last_at from ${table} group by 1`;
    const select = `select kind, min(first_at) as first_at, max(last_at) as last_at from (${arm('$orders')} union all ${arm('$receipts')}) u`;
    const since = "(select max(last_at) - interval '1 day' from $this)";
    expect(await failsWhen("unique_key='kind'", `${select} [[where last_at >= ${since}]] group by 1`)).toMatch(
      /one arm of a union/,
    );
    expect(await failsWhen("unique_key='kind'", `${select} group by 1 [[having max(last_at) >= ${since}]]`)).toBe(
      'holds',
    );
  });

  it.each([
    ['one table', '$orders o'],
    [
      'two that are joined for each day',
      '$orders o join $receipts r on r.shop = o.shop and r.paid_at::date = o.placed_at::date [[and r.paid_at >= current_date - 9]]',
    ],
  ])('parts the rows of one group and day by the edge of a window, in %s', async (_, from) => {
    const since = (start: string) =>
      failsWhen(
        "unique_key=['shop', 'day']",
        `select o.shop, o.placed_at::date as day, count(distinct o.placed_at) as n, max(o.placed_at) as last_at
        from ${from} [[where o.placed_at >= ${start}]] group by 1, 2`,
      );
    expect(await since("(select max(last_at) from $this) - interval '48 hours'")).toBe('new rows arrive');
    expect(await since('(select max(day) from $this) - 2')).toBe('holds');
  });

  it("repeats a window's partition on which new rows are joined along with their time", async () => {
    const orders =
      'tests: [{dbt_utils.unique_combination_of_columns: {combination_of_columns: [account, transaction_id]}}]';
    const recent = (time: string) => `${time} >= current_date - 3`;
    const running = `select o.account, o.placed_at, sum(r.amount) over (partition by o.account order by o.placed_at) as balance
      from $orders o join $receipts r on r.account = o.account and r.paid_at = o.placed_at`;
    const config = "unique_key=['account', 'placed_at']";
    const filteredFirst = `${running} [[where ${recent('o.placed_at')} and ${recent('r.paid_at')}]]`;
    expect(await failsWhen(config, filteredFirst, { orders })).toBe('new rows arrive');
    expect(await failsWhen(config, `select * from (${running}) b [[where ${recent('placed_at')}]]`, { orders })).toBe(
      'holds',
    );
  });

  it('keeps a value that recurs with its tenant', async () => {
    const sql = `with sales as (
        select source_relation, customer_id, placed_at, sum(amount) as amount from $orders [[where placed_at > (select max(placed_at) from $this)]]
        group by 1, 2, 3
      )
      select *, sum(amount) over (partition by customer_id order by placed_at)
        [[+ coalesce((select max(t.total) from $this t where t.customer_id = s.customer_id and t.source_relation = s.source_relation), 0)]] as total
      from sales s`;
    expect(await failsWhen('', sql)).toBe('holds');
    expect(await failsWhen('', sql.replaceAll('source_relation', 'region'))).toBe('new rows arrive');
  });

  it('assumes that a grouped column which the key lacks goes with the key', async () => {
    const groupedBy = (items: string, groups: string) =>
      assumedBy(
        "unique_key=['shop', 'day'], incremental_strategy='merge'",
        `select shop, placed_at::date as day, ${items} from $orders [[where placed_at >= current_date - 3]] group by ${groups}`,
      );
    const assumption = 'the rows of orders that give one key agree in region';
    expect(await groupedBy('region', '1, 2, 3')).toContain(assumption);
    expect(await groupedBy('max(region) as region', '1, 2')).not.toContain(assumption);
  });

  it("brings a row with the watermark's own value, although the input's key has that day in it", async () => {
    const files = {
      'models/daily.sql':
        "{{ config(materialized='incremental', unique_key=['day', 'shop']) }} select placed_at::date as day, shop, amount from {{ source('shop', 'orders') }}",
    };
    const comparing = (operator: string) =>
      assumedBy(
        "unique_key=['day', 'shop']",
        `select day, shop, sum(amount) as total from {{ ref('daily') }} [[where day ${operator} (select max(day) from $this)]] group by 1, 2`,
        { files },
      );
    const assumption = "no row arrives later with the watermark's own value";
    expect(await comparing('>')).toContain(assumption);
    expect(await comparing('>=')).not.toContain(assumption);
  });
});

it.each(['due_at < now()', "date_trunc('year', placed_at) + interval '1 year' > now()"])(
  'lets the clock pass a time that a column tests: %s',
  async (test) => {
    const select = `select id, updated_at, ${test} as flag from $orders`;
    expect(await failsWhen(KEY, `${select} [[where ${CHANGED}]]`)).toBe('time passes');
    expect(await failsWhen(KEY, select)).toBe('holds');
  },
);

describe('an update', () => {
  it('moves a time', async () => {
    const select = 'select id, shipped_at, created_at, updated_at from $orders';
    const byCreation = '[[where created_at > (select max(created_at) from $this)]]';
    const options = declaring('updates: [shipped_at]');
    expect(await failsWhen(KEY, `${select.replace(', updated_at', '')} ${byCreation}`, options)).toMatch(
      /moves a time/,
    );
    expect(await failsWhen(KEY, `${select} [[where ${CHANGED}]]`, options)).toBe('holds');
  });

  it('moves the very time that the load goes by, if that is declared', async () => {
    const sql =
      'select placed_at::date as day, count(*) as n from $orders [[where placed_at >= current_date - 3]] group by 1';
    expect(await failsWhen("unique_key='day'", sql, declaring('updates: [placed_at]'))).toMatch(/moves a time/);
    expect(await failsWhen("unique_key='day'", sql, declaring('updates: [status]'))).toBe('holds');
  });

  it.each(['amount > 0', 'amount >= 0.5', 'amount between 1 and 50', 'amount < 100'])(
    'takes a row out of %s',
    async (filter) => {
      const select = 'select id, amount, updated_at from $orders';
      const options = declaring('updates: [amount]');
      expect(await failsWhen(KEY, `${select} where ${filter} [[and ${CHANGED}]]`, options)).toMatch(/out of a filter/);
      const pruning = `${KEY}, post_hook="delete from {{ this }} where id not in (select id from {{ source('shop', 'orders') }} where ${filter})"`;
      expect(await failsWhen(pruning, `${select} where ${filter} [[and ${CHANGED}]]`, options)).toBe('holds');
    },
  );

  it.each([
    ['t.city <> s.city', 'an update changes only the plan of a row of customers'],
    ['t.city <> s.city and t.plan <> s.plan', 'an update changes only the city of a row of customers'],
    ['(t.city <> s.city or t.plan <> s.plan)', 'holds'],
  ])('changes one column alone, under %s', async (test, when) => {
    const script = `merge into t using customers s on t.id = s.id
      when matched and ${test} then update set city = s.city, plan = s.plan
      when not matched then insert (id, city, plan) values (s.id, s.city, s.plan);`;
    const files = { 'refresh-lens.yml': 'tables: {customers: {updates: [city, plan]}}' };
    expect(whenOf(await rehearse(loadsIn('postgres', script, files)[0]))).toBe(when);
  });

  it.each([
    ['revision', 'true'],
    ['row_hash', '[city, row_hash]'],
  ])('leaves no %s as it was', async (column, updates) => {
    const script = `merge into t using customers s on t.id = s.id
      when matched and t.${column} <> s.${column} then update set city = s.city, ${column} = s.${column}
      when not matched then insert (id, city, ${column}) values (s.id, s.city, s.${column});`;
    const files = { 'refresh-lens.yml': `tables: {customers: {updates: ${updates}}}` };
    expect(whenOf(await rehearse(loadsIn('postgres', script, files)[0]))).toBe('holds');
  });

  it('moves no time that is only inherited from a source of which any column may change', async () => {
    const staged = "{{ config(materialized='table') }} select id, placed_at from {{ source('shop', 'orders') }}";
    const sql = `select placed_at::date as day, count(*) as n from {{ ref('staged') }}
      [[where placed_at >= current_date - 3]] group by 1`;
    const options = { ...declaring('updates: true'), files: { 'models/staged.sql': staged } };
    expect(await failsWhen("unique_key='day'", sql, options)).toBe('holds');
  });
});

it('adds no column to an input for the period of a snapshot that selects a star', async () => {
  const snapshot = `{% snapshot s %}{{ config(${KEY}, strategy='timestamp', updated_at='updated_at') }}
    select * from {{ source('shop', 'orders') }} {% endsnapshot %}`;
  const workspace = workspaceOf(model(KEY, 'select 1 as id', { 'snapshots/s.sql': snapshot }), onEngine('postgres'));
  expect(outcomeOf(await rehearse(subjectsIn(workspace, pathOf('snapshots/s.sql'))[0]))).toBe('holds');
});

describe('a satellite', () => {
  const LATEST = `select customer_hk, customer_hashdiff from (
    select *, row_number() over (partition by customer_hk order by load_datetime desc) as n from $this) v where n = 1`;
  const absentFrom = (versions: string, more = '') => `[[and not exists (select 1 from (${versions}) t
    where t.customer_hk = s.customer_hk and t.customer_hashdiff = s.customer_hashdiff ${more})]]`;

  it.each([
    ['postgres', 'md5(cast(born_on as varchar))'],
    ['sqlserver', "convert(char(64), hashbytes('SHA2_256', cast(born_on as varchar)), 2)"],
  ])('on %s has a time that changes and changes back', async (engine, hashdiff) => {
    const hashKey = hashdiff.replace('born_on', 'id');
    const sql = (versions: string) => `select customer_hk, customer_hashdiff, born_on, load_datetime from (
      select ${hashKey} as customer_hk, ${hashdiff} as customer_hashdiff, cast(born_on as date) as born_on,
        load_datetime, updated_at from $orders) s where 1 = 1 ${absentFrom(versions)}`;
    const config = "incremental_strategy='append'";
    expect(await failsWhen(config, sql('select * from $this'), { engine })).toMatch(/changes and changes back/);
    expect(await failsWhen(config, sql(LATEST), { engine })).toBe('holds');
  });

  const fromLog = (watermark: string, guard: string) => `with staged as (
      select md5(id) as customer_hk, md5(city) as customer_hashdiff, city, load_datetime from $orders ${watermark}
    ), ordered as (
      select *, lag(customer_hashdiff) over (partition by customer_hk order by load_datetime) as previous from staged
    )
    select customer_hk, customer_hashdiff, city, load_datetime from ordered s
    where previous is distinct from customer_hashdiff ${guard}`;
  const PAST_WATERMARK = '[[where load_datetime > (select max(load_datetime) from $this)]]';
  const ONLY_THE_FIRST = absentFrom(LATEST, 'and s.previous is null');

  it('gets a change and its reversal in one run', async () => {
    expect(await failsWhen('', fromLog(PAST_WATERMARK, absentFrom(LATEST)))).toMatch(/a change and its reversal/);
    expect(await failsWhen('', fromLog(PAST_WATERMARK, ONLY_THE_FIRST))).toBe('holds');
  });

  it('with no watermark assumes that its stage keeps no earlier version', async () => {
    const assumption = "orders holds only the latest of a key's stored versions";
    const rehearsal = await rehearsalOf('', fromLog('', ONLY_THE_FIRST));
    expect(rehearsal.verdict).toBe('holds');
    expect(assumptionsOf(rehearsal).map(({ story }) => story.assumption)).toContain(assumption);
    expect(await assumedBy('', fromLog(PAST_WATERMARK, ONLY_THE_FIRST))).not.toContain(assumption);
  });
});

it.each([
  ["(select coalesce(max(updated_at), '1900-01-01') from t)", 'fails'],
  ["'{{ ds }}'", 'fails'],
  // That is how a table keeps just the last days.
  ['current_date - 3', 'holds'],
])('a script that deletes what it has not read since %s: %s', async (start, verdict) => {
  const load = (
    kept: string,
  ) => `merge into t using (select id, updated_at from customers where updated_at >= ${start}) s on t.id = s.id
    when matched then update set updated_at = s.updated_at
    when not matched then insert (id, updated_at) values (s.id, s.updated_at);
    delete from t where id not in (select id from customers ${kept});`;
  const verdictOf = async (script: string) => (await rehearse(loadsIn('postgres', script)[0])).verdict;
  expect(await verdictOf(load(`where updated_at >= ${start}`))).toBe(verdict);
  expect(await verdictOf(load(''))).toBe('holds');
});

it("reads the columns of BigQuery's pivot by the alias of its aggregate", async () => {
  const totalsSince = (start: string) =>
    failsWhen(
      "unique_key='day'",
      `with spread as (select * from (select date(placed_at) as day, kind, amount from $orders [[where placed_at >= ${start}]])
        pivot (sum(amount) as total for kind in (1, 2, 3, 4, 5)))
      select day, total_1, total_2, total_3, total_4, total_5 from spread`,
      { engine: 'bigquery' },
    );
  expect(await totalsSince('timestamp_sub(current_timestamp(), interval 1 day)')).toBe('new rows arrive');
  expect(await totalsSince('timestamp(date_sub(current_date(), interval 1 day))')).toBe('holds');
});

describe('a key that is narrower than that of its input', () => {
  const parent = {
    'models/visits.sql':
      "{{ config(materialized='incremental', unique_key=['id', 'day']) }} select id, day, updated_at from {{ source('shop', 'orders') }}",
  };
  const load = `select id, day, updated_at from {{ ref('visits') }} [[where ${CHANGED}]]`;
  const ASSUMPTION = 'no two rows of visits have the same id, though its key allows it';

  it('is an assumption', async () => {
    expect(await assumedBy(KEY, load, { files: parent })).toContain(ASSUMPTION);
  });

  it('is none where the load has the whole key, or takes the latest row', async () => {
    expect(await assumedBy("unique_key=['id', 'day']", load, { files: parent })).not.toContain(ASSUMPTION);
    const latest = `select distinct on (id) * from (${load}) v order by id, updated_at desc`;
    expect(await assumedBy(KEY, latest, { files: parent })).not.toContain(ASSUMPTION);
  });
});
