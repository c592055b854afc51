import { describe, expect, test } from 'vitest';
import { ANTI, copy, KEY, since, WATERMARK_CASES } from './watermark-cases';
import { blamed, fixed, script } from './refresh-support';

describe.each(Object.entries(WATERMARK_CASES))('%s', (rule, cases) => {
  test.for(cases)('%s', ([, files, expected, engine]) => {
    expect(blamed(rule, files, engine)).toEqual(expected);
  });
});

test.for([
  [
    'not-in-null',
    copy('id not in (select id from t where ts > now())'),
    'not exists (select 1 from (select id as stored_key from t where ts > now()) loaded where stored_key = id)',
  ],
  [
    'clickhouse-anti-join',
    script(`${ANTI} and s.id > 0`),
    'left anti join t on t.id = s.id where  s.id > 0',
    'clickhouse',
  ],
  ['null-watermark', copy('ts > (select max(ts) from t)'), "coalesce(max(ts), date '1900-01-01')", 'trino'],
  ['watermark-strict', since(KEY, 'ts /* > */ > (select max(ts) from $this)'), 'ts /* > */ >= (select'],
  [
    'closed-window',
    copy('ts between (select max(ts) from t) and now()'),
    'ts > (select max(ts) from t) and ts <= now()',
  ],
])('the fix of %s', ([rule, files, text, engine]) => {
  expect(fixed(rule, files, engine)).toEqual({ text: expect.stringContaining(text), left: [] });
});
