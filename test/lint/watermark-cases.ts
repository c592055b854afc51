import { expect } from 'vitest';
import { model, script } from './refresh-support';

export const KEY = "unique_key='id'";
const NOT_NULL = { 'models/m.yml': 'models:\n  - {name: m, columns: [{name: id, tests: [not_null]}]}' };
export const since = (config, condition) =>
  model(config, `select id, ts, order_date from $orders [[where ${condition}]]`);
export const copy = (condition, before = '') =>
  script(`${before}insert into t select id, ts from s where ${condition};`);
export const ANTI = 'insert into t select s.* from s left join t on t.id = s.id where t.id is null';
const LOAD = 'insert into t select * from s where ts > (select last_ts from marks);';
const SCD = `insert into dim (id, city, is_current) select s.id, s.city, true from s`;

/** By rule: what is tried, the files, the findings, and the engine where it is not Postgres. */
export const WATERMARK_CASES = {
  'append-no-guard': [
    [
      'a named subquery',
      model('', '[[with (select max(id) from $this) as w]] select id from $orders [[where id > w]]'),
      [],
      'clickhouse',
    ],
    ['no filter', model('', 'select id from $orders'), ['warning: incremental']],
    [
      'a filter that never moves',
      model('', "select id from $orders [[where status = 'paid']]"),
      ['warning: incremental'],
    ],
    ['a variable', model('', "select id from $orders where day = '{{ var('day', 1) }}'"), []],
    ['the start of the run', model('', "select id from $orders where ts > '{{ run_started_at }}'"), []],
    ['a hook that clears it', model("pre_hook='truncate {{ this }}'", 'select id from $orders'), []],
    [
      'a macro of a missing package',
      model('', 'select id from $orders {{ other.only_new() }}', {
        'packages.yml': 'packages: [{package: a/other, version: 1}]',
      }),
      [],
    ],
    ['a folding engine', model("engine='ReplacingMergeTree()'", 'select id from $orders'), [], 'clickhouse'],
    ['a staging table', script('insert into t select * from staged;'), []],
    [
      'a source that only grows',
      script('insert into t select * from s;', { 'a.sql': 'insert into s select * from staged;' }),
      ['warning: insert into t'],
    ],
    [
      'a source that is cleared',
      script('insert into t select * from s;\ntruncate s;', { 'a.sql': 'insert into s select * from staged;' }),
      [],
    ],
    [
      'a target that is emptied',
      script('truncate t;\ninsert into t select * from s;', { 'a.sql': 'insert into s select * from staged;' }),
      [],
    ],
  ],
  'not-in-null': [
    [
      'a NULL that the load itself writes',
      script('insert into t (id) select nullif(id, 0) from s where id not in (select id from t)'),
      ['warning: id not in (select id from t)'],
    ],
    ['a pair', copy('(id, ts) not in (select id, ts from t)'), ['info: (id, ts) not in (select id, ts from t)']],
    ['a script', copy('id not in (select id from t)'), ['info: id not in (select id from t)']],
    [
      'through a CTE',
      model(
        '',
        '[[with old as (select id from $this)]] select id from $orders [[where id not in (select id from old)]]',
      ),
      ['info: id not in (select id from old)'],
    ],
    ['a filter on NULL', copy('id not in (select id from t where id is not null)'), []],
    ['NOT NULL', copy('id not in (select id from t)', 'create table if not exists t (id int not null, ts date);'), []],
    [
      'a primary key',
      copy('id not in (select id from t)', 'create table if not exists t (id int primary key, ts date);'),
      [],
    ],
    [
      'a primary key as a constraint',
      script('insert into t select id from s where id not in (select id from t);', {
        'a.sql': 'create table t (id int, primary key (id));',
      }),
      [],
    ],
    ['a test', model('', 'select id from $orders [[where id not in (select id from $this)]]', NOT_NULL), []],
    ['another table', copy('id not in (select id from other)'), []],
    ['ClickHouse', copy('id not in (select id from t)'), [], 'clickhouse'],
  ],
  'clickhouse-anti-join': [
    ['a type that is not known', script(ANTI), ['warning: t.id is null'], 'clickhouse'],
    [
      'a plain type',
      script(ANTI, { 'a.sql': 'create table t (id UInt64) engine = MergeTree order by id' }),
      ['error: t.id is null'],
      'clickhouse',
    ],
    ['Nullable', script(ANTI, { 'a.sql': 'create table t (id Nullable(UInt64)) engine = Log' }), [], 'clickhouse'],
    ['SETTINGS', script(`${ANTI} settings join_use_nulls = 1`), [], 'clickhouse'],
    ['SET', script(`set join_use_nulls = 1;\n${ANTI}`), [], 'clickhouse'],
    [
      'a hook',
      model(
        "pre_hook='SET join_use_nulls = 1'",
        'select s.id from $orders s [[left join $this t on t.id = s.id where t.id is null]]',
      ),
      [],
      'clickhouse',
    ],
    [
      'config',
      model(
        "query_settings={'join_use_nulls': 1}",
        'select s.id from $orders s [[left join $this t on t.id = s.id where t.id is null]]',
      ),
      [],
      'clickhouse',
    ],
    ['Postgres', script(ANTI), []],
  ],
  'null-watermark': [
    ['beside a warning on the same filter', copy('ts >= (select max(ts) from t)'), []],
    [
      'a look-back',
      copy("ts > (select max(ts) from t) - interval '1 day' on conflict do nothing"),
      ["info: ts > (select max(ts) from t) - interval '1 day'"],
    ],
    [
      'a variable',
      script(
        'declare @last datetime;\nselect @last = max(ts) from t;\ninsert into t select * from s where ts > @last;',
      ),
      ['info: ts > @last'],
      'sqlserver',
    ],
    ['coalesce outside', copy("ts > coalesce((select max(ts) from t), '1900-01-01')"), []],
    ['OR', copy('ts > (select max(ts) from t) or not exists (select 1 from t)'), []],
    ['ClickHouse', copy('ts > (select max(ts) from t)'), [], 'clickhouse'],
  ],
  'watermark-strict': [
    [
      'an extracted date',
      model(
        KEY,
        'select id, extract(date from ts) as d from $orders [[where extract(date from ts) > (select max(d) from $this)]]',
      ),
      [expect.stringMatching(/^warning: extract/)],
      'bigquery',
    ],
    [
      'the last day deleted first',
      copy('day > (select max(day) from t)', 'delete from t where day = (select max(day) from t);'),
      [],
    ],
    ['a timestamp', copy('ts > (select max(ts) from t)'), ['info: ts > (select max(ts) from t)']],
    ['mirrored', copy('(select max(ts) from t) < ts'), ['info: (select max(ts) from t) < ts']],
    [
      'a truncated time',
      copy('ts::date > (select max(ts)::date from t)'),
      ['warning: ts::date > (select max(ts)::date from t)'],
    ],
    [
      'a date by DDL',
      copy('ts > (select max(ts) from t)', 'create table if not exists t (id int, ts date);'),
      ['warning: ts > (select max(ts) from t)'],
    ],
    [
      'a joined CTE',
      model(
        KEY,
        '[[with w as (select max(ts) as last from $this)]] select o.id, o.ts from $orders o [[cross join w where o.ts > w.last]]',
      ),
      ['info: o.ts > w.last'],
    ],
    ['a look-back', since(KEY, 'ts > (select dateadd(day, -3, max(ts)) from $this)'), [], 'snowflake'],
    ['an id', since('', 'id > (select max(id) from $this)'), ['info: id > (select max(id) from {{ this }})']],
  ],
  'watermark-overlap': [
    [
      "dbt's dateadd",
      since('', "ts > (select {{ dbt.dateadd('day', -3, 'max(ts)') }} from $this)"),
      [expect.stringMatching(/^warning: ts > /)],
    ],
    [
      'greatest',
      copy("ts >= (select greatest(max(ts), '2020-01-01') from t)"),
      [expect.stringMatching(/^warning: ts >= /)],
    ],
    [
      'a named subquery',
      model('', '[[with (select max(ts) from $this) as w]] select ts from $orders [[where ts >= w]]'),
      ['warning: ts >= w'],
      'clickhouse',
    ],
    [
      'a table of watermarks',
      script(
        'insert into t select * from s where ts >= (select w from marks);\nupdate marks set w = (select max(ts) from t);',
      ),
      ['warning: ts >= (select w from marks)'],
    ],
    ['>=', copy('ts >= (select max(ts) from t)'), ['warning: ts >= (select max(ts) from t)']],
    [
      'a look-back',
      copy('ts > date_sub((select max(ts) from t), interval 2 hour)'),
      ['warning: ts > date_sub((select max(ts) from t), interval 2 hour)'],
      'bigquery',
    ],
    ['the clock', since('', 'order_date >= current_date - 3'), ['warning: order_date >= current_date - 3']],
    ['yesterday alone', since('', 'order_date >= current_date - 1 and order_date < current_date'), []],
    ['the next day', since('', 'order_date >= (select max(order_date) + 1 from $this)'), []],
    ['an anti-join', copy('ts >= (select max(ts) from t) and not exists (select 1 from t where t.id = s.id)'), []],
    ['ON CONFLICT', copy('ts >= (select max(ts) from t) on conflict do nothing'), []],
    ['a delete', copy('ts >= current_date - 3', 'delete from t where ts >= current_date - 3;'), []],
  ],
  'closed-window': [
    [
      'from the target to now',
      copy('ts between (select max(ts) from t) and now()'),
      ['warning: ts between (select max(ts) from t) and now()'],
    ],
    [
      'two comparisons',
      copy('ts >= (select last_ts from marks) and ts <= now()'),
      ['warning: ts >= (select last_ts from marks)'],
    ],
    [
      'variables',
      since('', "ts between '{{ var('a', 1) }}' and '{{ var('b', 2) }}'"),
      ["info: ts between '{{ var('a', 1) }}' and '{{ var('b', 2) }}'"],
    ],
    ['a first and a last day', copy('order_date between :first and :last'), []],
    ['constants', copy("ts between '2024-01-01' and '2024-02-01'"), []],
    ['a key', since(KEY, 'ts between (select max(ts) from $this) and now()'), []],
  ],
  'watermark-before-load': [
    [
      "another load's row",
      script(
        "update marks set w = now() where n = 'a';\ninsert into b select * from s where ts > (select w from marks where n = 'b');",
      ),
      [],
    ],
    [
      'a second reading',
      script(`${LOAD}\nupdate marks set last_ts = current_timestamp;`),
      ['warning: update marks'],
      'snowflake',
    ],
    ['a clock that stands still', script(`begin;\n${LOAD}\nupdate marks set last_ts = now();\ncommit;`), []],
    ['what was stored', script(`${LOAD}\nupdate marks set last_ts = (select max(ts) from t);`), []],
    [
      'first, by variables',
      script(
        'declare @a datetime = (select last_ts from marks), @b datetime = getdate();\nupdate marks set last_ts = @b;\ninsert into t select * from s where ts > @a and ts <= @b;',
      ),
      ['warning: update marks'],
      'sqlserver',
    ],
    [
      'last, by variables',
      script(
        'declare @a datetime = (select last_ts from marks), @b datetime = getdate();\ninsert into t select * from s where ts > @a and ts <= @b;\nupdate marks set last_ts = @b;',
      ),
      [],
      'sqlserver',
    ],
    [
      'only the upper bound first',
      script(
        'update marks set next_ts = now();\ninsert into t select s.* from s, marks m where s.ts > m.last_ts and s.ts <= m.next_ts;\nupdate marks set last_ts = next_ts;',
      ),
      [],
    ],
    [
      'a pre-hook',
      model(
        "pre_hook='update marks set last_ts = now()'",
        'select id from $orders [[where ts > (select last_ts from marks)]]',
      ),
      ['warning: update marks'],
    ],
  ],
  'watermark-wrong-column': [
    [
      'the stamps of two parents',
      model(
        KEY,
        "select o.id, p.seen from $orders o join {{ ref('p') }} p on p.id = o.id [[where o.stamp > (select max(seen) from $this)]]",
        { 'models/p.sql': 'select 1 as id, now() as seen' },
      ),
      [],
    ],
    [
      'a column that is stamped anew',
      model(KEY, 'select id, now() as seen from $orders o [[where o.seen > (select max(seen) from $this)]]'),
      ['info: o.seen > (select max(seen) from {{ this }})'],
    ],
    [
      "the source's loaded_at_field",
      model(KEY, 'select id, now() as seen from $orders [[where synced > (select max(seen) from $this)]]', {
        'models/sources.yml': 'sources: [{name: shop, tables: [{name: orders, config: {loaded_at_field: synced}}]}]',
      }),
      [],
    ],
    [
      "a parent's own time of loading",
      model(KEY, "select id, now() as seen from {{ ref('p') }} [[where seen > (select max(seen) from $this)]]", {
        'models/p.sql': 'select 1 as id, now() as seen',
      }),
      [],
    ],
    [
      'a script',
      script('insert into t (id, at) select id, now() from s where ts > (select max(at) from t);'),
      ['warning: ts > (select max(at) from t)'],
    ],
    [
      'the start of the run',
      model(
        KEY,
        "select id, '{{ run_started_at }}'::timestamp as seen from $orders [[where ts > (select max(seen) from $this)]]",
      ),
      ['warning: ts > (select max(seen) from {{ this }})'],
    ],
    [
      'a time of loading on both sides',
      model(KEY, 'select id, now() as seen from $orders [[where _loaded_at > (select max(seen) from $this)]]'),
      ['info: _loaded_at > (select max(seen) from {{ this }})'],
    ],
    [
      'a renamed copy',
      model(KEY, 'select id, ts as loaded_at from $orders [[where ts > (select max(loaded_at) from $this)]]'),
      [],
    ],
  ],
  'scd2-not-closed': [
    [
      'an end that it looks for',
      script(
        "insert into dim (a, b, e) select s.a, s.b, to_date('9999-12-31', 'yyyy-mm-dd') from s where not exists (select 1 from dim d where d.a = s.a and d.b = s.b and d.e = '9999-12-31')",
      ),
      ['warning: insert into dim'],
    ],
    [
      "a tenant's number",
      script(
        'insert into dim (a, b, t) select s.a, s.b, 1 from s where not exists (select 1 from dim d where d.a = s.a and d.b = s.b and d.t = 1)',
      ),
      [],
    ],
    ['a flag', script(SCD), ['info: insert into dim']],
    ['an update of something else', script(`update dim set city = upper(city);\n${SCD}`), ['info: insert into dim']],
    ['closed afterwards', script(`${SCD};\nupdate dim set is_current = false where id in (select id from s);`), []],
    ['closed by another script', script(SCD, { 'a.sql': 'update dim set is_current = false;' }), []],
    ['new keys only', script(`${SCD} where not exists (select 1 from dim d where d.id = s.id and d.is_current)`), []],
  ],
};
