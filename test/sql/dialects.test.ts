import { describe, expect, test } from 'vitest';
import { dialectNamed, dialects } from '../../server/src/dialects/engines';
import { detectDialect } from '../../server/src/sql/detect-dialect';
import { dottedName } from '../../server/src/sql/names';
import { tablesReadBy } from '../../server/src/sql/tables-read';
import { outlineOf, parse } from './outline';
import { SAMPLES } from './samples';

describe.each(Object.entries(SAMPLES))('%s', (dialect, samples) => {
  test.each(samples)('%s', (text, tables) => {
    const { statements, opaque } = parse(text, dialect);
    expect(opaque.map(({ start }) => text.slice(start, start + 40))).toEqual([]);
    const read = statements.flatMap((statement) => tablesReadBy(statement, dialects[dialect]));
    expect(read.map(({ parts }) => dottedName(parts)).join(' ')).toBe(tables);
    expect(outlineOf(text.replaceAll('\n', '\r\n'), dialect)).toBe(outlineOf(text, dialect));
  });
});

test('T-SQL needs no semicolons', () => {
  expect(
    outlineOf('while @n < 3 begin insert t values (@n) set @n += 1 end delete t select a from u', 'sqlserver'),
  ).toBe('(loop (< @n 3) (block (insert t (values @n)) (assignment @n 1))); (delete t); (select a u)');
});

test('a dialect goes by several names', () => {
  expect(
    ['SQL Server', 'T-SQL', 'PL/SQL', 'PostgreSQL', 'constructor'].map((name) => dialectNamed(name)?.name),
  ).toEqual(['sqlserver', 'sqlserver', 'oracle', 'postgres', undefined]);
});

describe('detection', () => {
  test.each([
    ['create table t (a Int8) ENGINE=ReplacingMergeTree order by a', 'clickhouse'],
    ['create table t (a int) DISTKEY(a)', 'redshift'],
    ['alter table a swap with b', 'snowflake'],
    ['select 1\r\nGO\r\n', 'sqlserver'],
    ['create table t (a int) stored as parquet', 'hive'],
    ['create table t (a int) stored as parquet; compute stats t', 'impala'],
    ['insert into t values (1) on duplicate key update a = 1', 'mysql'],
    ['merge into t using delta on t.a = delta.a when matched then delete', undefined],
    ['select \'engine = MergeTree\', "prewhere" -- distkey(a)', undefined],
    ['alter table a swap with b; select a from t prewhere b', undefined],
    ['select a\n/\nb from t', undefined],
  ])('%s', (text, expected) => expect(detectDialect({ path: '/a.sql', text })?.dialect.name).toBe(expected));
});
