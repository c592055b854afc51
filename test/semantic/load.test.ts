import { describe, expect, test } from 'vitest';
import { effectOf } from '../../server/src/semantic/effect';
import { loadOfLowered, loadOfNode, loadOfScript, writesTo } from '../../server/src/semantic/load';
import { lower } from '../../server/src/semantic/lower/lower';
import { inOneTransaction, mayBothRun } from '../../server/src/semantic/scripts/step';
import { sqlOfScript } from '../../server/src/semantic/sql';
import { tableId } from '../../server/src/semantic/table';
import { findIn, relationsUnder } from '../../server/src/semantic/walk';
import { nodeOf, onEngine, scriptOf, workspaceOf } from '../support/workspace';

const scriptLoad = (sql, engine = 'postgres', others = {}) =>
  loadOfScript(scriptOf(workspaceOf({ 'load.sql': sql, ...others }, onEngine(engine)), 'load.sql'));

const model = (config, sql, engine = 'postgres') =>
  nodeOf(workspaceOf({ 'models/orders.sql': `{{ config(${config}) }}\n${sql}` }, onEngine(engine)), 'orders');

const MERGE = 'merge into t using s on t.id = s.id';

describe('a script', () => {
  test.each([
    ['postgres', 'insert into t select * from s', 'append'],
    ['postgres', 'insert into t select * from s on conflict do nothing', 'insert-new'],
    ['postgres', 'insert into t select * from s on conflict (id) do update set a = excluded.a', 'upsert'],
    ['postgres', `${MERGE} when matched then update set a = 1 when not matched then insert values (1)`, 'upsert'],
    ['postgres', `${MERGE} when not matched then insert values (1)`, 'insert-new'],
    ['postgres', `${MERGE} when matched then update set a = 1`, 'update'],
    ['postgres', `${MERGE} when matched then delete`, 'delete'],
    ['postgres', 'delete from t', 'empty'],
    ['postgres', 'create table t as select * from s', 'build'],
    ['postgres', 'create table t as select * from s where 1 = 0', 'create'],
    ['databricks', 'insert overwrite t select * from s', 'replace-table'],
    ['databricks', 'insert overwrite t partition (day) select * from s', 'replace-partitions'],
    ['databricks', "insert into t replace where day > '2024-01-01' select * from s", 'replace-where'],
    [
      'bigquery',
      'merge t using s on false when not matched by source then delete when not matched then insert row',
      'replace-table',
    ],
  ])('on %s, %s has the effect %s', (engine, sql, effect) => {
    expect(scriptLoad(sql, engine).writes.map((write) => write.effect)).toEqual([effect]);
  });

  test("an overwrite replaces partitions where another script's DDL has them", () => {
    const ddl = { 'ddl.sql': 'create table t (id int, day date) partitioned by (day)' };
    const [write] = scriptLoad('insert overwrite t (id, day) select id, d from s', 'databricks', ddl).writes;
    expect(write.effect).toBe('replace-partitions');
    expect(write.partitioning.exprs.map(({ column }) => column)).toEqual([write.written.list[1]]);
  });

  test("a merge's condition is its keys and its predicates", () => {
    const [write] = scriptLoad(`${MERGE} and t.day > current_date - 3 when matched then delete`).writes;
    expect(write.keys.map(({ name, value }) => [name, value.column.table.name])).toEqual([['id', 's']]);
    expect(write.predicates.map(({ condition }) => condition.name)).toEqual(['>']);
  });

  test('writes know their branch, loop and transaction', () => {
    const load = scriptLoad(`do $$ begin
      if a then delete from t where x = 1; else for i in 1..3 loop insert into t values (i); end loop; end if;
    end $$; truncate u`);
    const [deletion, insert, truncation] = load.writes;
    expect(insert.loop.body).toEqual([insert.statement]);
    expect(deletion.guard.branch.arms[0].body).toEqual([deletion.statement]);
    expect(mayBothRun(deletion, insert)).toBe(false);
    expect([inOneTransaction(deletion, insert), inOneTransaction(insert, truncation)]).toEqual([true, false]);
    expect(writesTo(load, insert.target)).toEqual([deletion, insert]);
  });

  test('SQL that is lowered with another catalog has its own writes', () => {
    const workspace = workspaceOf({ 'load.sql': 'insert into t select * from s' }, onEngine('postgres'));
    const catalog = () => ({ columns: [{ name: 'id', key: 'id', nullability: { kind: 'never' } }] });
    const [write] = loadOfLowered(workspace, lower(sqlOfScript(scriptOf(workspace, 'load.sql')), catalog)).writes;
    expect(write.written.list.map(({ name }) => name)).toEqual(['id']);
  });
});

describe("a table's identity", () => {
  /** For each statement, its target and then the tables that the lowered SQL scans. */
  const idsIn = (sql, engine) =>
    scriptLoad(sql, engine).writes.map(({ target, rows }) =>
      [target, ...[...relationsUnder(rows ? [rows] : [])].flatMap((each) => each.table ?? [])]
        .map((table) => tableId(table).replace('table.', ''))
        .join(' '),
    );

  test.each([
    ['mysql', 'use a; insert into t select * from s; use b; insert into t select * from a.t', ['a.t a.s', 'b.t a.t']],
    ['postgres', 'set search_path to a; truncate t; set search_path to a, b; truncate t', ['a.t', 't']],
    ['postgres', 'alter table a.t rename to u; insert into public.t select * from t', ['a.t', 't t']],
    ['sqlserver', 'use dw; insert into dbo.t select * from t', ['t t']],
    [
      'snowflake',
      'create temp table w as select * from s; create or replace temp table w as select * from w; insert into t select * from w',
      ['w s', 'w#2 w', 't w#2'],
    ],
  ])('on %s: %s', (engine, sql, expected) => expect(idsIn(sql, engine)).toEqual(expected));

  test('columns are found under the schema that USE chose', () => {
    const ddl = { 'ddl.sql': 'create table a.s (x int); create table b.s (y int)' };
    const [write] = scriptLoad('use b; create table t as select * from s', 'mysql', ddl).writes;
    expect(write.written.list.map(({ name }) => name)).toEqual(['y']);
  });
});

describe('a model', () => {
  test('its effect depends on the run', () => {
    const node = model("materialized='incremental', unique_key='id'", 'select 1 as id');
    expect([effectOf(node, 'first'), effectOf(node)]).toEqual(['build', 'upsert']);
  });

  test("its load is in dbt's order", () => {
    const node = model(
      `materialized='incremental', pre_hook=['delete from {{ this }} where id = 1', before_begin('truncate a')],
       post_hook=[after_commit('analyze {{ this }}'), 'insert into log values (1)']`,
      "{% if execute %}{% do run_query('drop table b') %}{% endif %} select 1 as id",
    );
    const load = loadOfNode(node, 'incremental');
    expect(load.operations.map((each) => [each.origin, each.effect, inOneTransaction(each, load.own)])).toEqual([
      ['template', 'drop', false],
      ['hook', 'empty', false],
      ['hook', 'delete', true],
      ['model', 'append', true],
      ['hook', 'append', true],
      ['hook', 'analyze', false],
    ]);
    expect(writesTo(load, load.own.target).map(({ index }) => index)).toEqual([2, 3, 5]);
  });

  test('its keys, partitioning and predicates are over the columns that it writes', () => {
    const node = model(
      `materialized='incremental', unique_key=['ID', 'gone', 'concat(id, at)'],
       partition_by={'field': 'at', 'data_type': 'timestamp'},
       incremental_predicates=['DBT_INTERNAL_DEST.at > current_date - 3 and DBT_INTERNAL_SOURCE.id > 0']`,
      'select id, created as at from raw',
      'bigquery',
    );
    const { own } = loadOfNode(node, 'incremental');
    const [id, at] = own.written.list;
    const columnsIn = (expr) => findIn(expr, 'column').map(({ column }) => column);
    expect(own.keys.slice(0, 2).map(({ value }) => value)).toEqual([id, undefined]);
    expect(columnsIn(own.keys[2].value)).toEqual([id, at]);
    expect(own.partitioning.exprs.flatMap(columnsIn)).toEqual([at]);
    expect(own.predicates.map(({ condition }) => columnsIn(condition))).toEqual([[at], [id]]);
  });
});
