import { describe, expect, test } from 'vitest';
import { QueryTerms } from '../../server/src/analysis/terms/query-terms';
import { termText } from '../../server/src/analysis/terms/term-text';
import { ValueTerms } from '../../server/src/analysis/terms/value-terms';
import { loweredOf } from '../../server/src/semantic/lowered';
import { nodeOf, workspaceOf } from '../support/workspace';

function lowered(sql, adapter = 'postgres') {
  const { query, sql: compiled } = loweredOf(nodeOf(workspaceOf({ 'models/m.sql': sql }, { adapter }), 'm'), 'first');
  return { query: query!, dialect: compiled.dialect };
}

function valueTerm(sql, adapter?) {
  const { query, dialect } = lowered(sql, adapter);
  return new ValueTerms({ dialect }).of(query.columns.list[0]!);
}

const ofExpression = (expression, adapter?) => valueTerm(`select ${expression} as v from s`, adapter).fingerprint;

function queryTerm(sql, adapter?) {
  const { query, dialect } = lowered(sql, adapter);
  return new QueryTerms({ dialect }).query(query);
}

describe('a value', () => {
  const BASE = "select md5(cast(id as text) || '|' || coalesce(x, '')) as v from s";

  test.each([
    "SELECT MD5( ((S.ID::VARCHAR) || '|') || COALESCE(s.X,'') ) AS V FROM s",
    "with c as (select id::text as k, ifnull(x, '') as n from s), d as (select * from c) select md5(k || '|' || n) as v from d",
    "select md5(a.id::text || '|' || coalesce(b.x, '')) from s a join s b on a.id = b.parent where a.id > 0",
  ])('is the same for %s', (sql) => expect(valueTerm(sql).fingerprint).toBe(valueTerm(BASE).fingerprint));

  test.each([
    ["'|'", "'||'"],
    ['text', 'varchar(3)'],
    ['(x,', '(y,'],
    ['(x,', '("X",'],
    ['md5', 'sha1'],
  ])('differs when %s becomes %s', (from, to) =>
    expect(valueTerm(BASE.replace(from, to)).fingerprint).not.toBe(valueTerm(BASE).fingerprint),
  );

  test.each([
    ['first_value(x) over (order by t nulls first)', 'first_value(x) over (order by t nulls last)'],
    ['first_value(x) over (order by t desc)', 'first_value(x) over (order by t desc nulls last)'],
    ['first_value(x) over (order by t)', 'first_value(x ignore nulls) over (order by t)'],
    ['lag(x) over (order by t)', 'lag(x) ignore nulls over (order by t)'],
    ['lag(x, 1) over (order by t)', 'lag(x, 2) over (order by t)'],
    ['sum(x) over (order by t)', 'sum(x) over (order by t rows unbounded preceding)'],
    ['sum(x) over (order by t rows 1 preceding)', 'sum(x) over (order by t rows 2 preceding)'],
    ['sum(x) over (order by t rows 1 preceding)', 'sum(x) over (order by t rows 1 preceding exclude current row)'],
    ['sum(x) over (partition by t)', 'sum(x) over (order by t)'],
    ['sum(x)', 'sum(distinct x)'],
    ['sum(x)', 'sum(x) filter (where t > 0)'],
    ["string_agg(x, ',' order by t)", "string_agg(x, ',' order by t nulls first)"],
    ["group_concat(x separator ',')", "group_concat(x separator ';')"],
    ['cast(x as int)', 'try_cast(x as int)'],
    ['toUInt8(x)', 'toInt64(x)'],
    ['getdate()', 'getutcdate()'],
    ["t + interval '1 day'", "t + interval '1 hour'"],
    ['(select y from u order by t limit 1)', '(select y from u order by t limit 1 offset 1)'],
    ['(select max(y) from u where u.k = s.k)', '(select max(y) from u where u.k = s.k and u.live)'],
    ['(select max(i.y) from s i where i.k < s.k)', '(select max(i.y) from s i where s.k < i.k)'],
    ['(select max(u.y) from u join w on u.k = w.k)', '(select max(u.y) from u left join w on u.k = w.k)'],
  ])('%s is not %s', (a, b) => expect(ofExpression(a)).not.toBe(ofExpression(b)));

  test.each([
    ['max(x) over (order by t)', 'max(x) over (order by t asc nulls last)', 'postgres'],
    ['max(x) over (order by t desc)', 'max(x) over (order by t desc nulls first)', 'postgres'],
    ['max(x) over (order by t desc)', 'max(x) over (order by t desc nulls last)', 'duckdb'],
    ['max(x) over (order by t)', 'max(x) over (order by t nulls first)', 'bigquery'],
    ['max(x) over (order by t)', 'max(x) over (order by t range unbounded preceding)', 'postgres'],
    ['max(x) over (partition by a, b)', 'max(x) over (partition by b, a)', 'postgres'],
    ['lag(x) over (order by t)', 'lag(x) respect nulls over (order by t)', 'snowflake'],
    ['dateadd(day, 1, t)', "t + interval '1 day'", 'snowflake'],
    ['now()', 'current_timestamp', 'postgres'],
    ['exists (select 1 from u where u.k = s.k)', 'exists (select * from u as i where s.k = i.k)', 'postgres'],
  ])('%s is %s on %s', (a, b, adapter) => expect(ofExpression(a, adapter)).toBe(ofExpression(b, adapter)));

  test.each([
    [BASE, "md5((cast(s.id as varchar) || '|' || coalesce(s.x, '')))"],
    [
      'select lag(x) ignore nulls over (partition by k order by t desc) from s',
      'lag(s.x) ignore nulls over(partition by s.k order by s.t desc nulls first)',
    ],
    ['select case when a > 0 then b else c end from s', 'case when (s.a > 0) then s.b else s.c end'],
    ['select (select u.y from u where u.k = s.k) from s', '(select u.y from u where (u.k = s.k))'],
  ])('%s reads like SQL', (sql, text) => expect(termText(valueTerm(sql))).toBe(text));

  test('aliases that define each other are unknown', () => {
    expect(valueTerm('select w + 1 as v, v + 1 as w', 'clickhouse').isKnown).toBe(false);
  });
});

describe('a query', () => {
  test.each([
    [
      'select a, b from s where a > 0 and b > 0',
      'with c as (select * from s where b > 0) select a, b from c where a > 0',
    ],
    ['select k, sum(x) from s group by k', 'select * from (select t.k, sum(t.x) as total from s t group by 1) q'],
    ['select s.a, u.b from s join u using (k)', 'select x.a, y.b from s x inner join u y on y.k = x.k'],
    ['select * from s', 'with unread as (select 1), c as (select * from s) select * from c'],
  ])('%s is %s', (a, b) => {
    expect(queryTerm(a).fingerprint).toBe(queryTerm(b).fingerprint);
    expect(queryTerm(a).isKnown).toBe(true);
  });

  test.each([
    ['select a.x from s a join s b on a.k = b.up', 'select b.x from s a join s b on a.k = b.up'],
    ['select x from s', 'select distinct x from s'],
    ['select x from (select distinct x, y from s) q', 'select x from (select distinct x, z from s) q'],
    ['select x from s union select x from u', 'select x from s union all select x from u'],
    ['select x, y from s union all select x, y from u', 'select x, y from s union all select y, x from u'],
    ['select x from s except select x from u', 'select x from s except select y from u'],
    ['select sum(x) from s group by a', 'select sum(x) from s group by a, b'],
    ['select x from s order by x limit 1', 'select x from s order by x desc limit 1'],
    ['select * from (values (1, 2), (3, 4)) v (a, b)', 'select * from (values (1, 4), (3, 2)) v (a, b)'],
    ['select x from (select x, unnest(a) from s) q', 'select x from (select x, unnest(b) from s) q'],
    ['select * except (a) from s', 'select * except (b) from s'],
    ['select x from s', 'select x from s final'],
    [
      'select x, row_number() over (order by x) from s where x > 0',
      'select * from (select x, row_number() over (order by x) from s) q where x > 0',
    ],
    [
      'select 1 from s a where exists (select 1 from s b where exists (select 1 from u where u.k = a.k))',
      'select 1 from s a where exists (select 1 from s b where exists (select 1 from u where u.k = b.k))',
    ],
  ])('%s is not %s', (a, b) =>
    expect(queryTerm(a, 'clickhouse').fingerprint).not.toBe(queryTerm(b, 'clickhouse').fingerprint),
  );

  test('a column and the rows are told apart', () => {
    const parts = (sql) => {
      const { query, dialect } = lowered(sql);
      const terms = new QueryTerms({ dialect });
      const columns = query.columns.list.map((column) => terms.columnOf(query, column));
      return [terms.rows(query), ...columns].map(({ fingerprint }) => fingerprint);
    };
    const before = parts('select a, b * 2 from s where c');
    const changed = (sql) => parts(sql).map((each, index) => each !== before[index]);
    expect(changed('select a, b * 3 from s where c')).toEqual([false, false, true]);
    expect(changed('select a, b * 2 from s where d')).toEqual([true, false, false]);
  });

  test('a clause whose operands are not kept makes it unknown', () => {
    expect(queryTerm('select x from s tablesample system (10)').isKnown).toBe(false);
  });
});

test('3,000 CTEs that each double the last', () => {
  const ctes = Array.from({ length: 3000 }, (_, at) => `c${at + 1} as (select id + id as id from c${at} where id > 0)`);
  const sql = `with c0 as (select * from s), ${ctes.join()} select id from c3000`;
  expect(valueTerm(`select (${sql}) as v`).fingerprint.length).toBeLessThanOrEqual(200);
  expect(valueTerm(sql).isKnown).toBe(true);
});
