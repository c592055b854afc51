import { describe, expect, test } from 'vitest';
import { outline, outlineOf, parse } from './outline';

function read(text: string, dialect = 'postgres') {
  const { statements, opaque } = parse(`select ${text}`, dialect);
  expect(opaque).toEqual([]);
  return outline(statements[0].body.items[0]);
}

describe('operators', () => {
  test.each([
    ['a or b and not c = 1', '(or a (and b (not (= c 1))))'],
    ['a + b * c - d', '(- (+ a (* b c)) d)'],
    ['a - b - c', '(- a b c)'],
    ['a - (b - c)', '(- a (- b c))'],
    ['-a::int * 2', '(* (- (::int a)) 2)'],
    ['a between 1 and 2 and b != 3', '(and (between a 1 2) (<> b 3))'],
    ['a not in (1, 2)', '(not in a 1 2)'],
    ['a in (select b from t)', '(in a (select b t))'],
    ['a is not distinct from b', '(is not distinct from a b)'],
    ['a || b is null', '(is null (|| a b))'],
    ["j -> 'a' ->> 'b' = 'c'", "(= (->> (-> j 'a') 'b') 'c')"],
    ["t at time zone 'utc' > u", "(> (at time zone t 'utc') u)"],
    ['((select 1) + 2)', '(+ (select 1) 2)'],
    ['a\n/\nb', '(/ a b)'],
  ])('%s', (text, expected) => expect(read(text)).toBe(expected));
});

describe('special syntax is a call', () => {
  test.each([
    ['extract(year from a)', 'postgres', '(extract() YEAR a)'],
    ["trim(both ' ' from a)", 'postgres', "(trim() BOTH ' ' a)"],
    ['substring(a from 1 for 2)', 'postgres', '(substring() a 1 2)'],
    ["position('x' in a)", 'postgres', "(position() 'x' a)"],
    [
      'count(distinct a) filter (where b) over (partition by c order by d desc)',
      'postgres',
      '(count() a b (window c (desc d)))',
    ],
    ['dateadd(day, 1, day)', 'snowflake', '(dateadd() DAY 1 day)'],
    ['date_trunc(day, month)', 'bigquery', '(date_trunc() day MONTH)'],
    ["date_trunc('month', day)", 'trino', "(date_trunc() 'month' day)"],
    ['quantile(0.5)(a)', 'clickhouse', '(quantile() 0.5 a)'],
    ['struct(a as b)', 'bigquery', '(struct() (b= a))'],
    ["{'a': b}", 'duckdb', '(struct() (a= b))'],
    ['array<int64>[1]', 'bigquery', '(array() 1)'],
    ['convert(int, a)', 'sqlserver', '(::int a)'],
    ["timestamp '2024-01-01' + interval '1' day", 'trino', "(+ (::timestamp '2024-01-01') (interval:day '1'))"],
    ['cast(a as map<string, array<int>>)', 'spark', '(::map a)'],
  ])('%s', (text, dialect, expected) => expect(read(text, dialect)).toBe(expected));
});

describe('where engines conflict', () => {
  test.each([
    ['"a"', 'postgres', 'a'],
    ['"a"', 'bigquery', "'a'"],
    ['[a b]', 'sqlserver', 'a b'],
    ['[a]', 'duckdb', '(array() a)'],
    ["'a\\' as b", 'postgres', "(as:b 'a\\')"],
    ["'a\\'' as b", 'snowflake', "(as:b 'a\\'')"],
    ['a # b', 'mysql', 'a'],
    ['a # b', 'postgres', '(# a b)'],
    ['a /* /* */ + b */', 'postgres', 'a'],
    ['a /* /* */ + b', 'oracle', '(+ a b)'],
    ['a = b', 'sqlserver', '(as:a b)'],
    ['f(x -> 1)', 'trino', '(f() (x-> 1))'],
    ['f(x -> 1)', 'postgres', '(f() (-> x 1))'],
    ['f(x -> x + 1)', 'duckdb', '(f() (x-> (+ x 1)))'],
    ['v :a :"B" :: int + :c', 'snowflake', '(+ (::int (.B (.a v))) :c)'],
    ['v:a.b[0]::string', 'snowflake', '(::string ([] (.b (.a v)) 0))'],
    ['0xab', 'trino', '0xab'],
    ['1inch.trades', 'spark', '1inch.trades'],
    ['t.1', 'clickhouse', '(.1 t)'],
    ["q'[it's]'", 'oracle', "'it's'"],
    ["$tag$it's$tag$", 'postgres', "'it's'"],
    ["r'''a'b'''", 'bigquery', "'a'b'"],
  ])('%s on %s', (text, dialect, expected) => expect(read(text, dialect)).toBe(expected));
});

test.each(['${day}', ':day', '@day', '?', '$1', '%(day)s', '&day', '$(day)', '{day:Date}', '{{ ds }}'])(
  '%s is a parameter',
  (text) =>
    expect(parse(`select a = ${text}`).statements[0].body.items[0].expression.operands[1]).toMatchObject({
      kind: 'parameter',
      text,
    }),
);

test('keywords may name columns and aliases', () => {
  expect(outlineOf('select t.end, interval, left(a, 1) left, b open, format from final')).toBe(
    '(select t.end interval (as:left (left() a 1)) (as:open b) format final)',
  );
});
