import { expect, test } from 'vitest';
import { boundsOf, watermarksOf } from '../../server/src/analysis/predicates/row-bounds';
import { antiJoinsWithTarget } from '../../server/src/analysis/predicates/anti-joins';
import { lookupsOf } from '../../server/src/analysis/predicates/lookups';
import { distanceBetween } from '../../server/src/analysis/time/time-value';
import { scriptAt } from '../../server/src/project/scripts';
import { loadOfScript } from '../../server/src/semantic/load';
import { onEngine, ROOT, workspaceOf } from '../support/workspace';

function lastWriteOf(sql: string, engine = 'postgres') {
  const workspace = workspaceOf({ 'a.sql': sql }, onEngine(engine));
  return loadOfScript(scriptAt(workspace, `${ROOT}/a.sql`)).writes.at(-1);
}

test.for([
  ['dateadd(day, -7, current_date)', 'current_date - 3', 4, 'snowflake'],
  ["cast(now() - interval '2 days' as date)", 'current_date', 2],
  ['yesterday()', 'today()', 1, 'clickhouse'],
  ["'2024-02-28'", "date '2024-03-01'", 2],
  ["current_date - interval '1 month'", 'current_date - 27', 1],
  ["current_date - interval '1 month'", 'current_date - 30', undefined],
  ['now()', 'current_date', undefined],
  ['f(:day)', 'F( :day ) + 1', 1],
  ['f(:day)', 'f(:other)', undefined],
  ['?', '?', undefined],
  ['(select max(ts) from u)', '(select max(ts) from u)', undefined],
  ['100', '90', -10],
])('from %s to %s is %s', ([a, b, distance, engine]) => {
  const [lower, upper] = boundsOf(lastWriteOf(`delete from t where ts >= ${a} and ts < ${b}`, engine));
  expect([lower.side, upper.side]).toEqual(['lower', 'upper']);
  expect(distanceBetween(lower.limit, upper.limit)).toBe(distance);
});

test.for([
  ['insert into t select * from s where ts > (select max(ts) from t)', ['target']],
  ['insert into t with a as (select * from s where (select w from marks) < ts) select * from a', ['table']],
  ['declare @w date; select @w = max(ts) from t; insert into t select * from s where ts > @w', ['target'], 'sqlserver'],
  ['insert into t select * from s where ts > now() and ts > other', []],
])('the watermarks of %s', ([sql, expected, engine]) => {
  expect(watermarksOf(lastWriteOf(sql, engine)).map(({ from }) => from)).toEqual(expected);
});

test.for([
  ['where not exists (select 1 from t where t.id = s.id)', 'not exists'],
  ['where not s.id in (select t.id from t)', 'not in'],
  ['left join t on t.id = s.id where t.id is null', 'is null'],
  ['anti join t on t.id = s.id', 'anti join'],
  ['except select id from t', 'except'],
])('%s leaves out stored rows, by their id', ([rest, form]) => {
  const write = lastWriteOf(`insert into t select s.id from s ${rest}`, 'duckdb');
  expect(antiJoinsWithTarget(write).map((each) => each.form)).toEqual([form]);
  expect([...lookupsOf(write)]).toEqual([['id', 'matches']]);
});
