/** Statements in each engine's own syntax, with the tables that they read. */
export const SAMPLES: Record<string, [string, string][]> = {
  postgres: [
    [
      'select distinct on (a) a, b from s.t order by a, b desc nulls last limit 5 offset 2 for update skip locked',
      's.t',
    ],
    [
      'with recursive r as (select id from t union all select t.id from t join r on t.parent = r.id) select * from r',
      't t',
    ],
    ['with t as (select * from t union all select * from u) select * from t', 't u'],
    [
      'select * from t, lateral (select 1 from u where u.a = t.a) x, unnest(t.tags) with ordinality as g (tag, n)',
      't u',
    ],
    ['select sum(a) over w from t group by grouping sets ((a), ()) window w as (order by b rows 2 preceding)', 't'],
    [
      'insert into t as x (a) select a from u on conflict (a) do update set b = excluded.b where x.b < 1 returning *',
      'u',
    ],
    ['with gone as (delete from t using u where t.a = u.a returning t.*) insert into v select * from gone', 'u'],
    ['update t set (a, b) = (select a, b from u) from v where v.id = t.id', 'u v'],
    [
      'create table t (id bigserial primary key, at timestamp with time zone not null default now()) partition by range (at)',
      '',
    ],
    ["create table t_1 partition of t for values from ('2024-01-01') to ('2024-02-01')", ''],
    ['create materialized view m as select * from t with no data', 't'],
    ["copy t (a, b) from stdin with (format csv);\n1,it's\n\\.\n\\echo done\nselect 1 from u", 'u'],
    [
      'do $$ declare r record; begin for r in select * from t loop if r.a then perform f(r.a); elsif r.b then continue; end if; end loop; exception when others then raise; end $$',
      't',
    ],
    [
      'create function f() returns trigger as $body$ begin new.a := 1; insert into log select * from t; return new; end; $body$ language plpgsql',
      't',
    ],
    ['create trigger g after insert or update on t for each row execute function f()', ''],
  ],
  redshift: [
    ['create table t (a int encode az64) diststyle key distkey (a) compound sortkey (a, b)', ''],
    ["copy t from 's3://bucket/x' iam_role default format as parquet", ''],
    ['merge into t using u on t.a = u.a remove duplicates', 'u'],
    ['select top 5 l.sku from orders o, o.lines l at position', 'orders'],
  ],
  snowflake: [
    ['select * exclude (a) rename b as c from t at (offset => -60) qualify row_number() over (order by a) = 1', 't'],
    ['select f.value:id::int from t, lateral flatten(input => t.items) f', 't'],
    ["select * from t pivot (sum(a) for m in ('jan', 'feb')) p", 't'],
    ['select connect_by_root a as root from t start with b is null connect by prior a = b', 't'],
    ['copy into t from @loads/2024/ file_format = (type = csv)', ''],
    ['insert all when a > 1 then into t else into u select a from v', 'v v'],
    ['create or replace transient table t cluster by (a) copy grants as select * from u', 'u'],
    [
      'execute immediate $$ declare c cursor for select a from t; begin let n int := 0; for r in c do n := n + 1; end for; return n; end; $$',
      't',
    ],
    ['create procedure p() returns string language javascript as $$ var a = {b: 1}; $$', ''],
  ],
  bigquery: [
    [
      'select * except (a) replace (b + 1 as b) from my-project.d.t, unnest(xs) as x with offset as n',
      'my-project.d.t',
    ],
    ['select array(select as struct l.a from o.lines l), xs[safe_offset(0)].b from `p.d.orders` o', 'p.d.orders'],
    ['select array_agg(a ignore nulls order by b limit 1) from d.t for system_time as of current_timestamp()', 'd.t'],
    [
      'merge d.t using d.u on false when not matched by source and a then delete when not matched then insert row',
      'd.u',
    ],
    ["create table d.t (a struct<b array<int64>>) partition by date(at) cluster by a options (description = 'x')", ''],
    ['declare a, b int64 default 0; while a < 3 do set a = a + (select 1 from d.t); end while', 'd.t'],
  ],
  spark: [
    ['select x from t lateral view outer explode(xs) e as x distribute by x sort by x', 't'],
    [
      'insert overwrite table ${db}.t_${suffix} partition (day = ${day}, hour) select * from u left anti join v using (a)',
      'u v',
    ],
    ["with c (select 1 from t) insert overwrite directory '/out' using csv options ('sep' = ',') select * from c", 't'],
    ['merge into t using u on t.a = u.a when matched then update set * when not matched then insert *', 'u'],
  ],
  hive: [
    [
      "create external table t (a string comment 'x') partitioned by (day string) row format delimited fields terminated by '\\t' stored as textfile location '/t'",
      '',
    ],
    [
      'set hive.exec.dynamic.partition.mode=nonstrict; add jar /lib/a.jar; from t insert into u select a insert into v select b',
      't t',
    ],
  ],
  impala: [['upsert into t select * from u join [shuffle] v on u.a = v.a; compute incremental stats t', 'u v']],
  trino: [
    [
      "select transform(xs, (a, b) -> a + b), try_cast(c as row(d varchar)) from t cross join unnest(m) as u (k, v) where e > uint256 '1'",
      't',
    ],
    ['select * from (values 1, 2) as v (a) fetch first 1 rows only; alter table t execute optimize', ''],
  ],
  clickhouse: [
    [
      'with 5 as n, c as (select 1) select a ? b : n from t as x final array join xs as y, zs prewhere a order by a limit 1 by b limit 3 settings max_threads = 1',
      't',
    ],
    [
      'select a from t global any left join u using a where b global not in (select b from v) group by a with totals',
      't u v',
    ],
    [
      'create table t on cluster c (a LowCardinality(String) codec(ZSTD), index i a type minmax granularity 1) engine = ReplacingMergeTree(v) partition by toYYYYMM(d) order by (a, d) ttl d + interval 1 year delete',
      '',
    ],
    ['create materialized view m to t as select * from u; exchange tables a and b; alter table t delete where a', 'u'],
  ],
  duckdb: [
    ["from t select list_transform(xs, lambda x: x + 1), xs[1:2] group by all union all by name from 'a.csv'", 't'],
    [
      'pivot t on year using sum(a) group by b; insert or replace into t by name select * from u asof join v on u.a >= v.a',
      't u v',
    ],
  ],
  sqlserver: [
    ['create table t (a int references u (a) on delete set null, b int)', ''],
    ['select top (5) [a] = b into #t from dbo.t with (nolock) outer apply dbo.f(t.a) x option (maxdop 1)', 'dbo.t'],
    ['update x set a += 1 output inserted.a into @log from dbo.t x join db..u on u.a = x.a', 'db..u'],
    [
      'create procedure p @a int = 1 as\nset nocount on\ndeclare @b int = 0, @c table (a int)\nbegin try\nbegin tran\nif exists (select 1 from t) delete u else print 1\ncommit\nend try\nbegin catch\nrollback\nthrow\nend catch\nGO\nexec p @a = 2',
      't',
    ],
    [
      'declare c cursor for select a from t\nopen c\nfetch next from c into @a\nwhile @@fetch_status = 0 begin fetch next from c into @a end\nclose c',
      't',
    ],
    [
      'alter table t switch partition 1 to u partition 1\nalter table t drop constraint if exists k\ncreate clustered columnstore index i on t with (drop_existing = on)',
      '',
    ],
  ],
  oracle: [
    ['select a from t, u where t.a = u.a(+) minus select 1 from dual', 't u'],
    [
      "prompt it's loading\nset serveroutput on\ncreate or replace procedure p (a in number) is\n  cursor c is select * from t;\n  b t.a%type;\nbegin\n  for r in c loop log(r.a); end loop;\n  execute immediate 'truncate table u';\nend p;\n/\ncommit\n/",
      't',
    ],
    ['merge into t using u on (t.a = u.a) when matched then update set b = 1 where c delete where d', 'u'],
  ],
  netezza: [
    ['create table t as select * from u distribute on random; drop table v if exists; generate statistics on t', 'u'],
  ],
  vertica: [["create table t (a int) order by a segmented by hash(a) all nodes; select analyze_statistics('t')", '']],
  mysql: [
    ['insert into t (a) values (1) as new on duplicate key update a = new.a; update t join u using (a) set b = 1', 'u'],
    [
      'delimiter //\ncreate procedure p() begin declare continue handler for not found set done = 1; turn: loop insert into t select * from u force index (i); leave turn; end loop turn; end //\ndelimiter ;\nrename table a to b, c to a',
      'u',
    ],
  ],
};
