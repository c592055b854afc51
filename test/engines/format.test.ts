// A script loads the same rows before and after it is formatted.
import { expect, test } from 'vitest';
import { formattedScript } from '../ide/formatting';
import { clickhouse } from './clickhouse';
import { duckdb } from './duckdb';
import { postgres } from './postgres';

const CLICKHOUSE_TABLE = 'create table t (id Int32,city String) engine=MergeTree order by id;\n';

test.each([
  [
    'tab-separated rows',
    clickhouse,
    `${CLICKHOUSE_TABLE}insert into t format TabSeparated\n1\tNew York\n2\t-- it's, a+b\n3\t\n`,
    ['New York', "-- it's, a+b", ''],
  ],
  [
    'CSV rows, with a statement after them',
    clickhouse,
    `${CLICKHOUSE_TABLE}insert into t (id,city) format CSV\n1,"New\n  York"\n2,a=b\n\ninsert into t select 3,'Lima';`,
    ['New\n  York', 'a=b', 'Lima'],
  ],
  [
    'JSON rows',
    clickhouse,
    `${CLICKHOUSE_TABLE}insert into t format JSONEachRow {"id":1,"city":"a,b"}\n{"id":2,"city":"\\""}\n`,
    ['a,b', '"'],
  ],
  [
    'operators',
    duckdb,
    `create table t (id int,city text);
insert into t values (1,2**3),(2,7//2),(3,'ab'^@'a'),(4,[1,2]<@[1,2,3]),(5,1<<2=4),(6,1=-1),(7,'a'!~~'b'),(8,{'a':1}.a+1);`,
    ['8.0', 3, 'true', 'true', 'true', 'false', 'true', 2],
  ],
  [
    "operators, also the user's own",
    postgres,
    `create table t (id int,city text);
create operator =@ (leftarg=int,rightarg=int,function=int4pl);
create operator <+> (leftarg=int,rightarg=int,function=int4mul);
insert into t select 1,inet '10.0.0.1'<<=inet '10.0.0.0/8';
insert into t select 2,point '(1,1)' ~= point '(1,1)';
insert into t select 3,||/ 27.0;
insert into t select 4,a=@b from (values (2,3)) v(a,b);
insert into t select 5,2<+>3;`,
    ['true', 'true', 3, 5, 6],
  ],
])('%s', async (_, engine, script, cities) => {
  const formatted = formattedScript(script, engine.dialect);
  expect(formatted).toMatch(/^create table t \(id \w+, city/);
  for (const text of [script, formatted]) {
    const database = await engine.fresh();
    await database.run(text);
    expect((await database.rows('select city from t order by id')).flat()).toEqual(cities);
  }
});
