import { describe, expect, test } from 'vitest';
import { readersOfColumn } from '../../server/src/analysis/lineage/readers';
import { trailOf } from '../../server/src/analysis/lineage/trail';
import { compiled } from '../../server/src/compile/compiled';
import { childrenOf } from '../../server/src/compile/graph';
import { loweredOf } from '../../server/src/semantic/lowered';
import { columnOfNode, schemaOf } from '../../server/src/semantic/schema';
import { writtenType } from '../../server/src/semantic/types/written-type';
import { change, nodeOf, workspaceOf } from '../support/workspace';

const SOURCES = `
sources:
  - name: raw
    tables:
      - name: s
        columns:
          - {name: id, data_type: bigint, tests: [not_null]}
          - {name: day, data_type: date}
          - {name: paid, tests: [{not_null: {config: {where: done}}}]}
`;

const model = (sql: string, adapter?: string) =>
  nodeOf(
    workspaceOf(
      { 'models/sources.yml': SOURCES, 'models/m.sql': sql.replaceAll('#s', "{{ source('raw', 's') }}") },
      { adapter },
    ),
    'm',
  );

describe('type and nullability', () => {
  test.each([
    ['select id as v from #s', 'integer never'],
    ['select day as v from #s', 'date unknown'],
    ['select paid as v from #s', '? unknown'],
    ['select x::numeric(9, 2) as v from #s', 'decimal unknown'],
    ['select id + 0.5 as v from #s', 'decimal never'],
    ["select coalesce(x::text, '') as v from #s", 'text never'],
    ['select count(x) as v from #s', 'integer never'],
    ['select max(id) as v from #s', 'integer unknown'],
    ['select max(id) as v from #s group by day', 'integer never'],
    ['select id as v from #s group by rollup (id)', 'integer unknown'],
    ['select b.id as v from #s a left join #s b on true', 'integer unknown'],
    ['select day as v from #s where day > current_date', 'date never'],
    ['select id as v from #s union all select null', 'integer sometimes'],
    ['select case when x then 1 end as v from #s', 'integer sometimes'],
    ['select nullif(id, 0) as v from #s', 'integer sometimes'],
    ["select case x when 'a' then 1 end as v from #s where x = 'a'", 'integer unknown'],
    ['select * from (select nullif(id, 0) as v from #s) q where v is not null', 'integer never'],
    ['select * from (select nullif(id, 0) as v from #s) q where f(v)', 'integer unknown'],
    ['select case when n is null then 0 else n end as v from (select nullif(id, 0) as n from #s) q', 'integer unknown'],
    ['select id as v from #s union all select null where 1 = 0', 'integer unknown'],
  ])('%s', (sql, expected) => {
    const { type, nullability } = columnOfNode(model(sql), 'v');
    expect(`${type?.family ?? '?'} ${nullability.kind}`).toBe(expected);
  });
});

test.each([
  ['[nvarchar]', 'text'],
  ['int[]', 'array'],
  ['LowCardinality(Nullable(String))', 'text'],
  ['NUMBER(38, 0)', 'decimal'],
  ['timestamp(3) with time zone', 'timestamp'],
  ['interval', 'interval'],
])('the type %s is %s', (written, expected) => expect(writtenType(written).family).toBe(expected));

describe('long chains', () => {
  test('3,000 CTEs that each double the last', () => {
    const ctes = Array.from(
      { length: 3000 },
      (_, index) => `c${index + 1} as (select id + id as id, * from c${index} p)`,
    );
    const starred = ctes.map((cte) => cte.replace('id + id as id, ', ''));
    const chain = (list: string[]) =>
      model(`with c0 as (select * from #s), ${list.join()} select id, other from c3000`);
    const doubled = chain(ctes.map((cte) => cte.replace(', *', ', other')));
    expect(columnOfNode(doubled, 'id')).toMatchObject({ type: { family: 'integer' }, nullability: { kind: 'never' } });
    expect(trailOf(chain(starred), 'other').links).toMatchObject([{ name: 'other', how: 'copy', certain: true }]);
  });

  test('stars that double the columns 40 times are refused', () => {
    const ctes = Array.from({ length: 40 }, (_, index) => `c${index + 1} as (select * from c${index} x, c${index} y)`);
    const { gap } = schemaOf(model(`with c0 as (select 1 as id), ${ctes.join()} select * from c40`));
    expect(gap?.reason).toBe('A star gives over 50000 columns.');
  });

  test('2,000 models that each select all of the last', () => {
    const models = Array.from({ length: 2000 }, (_, index) => [
      `models/m${index + 1}.sql`,
      `select * from {{ ref('m${index}') }}`,
    ]);
    const workspace = workspaceOf({ 'models/m0.sql': 'select 1 as id', ...Object.fromEntries(models) });
    const last = nodeOf(workspace, 'm2000');
    expect(columnOfNode(last, 'id').type.family).toBe('integer');
    expect(trailOf(last, 'id').links.map(({ table }) => table.node?.name)).toEqual(['m0']);
  });

  test.each([
    ['a', 'b', 'c'],
    ['c', 'b', 'a'],
  ])('a cycle is incomplete, asked as %s, %s, %s', (...order) => {
    const workspace = workspaceOf({
      'models/a.sql': "select *, 1 as x from {{ ref('b') }}",
      'models/b.sql': "select *, 1 as y from {{ ref('a') }}",
      'models/c.sql': "select x from {{ ref('a') }}",
    });
    const complete = Object.fromEntries(order.map((name) => [name, !schemaOf(nodeOf(workspace, name)).gap]));
    expect(complete).toEqual({ a: false, b: false, c: true });
    expect(trailOf(nodeOf(workspace, 'c'), 'x').gaps).toEqual(['a depends on itself.']);
  });
});

test('an edit reaches a child only when it changes the columns', () => {
  const workspace = workspaceOf({ 'models/a.sql': 'select 1 as id', 'models/b.sql': "select * from {{ ref('a') }}" });
  const child = nodeOf(workspace, 'b');
  const before = loweredOf(child, 'first');
  change(workspace, { 'models/a.sql': 'select 2 as id where true' });
  expect(loweredOf(child, 'first')).toBe(before);
  change(workspace, { 'models/a.sql': 'select 2 as key' });
  expect(schemaOf(child).columns.map(({ name }) => name)).toEqual(['key']);
});

test('what is declared of a column behind a star reaches the models downstream', () => {
  const workspace = workspaceOf({
    'models/a.yml': 'models: [{name: a, columns: [{name: id, data_type: bigint, tests: [not_null]}]}]',
    'models/a.sql': 'select * from elsewhere',
    'models/b.sql': "select * from {{ ref('a') }}",
    'models/c.sql': "select id from {{ ref('b') }}",
  });
  const known = { type: { name: 'bigint' }, nullability: { kind: 'never' } };
  for (const name of ['a', 'b', 'c']) expect(columnOfNode(nodeOf(workspace, name), 'id')).toMatchObject(known);
  expect(schemaOf(nodeOf(workspace, 'b')).columns).toEqual([]);
});

test('readers are the children that select a column, pass it on or filter by it', () => {
  const workspace = workspaceOf({
    'models/a.sql': 'select 1 as id, 2 as n',
    'models/filters.sql': "select id from {{ ref('a') }} where n > 0",
    'models/ignores.sql': "with c as (select * from {{ ref('a') }}) select id from c",
    'models/passes.sql': "select * from {{ ref('a') }}",
    'models/sums.sql': "select sum(n) as total from {{ ref('a') }}",
  });
  const parent = nodeOf(workspace, 'a');
  const readers = readersOfColumn(parent, 'n', childrenOf(parent));
  expect(readers.map(({ node, columns }) => [node.name, ...columns.map(({ name }) => name)].join('.'))).toEqual([
    'filters',
    'passes.n',
    'sums.total',
  ]);
});

describe('a macro that asks for the columns of a relation', () => {
  const asking = (relation: string) =>
    compiled(
      nodeOf(
        workspaceOf({
          'models/sources.yml': SOURCES,
          'seeds/codes.csv': 'code,label\n',
          'models/a.sql': "select *, 1 as Extra from {{ ref('codes') }}",
          'models/m.sql': `select {{ adapter.get_columns_in_relation(${relation}) | map(attribute='name') | join(', ') }}`,
        }),
        'm',
      ),
      'first',
    );

  test('gets a parent’s select list, as the database would store it', () => {
    expect(asking("ref('a')").sql).toBe('select code, label, extra');
  });

  test('gets an unknown for a source that only documents some', () => {
    expect(asking("source('raw', 's')").unknowns).toHaveLength(1);
  });
});
