// Which types are stated at all. test/engines/types.test.ts holds them against the engines.
import { expect, test } from 'vitest';
import { schemaOf } from '../../server/src/semantic/schema';
import { nodeOf, workspaceOf } from '../support/workspace';

const SOURCES = `
sources:
  - name: raw
    tables:
      - name: s
        columns: [{name: n, data_type: INT}, {name: at, data_type: timestamp}, {name: amount, data_type: decimal}]
`;

function typeOf(adapter: string, sql: string, properties = '') {
  const files = {
    'models/properties.yml': SOURCES + properties,
    'models/m.sql': `select ${sql} as v from {{ source('raw', 's') }}`,
  };
  return schemaOf(nodeOf(workspaceOf(files, { adapter }), 'm')).columns[0].type?.name;
}

test.each([
  ['postgres', 'sum(n)', 'bigint'],
  ['duckdb', 'sum(n)', 'hugeint'],
  ['duckdb', 'cast(x as numeric)', 'decimal(18,3)'],
  ['postgres', 'cast(x as my_domain)', 'my_domain'],
  ['snowflake', 'max(cast(x as number(9, 2)))', 'number(9, 2)'],
  ['snowflake', 'coalesce(n, null)', 'INT'],
])('on %s, %s is %s', (adapter, sql, expected) => expect(typeOf(adapter, sql)).toBe(expected));

test.each([
  ['postgres', 'sum(x)', 'the column has no known type'],
  ['postgres', 'coalesce(n, x)', 'the other column may be wider'],
  ['postgres', 'lower(x)', 'the column may be a range'],
  ['postgres', 'my_function(n)', 'the function is the user’s'],
  ['duckdb', 'sum(amount)', 'its documentation leaves out its size'],
  ['duckdb', "date_trunc('month', at)", 'versions differ'],
  ['snowflake', 'sum(n)', 'we do not have the engine’s rules'],
  ['clickhouse', 'abs(cast(x as Int32))', 'it becomes unsigned'],
  ['clickhouse', 'nullif(cast(x as Int32), 0)', 'it becomes Nullable'],
  ['clickhouse', 'case when x then cast(x as Int32) end', 'it becomes Nullable'],
])('on %s, %s has no exact type: %s', (adapter, sql) => expect(typeOf(adapter, sql)).toBeUndefined());

test.each([
  [true, 'numeric(12,2)'],
  [false, 'numeric'],
])('with a contract enforced %s, a declared column is %s', (enforced, expected) => {
  const properties = `models:
  - name: m
    config: {materialized: table, contract: {enforced: ${enforced}}}
    columns: [{name: v, data_type: "decimal(12, 2)"}]`;
  expect(typeOf('postgres', 'avg(n)', properties)).toBe(expected);
});
