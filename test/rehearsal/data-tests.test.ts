// Made-up rows keep to what dbt's tests say, on a source or on the view that stages it.
import { describe, expect, it } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { modelRehearser } from './model-harness';

const { failsWhen, rehearsalOf } = modelRehearser();

const BY_CUSTOMER = "unique_key='customer_id'";
const STAGE = 'select order_id, customer_id, placed_at, status, cast(fee as int) as fee from SOURCE';

const staged = (columns: string, sql = STAGE) => ({
  files: {
    'models/stg.sql': sql.replace('SOURCE', "{{ source('shop', 'orders') }}"),
    'models/stg.yml': `models: [{name: stg, columns: [${columns}]}]`,
  },
});

/** Adds each run's totals to those that are stored. */
const runningTotals = (totals: string, columns: string, from = "{{ ref('stg') }}") => `
  with n as (select customer_id, ${totals}, max(placed_at) as last_at from ${from}
    [[where placed_at > (select max(last_at) from $this)]] group by 1)
  select n.customer_id, n.last_at, ${columns} from n [[left join $this t on t.customer_id = n.customer_id]]`;

describe('not_null', () => {
  const sql = runningTotals('sum(case when fee is not null then fee end) as v', 'n.v [[+ coalesce(t.v, 0)]] as v');

  it('of a view keeps NULL out of the column that it copies', async () => {
    expect(await failsWhen(BY_CUSTOMER, sql, staged('{name: fee}'))).not.toBe('holds');
    expect(await failsWhen(BY_CUSTOMER, sql, staged('{name: fee, data_tests: [not_null]}'))).toBe('holds');
  });
});

describe('unique', () => {
  const sql = runningTotals('count(distinct order_id) as v', 'n.v [[+ coalesce(t.v, 0)]] as v');
  const unique = '{name: order_id, data_tests: [unique]}';

  it('of a view keeps a value from coming again', async () => {
    expect(await failsWhen(BY_CUSTOMER, sql, staged('{name: order_id}'))).toBe('new rows arrive');
    expect(await failsWhen(BY_CUSTOMER, sql, staged(unique))).toBe('holds');
  });

  it('of a view that groups says nothing of the rows behind it', async () => {
    const totals = 'select customer_id, count(*) as n, min(placed_at) as first_at from SOURCE group by 1';
    const copy = "select * from {{ ref('stg') }} [[where first_at > (select max(first_at) from $this)]]";
    const options = staged('{name: customer_id, data_tests: [unique]}', totals);
    expect(await failsWhen(BY_CUSTOMER, copy, options)).toBe('new rows arrive');
  });
});

describe('accepted_values', () => {
  const accepting = (name: string, values: string) =>
    `{name: ${name}, data_tests: [{accepted_values: {arguments: {values: [${values}]}}}]}`;
  const totals = `count(*) filter (where status = 'paid') as paid,
    count(*) filter (where status = 'refunded') as refunded, count(*) as total`;
  const columns = `n.paid [[+ coalesce(t.paid, 0)]] as paid, n.refunded [[+ coalesce(t.refunded, 0)]] as refunded,
    n.total [[+ coalesce(t.paid + t.refunded, 0)]] as total`;

  it('rules out a third value, on a view or a source', async () => {
    const statuses = accepting('status', 'paid, refunded');
    expect(await failsWhen(BY_CUSTOMER, runningTotals(totals, columns), staged('{name: status}'))).not.toBe('holds');
    expect(await failsWhen(BY_CUSTOMER, runningTotals(totals, columns), staged(statuses))).toBe('holds');
    const ofSource = runningTotals(totals, columns, '$orders');
    expect(await failsWhen(BY_CUSTOMER, ofSource, { orders: `columns: [${statuses}]` })).toBe('holds');
  });

  it('limits what a row adds to a sum', async () => {
    const sql = `select customer_id, sum(stars) > 12 as v from $orders [[where placed_at >= current_date - 3]] group by 1`;
    const rehearsal = await rehearsalOf(BY_CUSTOMER, sql, { orders: `columns: [${accepting('stars', '1, 3, 5')}]` });
    const cells = failuresOf(rehearsal)[0].story.runs.flatMap(({ changes }) => changes.flatMap(({ cells }) => cells));
    expect(cells.filter(({ name }) => name === 'stars').map(({ text }) => text)).toEqual(['5', '5', '5']);
  });
});
