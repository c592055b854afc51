import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findingsIn } from '../support/lint';
import { onEngine, workspaceOf } from '../support/workspace';
import { KEY, KEY_CASES, NEW, overwriting, RMT } from './key-cases';
import { blamed, fixed, model, script } from './refresh-support';

describe.each(Object.entries(KEY_CASES))('%s', (rule, cases) => {
  test.for(cases)('%s', ([, files, expected, engine]) => {
    expect(blamed(rule, files, engine)).toEqual(expected);
  });
});

test.for([
  ['merge-no-key', model(KEY, 'select id from $orders'), "incremental_strategy='merge', unique_key", 'trino'],
  [
    'nullable-key',
    model(KEY, "select case when n > 0 then 'a' end as id from $orders"),
    "coalesce(case when n > 0 then 'a' end, 'none')",
  ],
  [
    'overwrite-partial-partition',
    overwriting('ts > (select max(ts) from $this)'),
    'ts >= date_trunc((select max(ts) from {{ this }}), day)',
    'bigquery',
  ],
  [
    'this-outside-incremental',
    model(KEY, `select id from $orders where n > 0 and ${NEW}`),
    'n > 0 {% if is_incremental() %}and ts',
  ],
  ['replacing-without-final', script('select count() from s as x', RMT), 's as x final', 'clickhouse'],
])('the fix of %s', ([rule, files, text, engine]) => {
  expect(fixed(rule, files, engine)).toEqual({ text: expect.stringContaining(text), left: [] });
});

test('a total is found behind any chain of CTEs', () => {
  const chain = Array.from({ length: 3000 }, (_, index) => `c${index + 1} as (select id, n, ts from c${index})`);
  const sql = `with c0 as (select * from $orders [[where ${NEW}]]), ${chain.join()} select id, sum(n) as n from c3000 group by 1`;
  expect(blamed('partial-aggregate', model(KEY, sql))).toEqual(['warning: sum(n)']);
});

test('no rule fails on a half-typed file', () => {
  const samples = Object.values(KEY_CASES).flat();
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(), ([, files, , engine = 'postgres'], cut) => {
      const name = 'load.sql' in files ? 'load.sql' : 'models/m.sql';
      const typed = { ...files, [name]: files[name].slice(0, cut % files[name].length) };
      expect(() => findingsIn(workspaceOf(typed, onEngine(engine)))).not.toThrow();
    }),
  );
});
