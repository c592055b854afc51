// Aggregates that the usual rows leave the same, whether or not a run forgets a group's earlier rows.
import { describe, expect, it } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { modelRehearser } from './model-harness';

const { assumedBy, failsWhen, rehearsalOf } = modelRehearser();

const BY_CUSTOMER = "unique_key='customer_id'";
const RECENT = 'placed_at >= current_date - 3';
const OF_CHANGED_CUSTOMERS = `customer_id in (select customer_id from $orders where ${RECENT})`;

const perCustomer = (value: string, filter: string, having = '') =>
  `select customer_id, ${value} as v from $orders [[where ${filter}]] group by 1 ${having}`;

const UNLIKE = 'a group gets a row that is unlike its earlier one';
const THRESHOLD = "a group's total passes a threshold";

describe('a value of all the rows of a customer', () => {
  it.each([
    ["max(case when status = 'refunded' then 1 else 0 end)", UNLIKE],
    ["sum(case status when 'refunded' then 1 else 0 end)", UNLIKE],
    ["sum(case when status like 'ref%' then 1 else 0 end)", UNLIKE],
    ["avg(case when status = 'refunded' then 1.0 else 0 end)", UNLIKE],
    ["bool_and(status = 'paid')", UNLIKE],
    ["bool_or(status <> 'paid')", UNLIKE],
    ['sum(case when shipped_at is null then 1 else 0 end)', UNLIKE],
    ['sum(case when amount < 0 then amount else 0 end)', UNLIKE],
    ['count(*) filter (where amount > 1000)', UNLIKE],
    ['count(distinct status)', UNLIKE],
    ['bool_or(is_gift)', UNLIKE],
    ['bool_and(is_gift)', UNLIKE],
    ['max(amount) > 1000', UNLIKE],
    ['avg(amount) > 50', UNLIKE],
    ['count(*) > 1', THRESHOLD],
    ['10 <= count(*)', THRESHOLD],
    ["count(*) filter (where status = 'refunded') > 5", THRESHOLD],
    ['count(distinct placed_at::date) >= 6', THRESHOLD],
    ['count(distinct product) >= 5', THRESHOLD],
    ["case when coalesce(sum(amount), 0) > 1000 then 'gold' else 'plain' end", THRESHOLD],
    ['sum(price * quantity) >= 5000', THRESHOLD],
  ])('%s', async (value, when) => {
    expect(await failsWhen(BY_CUSTOMER, perCustomer(value, RECENT))).toBe(when);
    expect(await failsWhen(BY_CUSTOMER, perCustomer(value, OF_CHANGED_CUSTOMERS))).toBe('holds');
  });

  it.each(['count(*) > 1', 'count(*) > 20', 'sum(amount) > 1000'])('having %s', async (test) => {
    const verdictUnder = (filter: string) => failsWhen(BY_CUSTOMER, perCustomer('1', filter, `having ${test}`));
    expect(await verdictUnder(RECENT)).toBe(THRESHOLD);
    expect(await verdictUnder(OF_CHANGED_CUSTOMERS)).toBe('holds');
  });

  it.each(['count(*) >= 5', 'count(*) > 20'])('having %s, under a watermark', async (test) => {
    const since = 'placed_at > (select max(v) from $this)';
    const verdictUnder = (filter: string) =>
      failsWhen(BY_CUSTOMER, perCustomer('max(placed_at)', filter, `having ${test}`));
    expect(await verdictUnder(since)).toBe(THRESHOLD);
    expect(await verdictUnder(`customer_id in (select customer_id from $orders where ${since})`)).toBe('holds');
  });

  it('reaches a sum with rows that its filter lets through', async () => {
    const sql = (filter: string) =>
      `select customer_id from $orders where amount < 100 [[and ${filter}]] group by 1 having sum(amount) > 1000`;
    expect(await failsWhen(BY_CUSTOMER, sql(RECENT))).toBe(THRESHOLD);
    expect(await failsWhen(BY_CUSTOMER, sql(OF_CHANGED_CUSTOMERS))).toBe('holds');
  });

  it('holds where the stored value is taken in', async () => {
    const stored = '[[or coalesce((select t.v from $this t where t.customer_id = o.customer_id), false)]]';
    const sql = `select customer_id, bool_or(status = 'refunded') ${stored} as v from $orders o [[where ${RECENT}]] group by 1`;
    expect(await failsWhen(BY_CUSTOMER, sql)).toBe('holds');
  });

  it('tells the values that make the difference', async () => {
    const rehearsal = await rehearsalOf(BY_CUSTOMER, perCustomer('case when sum(amount) > 1000 then 1 end', RECENT));
    const cells = failuresOf(rehearsal)[0].story.runs.flatMap(({ changes }) => changes.flatMap(({ cells }) => cells));
    expect(cells.filter(({ name }) => name === 'amount').map(({ text }) => text)).toEqual(['501', '501']);
  });

  it('says so where a count is too high to be tried', async () => {
    const { omitted } = await rehearsalOf(BY_CUSTOMER, perCustomer('count(*) > 5000', RECENT));
    expect(omitted).toEqual(['a group whose total reaches 5001']);
  });

  it('assumes that a greatest value is the newest', async () => {
    const assumption = "a group's newest row of orders has its greatest amount";
    expect(await assumedBy(BY_CUSTOMER, perCustomer('max(amount)', RECENT))).toContain(assumption);
    expect(await assumedBy(BY_CUSTOMER, perCustomer('max(amount)', OF_CHANGED_CUSTOMERS))).not.toContain(assumption);
  });
});

describe.each([
  ['bool_or(is_gift)', UNLIKE],
  ['count(*) > 10', THRESHOLD],
])("%s of a shop's day", (value, when) => {
  const since = (start: string) =>
    failsWhen(
      "unique_key=['shop', 'day']",
      `select shop, placed_at::date as day, ${value} as v, max(placed_at) as last_at
      from $orders [[where placed_at > ${start}]] group by 1, 2`,
    );

  it.each(['(select max(last_at) from $this)', "now() - interval '48 hours'"])('fails since %s', async (start) => {
    expect(await since(start)).toBe(when);
  });

  it('holds since the start of a day', async () => {
    expect(await since('(select max(day) from $this) - 2')).toBe('holds');
  });
});
