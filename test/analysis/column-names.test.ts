import { describe, expect, test } from 'vitest';
import { lineageIn, type Lineage } from '../../server/src/analysis/lineage/links';
import { writtenInto } from '../../server/src/analysis/lineage/script-lineage';
import { lineageOf, trailFrom, trailOf } from '../../server/src/analysis/lineage/trail';
import { tableGraphOf } from '../../server/src/analysis/lineage/table-graph';
import { loweredOf, loweredScript } from '../../server/src/semantic/lowered';
import { schemaOf } from '../../server/src/semantic/schema';
import { nodeOf, scriptOf, workspaceOf } from '../support/workspace';

/** `a` and `b` are seeds, so their columns are known. `s` and `t` are sources, and `s` documents one column. */
function model(sql: string, adapter = 'postgres') {
  const files = {
    'seeds/a.csv': 'id,x,arr\n',
    'seeds/b.csv': 'id,y\n',
    'models/sources.yml': 'sources: [{name: raw, tables: [{name: s, columns: [{name: doc}]}, {name: t}]}]',
    'models/m.sql': sql.replace(/#([ab])/g, "{{ ref('$1') }}").replace(/#([st])/g, "{{ source('raw', '$1') }}"),
  };
  return nodeOf(workspaceOf(files, { adapter }), 'm');
}

const MARKS = { copy: '', derived: '~', aggregate: '+' };

/** `~` marks a derivation, `+` an aggregate, `?` a candidate, and `…` a gap. */
const shown = ({ links, gaps }: Lineage) =>
  [
    ...links
      .map(
        ({ table, name, how, certain }) =>
          `${MARKS[how]}${table.node?.name ?? table.name}.${name.toLowerCase()}${certain ? '' : '?'}`,
      )
      .sort(),
    ...(gaps.length > 0 ? ['…'] : []),
  ].join(' ');

function output(sql: string, adapter?: string) {
  const node = model(sql, adapter);
  const { columns, gap } = schemaOf(node);
  return [
    ...columns.map(({ name, key }) => `${name}: ${shown(lineageOf(node, key))}`.trim()),
    ...(gap ? ['…'] : []),
  ].join(', ');
}

describe('output columns and their lineage', () => {
  test.each([
    ['select * from #a', 'id: a.id, x: a.x, arr: a.arr'],
    ['select x + 1 as n, sum(id) as total, 1 as one, count(*) as c from #a', 'n: ~a.x, total: +a.id, one:, c:'],
    ['with c (k) as (select id, x from #a), d as (select * from c) select * from d', 'k: a.id, x: a.x'],
    ['select x, y from #a join #b on true', 'x: a.x, y: b.y'],
    ['select id from #a left join #b using (id)', 'id: a.id'],
    ['select id from #a right join #b using (id)', 'id: b.id'],
    ['select id from #a full join #b using (id)', 'id: a.id b.id'],
    ['select x from #a union all select y from #b', 'x: a.x b.y'],
    ['select to_json(r) as j from #b r', 'j: ~b.id ~b.y'],
    ['select x from #a except select y from #b', 'x: a.x'],
    ['select (select max(y) from #b b where b.id = a.id) as top from #a a', 'top: +b.y'],
    ['select l.v from #a a, lateral (select a.x as v) l', 'v: a.x'],
    ['select e from #a, unnest(arr) as e', 'e: ~a.arr'],
    ['select sum(x) over w as run from #a window w as (order by id)', 'run: +a.id +a.x'],
    ['with recursive r as (select id as n from #a union all select n + y from r, #b) select n from r', 'n: ~a.id ~b.y'],
    ['with a as (select 1 as k) select * from (with a as (select k as j from a) select * from a) q', 'j:'],
    ['select * from (values (1, 2)) v (p, q)', 'p:, q:'],
  ])('%s', (sql, expected) => expect(output(sql)).toBe(expected));

  test.each([
    ['duckdb', 'select * exclude (arr) replace (x + 1 as x) from #a', 'id: a.id, x: ~a.x'],
    ['snowflake', 'select * exclude arr rename x as z from #a', 'id: a.id, z: a.x'],
    ['duckdb', 'select id, x from #a union all by name select y, id from #b', 'id: a.id b.id, x: a.x, y: b.y'],
    ['snowflake', 'select x + 1 as n, n * 2 as m from #a', 'n: ~a.x, m: ~a.x'],
    ['snowflake', 'select id as x, x as old from #a', 'x: a.id, old: a.x'],
    ['clickhouse', 'select id as x, x as same from #a', 'x: a.id, same: a.id'],
    ['clickhouse', 'with 2 as k select x * k as n, e from #a array join arr as e', 'n: ~a.x, e: ~a.arr'],
    ['trino', 'select j.y from #a j cross join #b j', 'y: b.y'],
    ['trino', 'select transform(arr, x -> x + id) as n from #a', 'n: ~a.arr ~a.id'],
    ['trino', 'select p, q from #a cross join unnest(arr, x) as u (p, q)', 'p: ~a.arr, q: ~a.x'],
    ['bigquery', 'select a.x.city, e.sku from #a a, a.arr e', 'city: ~a.x, sku: ~a.arr'],
    ['snowflake', 'select f.value:sku as sku from #a, lateral flatten(input => arr) f', 'sku: ~a.arr'],
    ['spark', 'select e from #a lateral view explode(arr) v as e', 'e: ~a.arr'],
    ['spark', 'select * from #b left semi join #a on true', 'id: b.id, y: b.y'],
    ['duckdb', "select * from #a pivot (sum(x) for arr in ('p' as p))", 'id: a.id, p: +a.arr +a.x'],
    ['oracle', 'select * from #a unpivot (v for k in (x, arr))', 'id: a.id, k:, v: a.arr a.x, …'],
    ['snowflake', 'select * from #a unpivot (v for k in (x, arr))', 'id: a.id, k:, v: a.arr a.x'],
  ])('%s: %s', (adapter, sql, expected) => expect(output(sql, adapter)).toBe(expected));
});

describe('what is not known', () => {
  test.each([
    ['select * from #s', 'doc: s.doc, …'],
    ['with c as (select * from #s) select k from c', 'k: s.k'],
    ['select k, x from #a, #t', 'k: t.k, x: a.x'],
    ['select k, doc from #s, #t', 'k: s.k? t.k? …, doc: s.doc'],
    ['with u as (select * from #s union all select * from #t) select k from u', 'k: s.k t.k? …'],
    ['select id, {{ missing_package.star() }} from #a', 'id: a.id, …'],
    ["select id {% if env_var('UNSET') == 'x' %}, x {% endif %} from #a", 'id: a.id, …'],
    ["select id from #a {% if env_var('UNSET') == 'x' %} limit 9 {% endif %}", 'id: a.id'],
    ["select * from #b {% if env_var('UNSET') == 'x' %} cross join #a {% endif %}", 'id: b.id, y: b.y, …'],
    ["select * from #b where true {% if env_var('UNSET') == 'x' %} and y > 1 {% endif %}", 'id: b.id, y: b.y'],
  ])('%s', (sql, expected) => expect(output(sql)).toBe(expected));

  test('an alias is only a candidate where the table may have a column of its name', () => {
    expect(output('select k + 1 as n, n as m from #t', 'snowflake')).toBe('n: ~t.k, m: ~t.k? …');
    expect(output('select k + 1 as k, k as m from #t', 'snowflake')).toBe('k: ~t.k, m: t.k');
  });
});

describe('a reference', () => {
  function lastReference(sql: string, adapter?: string) {
    const { references } = loweredOf(model(sql, adapter), 'first');
    const { column } = references.toSorted((a, b) => a.start - b.start).at(-1)!;
    return column.kind === 'unresolved' ? column.cause : shown(lineageIn(column));
  }

  test.each([
    ['postgres', 'select 1 from #a where nope = 1', 'missing'],
    ['postgres', 'select 1 from #a where ctid = 1', 'unread'],
    ['postgres', 'select id as x from #a where x = 1', 'a.x'],
    ['postgres', 'select id as x from #a group by x', 'a.x'],
    ['bigquery', 'select id as x from #a group by x', 'a.id'],
    ['postgres', 'select id as x from #a order by x', 'a.id'],
    ['postgres', 'select id as x from #a order by x + 1', 'a.x'],
    ['postgres', 'select k + 1 as n from #t group by n', '~t.k'],
    ['postgres', 'select x from #a union select y from #b order by x', 'a.x b.y'],
    ['postgres', 'select 1 from #a where exists (select 1 from #b where y = x)', 'a.x'],
    ['postgres', 'select 1 from #a, (select x) q', 'missing'],
    ['postgres', 'select 1 from (select id as Key from #a) q where KEY = 1', 'a.id'],
    ['postgres', 'select 1 from (select id as "Key" from #a) q where Key = 1', 'missing'],
    ['snowflake', 'select 1 from (select id as k from #a) q where "K" = 1', 'a.id'],
    ['snowflake', 'select 1 from (select id as k from #a) q where "k" = 1', 'missing'],
    ['duckdb', 'select 1 from (select id as "Key" from #a) q where "KEY" = 1', 'a.id'],
    ['clickhouse', 'select 1 from (select id as k from #a) q where K = 1', 'missing'],
  ])('%s: %s', (adapter, sql, expected) => expect(lastReference(sql, adapter)).toBe(expected));
});

test.each([
  ["{{ ref('a').replace_path(database='other') }}", 'a.id'],
  ["{{ ref('a').include(database=false) }}", 'a.id'],
  ["other.main.a where exists (select from {{ ref('a') }})", 'other.main.a.id'],
])('the table in `from %s` gives %s', (from, expected) =>
  expect(output(`select id from ${from}`)).toBe(`id: ${expected}`),
);

test('a trail runs through models and ephemeral parents to the sources', () => {
  const workspace = workspaceOf({
    'models/sources.yml': 'sources: [{name: raw, tables: [{name: payments}]}]',
    'models/stg.sql':
      "{{ config(materialized='ephemeral') }} select *, cents / 100 as amount from {{ source('raw', 'payments') }}",
    'models/totals.sql': "select customer_id, sum(amount) as total from {{ ref('stg') }} group by 1",
    'models/report.sql': "select * from {{ ref('totals') }}",
  });
  const trail = trailOf(nodeOf(workspace, 'report'), 'total');
  expect(shown(trail)).toBe('+payments.cents');
  expect(trail.steps.map(({ of }) => `${of.table.node?.name}.${of.name}`)).toEqual(['totals.total', 'stg.amount']);
  expect(shown(trailOf(nodeOf(workspace, 'report'), 'customer_id'))).toBe('payments.customer_id');
});

test.each([
  ['insert into d (k, v) select id, n + 1 from s', 'k: s.id, v: ~s.n'],
  ['create table d (k int, v int); insert into d select id, n from s', 'k: s.id, v: s.n'],
  ['declare cutoff int; update d set v = n + cutoff', 'v: ~d.n …'],
  ['select id as k into d from s', 'k: s.id'],
  ['merge into d using (select id as k from s) s on d.k = s.k when not matched then insert *', 'k: s.id'],
  ['update d set v = s.n from s where s.id = d.k', 'v: s.n'],
  ['insert into d (k) select id from s on conflict (k) do update set v = excluded.k', 'k: s.id, v: d.k'],
  [
    'merge into d using s on d.k = s.id when matched then update set v = s.n when not matched then insert (k) values (id)',
    'v: s.n, k: s.id',
  ],
])('a script writes: %s', (sql, expected) => {
  const statement = loweredScript(scriptOf(workspaceOf({ 'load.sql': sql }), 'load.sql')).statements.at(-1);
  const written = (statement.written ?? statement.rows.columns).list;
  expect(written.map((column) => `${column.name}: ${shown(lineageIn(column))}`).join(', ')).toBe(expected);
});

test('a trail goes by the name that a statement reads, where a script also writes it with its default schema', () => {
  const workspace = workspaceOf({
    'load.sql':
      'create table dbo.mid (k int); insert into mid (k) select id from s; insert into d (k) select k from mid',
  });
  expect(shown(trailFrom(writtenInto(tableGraphOf(workspace).tables.get('table.d'), 'k')))).toBe('s.id');
});

test('the columns of an expression come in written order', () => {
  const { links } = lineageOf(model('select abs(abs(x)) + id as n from #a'), 'n');
  expect(links.map(({ name }) => name)).toEqual(['x', 'id']);
});
