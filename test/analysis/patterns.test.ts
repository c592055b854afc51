// Patterns as other people write them, and look-alikes that must not be taken for them.
import { describe, expect, test } from 'vitest';
import { patternOfNode } from '../../server/src/analysis/patterns/of-node';
import { patternsOfScript } from '../../server/src/analysis/patterns/of-script';
import { nodeOf, scriptOf, workspaceOf } from '../support/workspace';

function inScript(sql: string, dialect = 'postgres') {
  const script = scriptOf(workspaceOf({ 'load.sql': sql }, { settings: { dialect } }), 'load.sql');
  return patternsOfScript(script)
    .map(({ table, pattern }) => `${table} ${pattern.id}`)
    .join(', ');
}

describe('in a script', () => {
  test.each([
    ['t truncate-reload', 'DELETE FROM T WHERE 1 = 1; insert into "t" select * from s'],
    ['t drop-recreate', 'create or replace table t as select * from s', 'snowflake'],
    ['t swap', 'truncate table aside; insert into aside select * from s; exchange tables t and aside', 'clickhouse'],
    ['dw.t truncate-reload', 'use dw; truncate table t; insert into dw.t select * from s', 'mysql'],
    ['t watermark', 'insert into t select * from s where at > (select max(at) from t)'],
    [
      't watermark',
      'declare @last datetime; select @last = max(at) from t; insert into t select * from s where at > @last',
      'sqlserver',
    ],
    ['t anti-join', 'insert into t select * from s where not exists (select 1 from t where t.id = s.id)'],
    ['t anti-join', 'insert into t select * from s except select * from t'],
    ['t anti-join', 'insert into t select * from s on conflict do nothing'],
    ['t anti-join', 'merge into t using s on t.id = s.id when not matched then insert (id) values (s.id)'],
    ['t upsert', 'replace into t select * from s', 'mysql'],
    ['t delete-insert', 'delete from t using s where t.id = s.id; insert into t select * from s'],
    ['t microbatch', "delete from t where day between '2024-01-01' and '2024-01-07'; insert into t select * from s"],
    ['t hard-delete', 'merge into t using s on t.id = s.id when not matched by source then delete;', 'sqlserver'],
    ['t soft-delete', 'update t set deleted_at = now() where id not in (select id from s)'],
    [
      'dim scd2',
      `update dim set end_date = current_date, is_current = false where is_current and id in (select id from changed);
       insert into dim select id, name, current_date, null, true from changed`,
    ],
    [
      'dim scd2',
      `update d set d.[Valid To] = s.[Valid From] from dim d join s on s.id = d.id where d.[Valid To] = @EndOfTime;
       insert dim (id, name, [Valid From], [Valid To]) select id, name, [Valid From], [Valid To] from s`,
      'sqlserver',
    ],
    [
      'dim scd3',
      `merge into dim d using s on d.id = s.id when matched then update set old_city = d.city, city = s.city
       when not matched then insert (id, city) values (s.id, s.city)`,
    ],
    [
      't watermark-table',
      `declare @since datetime = (select loaded from marks); insert into t select * from s where at > @since;
       update marks set loaded = getdate()`,
      'sqlserver',
    ],
    [
      't truncate-reload, t anti-join',
      `create procedure a() language plpgsql as $$ begin truncate t; insert into t select * from s; end $$;
       create procedure b() language plpgsql as $$ begin insert into t select * from s where id not in (select id from t); end $$`,
    ],
  ])('%s: %s', (expected, sql, dialect?) => {
    expect(inScript(sql, dialect)).toBe(expected);
  });

  test.each([
    ['a plain insert', 'insert into t select * from s'],
    ['a table that is emptied last', 'insert into t select * from s; truncate t'],
    ['a temporary table', 'drop table if exists w; create temp table w as select * from s'],
    ['a bound from the source itself', 'insert into t select * from s where n > (select avg(n) from s)'],
    ['an anti-join with a third table', 'insert into t select * from s where id not in (select id from banned)'],
    [
      'a CTE with the name of the table',
      'insert into t with t as (select 1 as id) select * from s where id not in (select id from t)',
    ],
    [
      'a guard in a CTE that nothing reads',
      'insert into t with unused as (select * from s except select * from t) select * from s',
    ],
    [
      'deleting old rows before a load',
      "delete from t where at < now() - interval '1 year'; insert into t select * from s",
    ],
    [
      'a milestone that is filled in',
      'update t set shipped_at = s.at from s where t.id = s.id and t.shipped_at is null; insert into t select * from o',
    ],
    ['a choice of two loads', 'do $$ begin if x then truncate t; else insert into t select * from s; end if; end $$'],
    [
      'a view that transforms, and de-duplicates on the way',
      `insert into t select * from s;
       create view v as select lower(a) as a from t qualify row_number() over (partition by id order by at desc) = 1`,
    ],
    ['half a statement', 'merge into t using'],
  ])('names nothing in %s', (_, sql) => {
    expect(inScript(sql)).toBe('');
  });

  test('a rebuild from its own totals is no retention', () => {
    const sql =
      'create table w as select id, sum(n) as n from t where n > 0 group by id; truncate t; insert into t select * from w; drop table w';
    expect(inScript(sql)).toBe('t truncate-reload');
  });
});

describe('in a model', () => {
  const APPEND = "{{ config(materialized='incremental') }}";
  const MERGE = "{{ config(materialized='incremental', incremental_strategy='merge', unique_key='id') }}";
  const FROM = "from {{ ref('s') }} s";
  const NEW_KEYS = '{% if is_incremental() %} where md5(id) not in (select hk from {{ this }}) {% endif %}';

  test.each([
    [
      'watermark',
      `${APPEND} with last as (select max(at) as at from {{ this }}) select s.* ${FROM}, last where s.at >= last.at`,
    ],
    ['incremental', `${APPEND} select * ${FROM}`],
    [
      'incremental',
      `${APPEND} select * ${FROM} {% if run_query('select 1') %} where at > (select max(at) from {{ this }}) {% endif %}`,
    ],
    [
      'delete-insert',
      `{{ config(materialized='incremental', pre_hook="delete from {{ this }} where at >= current_date") }} select * ${FROM}`,
    ],
    ['merge', `${MERGE} select id, at as first_at, at as last_at ${FROM}`],
    [
      'scd1',
      `${MERGE} select s.id, s.name ${FROM} {% if is_incremental() %} left join {{ this }} t using (id) where t.name is distinct from s.name {% endif %}`,
    ],
    ['hub', `${APPEND} select md5(id) as hk, id, now() as loaded, 'crm' as rsrc ${FROM} ${NEW_KEYS}`],
    ['anti-join', `${APPEND} select md5(id) as hk, at as x_start_date, 'crm' as rsrc ${FROM} ${NEW_KEYS}`],
    ['anti-join', `${APPEND} select md5(id) as hk, id, name, at ${FROM} ${NEW_KEYS}`],
    [
      'view',
      `select * from (select *, row_number() over (partition by id order by at desc) as n ${FROM}) r where n = 1`,
    ],
    ['view', `select md5(id) as hk, name ${FROM}`],
    [undefined, `{{ config(materialized='unheard_of') }} select * ${FROM}`],
  ])('%s: %s', (expected, model) => {
    const workspace = workspaceOf({ 'models/m.sql': model, 'models/s.sql': 'select id, name, at from raw.s' });
    expect(patternOfNode(nodeOf(workspace, 'm'))?.id).toBe(expected);
  });

  test('an effectivity satellite stores when its keys began to hold', () => {
    const model = `${APPEND} select md5(id) as hk, at as x_start_date, 'crm' as rsrc ${FROM} ${NEW_KEYS}`;
    const workspace = workspaceOf({ 'models/eff_sat_m.sql': model, 'models/s.sql': 'select id, name, at from raw.s' });
    expect(patternOfNode(nodeOf(workspace, 'eff_sat_m'))?.id).toBe('satellite');
  });
});
