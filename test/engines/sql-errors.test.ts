// The engines decide: we report SQL only if the engine refuses it, and each kind of fault that we know it to refuse.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sqlErrorRules } from '../../server/src/lint/rules/sql';
import { findingsIn } from '../support/lint';
import { onEngine, workspaceOf } from '../support/workspace';
import { clickhouse } from './clickhouse';
import { duckdb } from './duckdb';
import { postgres } from './postgres';

const PARENTS = { o: 'select 1 as id, 2 as buyer, 3 as amount', c: 'select 2 as id, 4 as region' };
const RULE_NAMES = sqlErrorRules.flatMap(({ rules }) => rules.map(({ name }) => name));

const rulesFiredIn = (files, dialect) =>
  findingsIn(workspaceOf(files, onEngine(dialect)))
    .map(({ rule }) => rule)
    .filter((rule) => RULE_NAMES.includes(rule));

function rulesFiredOn(query, dialect) {
  const model = query.replace(/\b(from|join) ([oc])\b/g, "$1 {{ ref('$2') }} $2");
  return rulesFiredIn({ 'models/o.sql': PARENTS.o, 'models/c.sql': PARENTS.c, 'models/m.sql': model }, dialect);
}

async function databaseOf(engine) {
  const database = await engine.fresh();
  for (const [name, query] of Object.entries(PARENTS)) await database.run(`create view ${name} as ${query}`);
  return database;
}

const refusal = (database, sql) =>
  database.run(sql).then(
    () => undefined,
    (error) => error.message,
  );

const JOINED = 'from o join c on c.id = o.buyer';

/** A rule, a query, and the engines that refuse the query without our saying so. */
const CASES = [
  ['unknown-column', 'select amont from o'],
  ['unknown-column', `select c.amount ${JOINED}`],
  ['unknown-column', 'with t as (select id from o) select amount from t'],
  ['unknown-column', 'with t as (select amont from o) select 1'],
  ['unknown-column', 'select 1 from o join c using (region)'],
  ['unknown-column', 'select amount as a from o where a > 1'],
  ['unknown-column', 'select id from o where exists (select 1 from c where region = amont)'],
  ['unknown-column', 'select amount as a from o order by a'],
  ['unknown-column', 'select current_role from o', 'clickhouse'],
  ['ambiguous-column', `select id ${JOINED}`],
  ['ambiguous-column', `select amount ${JOINED} where id = 1`],
  ['ambiguous-column', 'select amount from o join c on id = buyer', 'clickhouse'],
  ['ambiguous-column', 'select id from o join c using (id)'],
  ['ambiguous-column', `select o.id ${JOINED} order by id`],
  ['ambiguous-column', `select o.* ${JOINED} order by id`],
  ['ungrouped-column', 'select buyer, id, sum(amount) from o group by 1'],
  ['ungrouped-column', 'select buyer, sum(amount) from o'],
  ['ungrouped-column', 'select buyer from o group by buyer + 1'],
  ['ungrouped-column', 'select * from o group by id, buyer'],
  ['ungrouped-column', 'select buyer from o group by buyer having amount > 1'],
  ['ungrouped-column', 'select buyer, sum(amount) over () from o group by buyer'],
  ['ungrouped-column', 'select buyer, sum(sum(amount)) over () from o group by buyer'],
  ['ungrouped-column', 'select buyer + id + 1 as k, count(*) from o group by buyer + id'],
  ['ungrouped-column', 'select buyer + id as k, count(*) from o group by k'],
  ['ungrouped-column', 'select buyer, id, count(*) from o group by rollup (buyer, id)'],
  ['ungrouped-column', 'select buyer, sum(amount) from o group by all', 'postgres'],
  ['ungrouped-column', 'select buyer, regr_count(id, amount) from o group by 1', 'clickhouse'],
  ['union-width', 'select id, buyer from o union all select id from c'],
  ['union-width', 'select * from o except select * from c'],
  ['union-width', 'select * from o union all by name select * from c', 'postgres clickhouse'],
  ['syntax-error', 'select id, from o'],
  ['syntax-error', 'select id, , buyer from o'],
  ['syntax-error', 'select id from o group by id, order by id', 'clickhouse'],
  ['syntax-error', 'select id from o where id in (1, 2,)'],
  ['syntax-error', 'with t as (select 1 as a), select a from t'],
  ['syntax-error', 'with t as (select 1 as a) u as (select 2 as a) select a from t'],
  ['syntax-error', 'select id from o where id > 0 where id > 1'],
  ['syntax-error', 'select id from o group by id where id > 1'],
  ['syntax-error', 'select id from o order by id where id > 1'],
  ['syntax-error', 'select id from o and id > 1'],
  ['syntax-error', 'select id from o where and id > 1'],
  ['syntax-error', 'select id from o where id > 1 and order by id'],
  ['syntax-error', 'select id from o union all'],
];

const column = fc.constantFrom('amount', 'buyer', 'region', 'o.id', 'c.id', 'o.buyer', 'amount', 'id', 'k', 'amont');
const value = fc.oneof(
  column,
  fc.tuple(column, column).map(([a, b]) => `${a} + ${b}`),
  column.map((each) => `coalesce(${each}, 0)`),
);
const item = fc.oneof(
  value,
  value.map((each) => `sum(${each})`),
  value.map((each) => `${each} as k`),
);
const clause = (keyword, content) =>
  fc.option(
    content.map((text) => `${keyword} ${text}`),
    { nil: '', freq: 2 },
  );
const listOf = (each) => fc.array(each, { minLength: 1, maxLength: 2 }).map((items) => items.join(', '));

const generatedQuery = fc
  .tuple(
    listOf(item).map((items) => `select ${items}`),
    fc.constantFrom(JOINED, JOINED, 'from o join c using (id)', 'from o'),
    clause(
      'where',
      value.map((each) => `${each} > 0`),
    ),
    clause('group by', listOf(fc.oneof(value, fc.constant('1')))),
    fc.oneof(clause('order by', column), clause('union all select', listOf(fc.constant('1')))),
  )
  .map((parts) => parts.join(' '));

describe.each([
  ['postgres', postgres],
  ['duckdb', duckdb],
  ['clickhouse', clickhouse],
])('on %s', (dialect, engine) => {
  test('a model gets one finding exactly where the engine refuses it', async () => {
    const database = await databaseOf(engine);
    for (const [rule, query, unreportedOn = ''] of CASES) {
      const error = await refusal(database, query);
      const expected = error && !unreportedOn.includes(dialect) ? [rule] : [];
      expect.soft(rulesFiredOn(query, dialect), `${query}: ${error}`).toEqual(expected);
    }
  }, 120_000);

  test('no generated query that the engine accepts is reported, and most that it refuses are', async () => {
    const database = await databaseOf(engine);
    const counts = { accepted: 0, refused: 0, reported: 0 };
    for (const query of fc.sample(generatedQuery, { numRuns: 300, unbiased: true })) {
      const rules = rulesFiredOn(query, dialect);
      const error = await refusal(database, query);
      if (!error) expect.soft(rules, query).toEqual([]);
      counts[error ? 'refused' : 'accepted']++;
      if (rules.length > 0) counts.reported++;
    }
    expect(counts.accepted).toBeGreaterThan(20);
    expect(counts.reported / counts.refused).toBeGreaterThan(0.75);
  }, 120_000);
});

test.each(['select (amount + 1 as b) * b from o', 'with t as (select 1) select id from o where id in t'])(
  'ClickHouse accepts %s',
  async (query) => {
    expect(await refusal(await databaseOf(clickhouse), query)).toBeUndefined();
    expect(rulesFiredOn(query, 'clickhouse')).toEqual([]);
  },
);

describe.each([
  ['postgres', postgres],
  ['duckdb', duckdb],
])('a script on %s', (dialect, engine) => {
  const TABLE = 'create table t (id int primary key, name text, amount int);';

  test.each([
    ['ungrouped-column', 'select id, name, sum(amount) from t group by id'],
    ['ungrouped-column', 'select id, name from t group by name'],
    ['unknown-column', 'insert into t (id, nam) values (1, null)'],
    ['unknown-column', 'update t set amount = amont + 1'],
    ['unknown-column', 'alter table t add column extra int; select extra from t'],
    ['unknown-column', 'create table if not exists t (id int); select name from t'],
    ['ambiguous-column', 'select name from t a join t b on a.id = b.id'],
    ['syntax-error', 'update t set amount = 1, where id = 1'],
  ])('%s: %s', async (rule, statements) => {
    const script = `${TABLE} ${statements}`;
    const error = await refusal(await engine.fresh(), script);
    expect(rulesFiredIn({ 'load.sql': script }, dialect), error).toEqual(error ? [rule] : []);
  });
});
