import { describe, expect, it } from 'vitest';
import { compiled } from '../../server/src/compile/compiled';
import { nodeOf } from '../support/workspace';
import { dbtProject } from './harness/project';

const PARTS = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond', 'microsecond'];

const CALLS = [
  ...['string', 'timestamp', 'float', 'numeric', 'bigint', 'int', 'boolean'].map((type) => `type_${type}()`),
  ...PARTS.flatMap((part) => [`dateadd('${part}', 2, 'a')`, `datediff('a', 'b', '${part}')`]),
  ...['any_value', 'bool_or', 'cast_bool_to_text', 'hash', 'length', 'string_literal', 'listagg'].map(
    (name) => `${name}('a')`,
  ),
  ...['cast', 'safe_cast', 'position', 'right', 'array_append', 'array_concat', 'date_trunc'].map(
    (name) => `${name}('a', 'b')`,
  ),
  ...['', '_backcompat', '_in_utc_backcompat'].map((suffix) => `current_timestamp${suffix}()`),
  'snapshot_get_time()',
  'except()',
  'intersect()',
  'date(2024, 2, 9)',
  "last_day('a', 'month')",
  "last_day('a', 'quarter')",
  "concat(['a', 'b'])",
  `escape_single_quotes("it's")`,
  "replace('a', 'b', 'c')",
  "split_part('a', 'b', 2)",
  "split_part(string_text='a', delimiter_text='b', part_number=-1)",
  "listagg('a', 'b', 'order by c')",
  "listagg('a', order_by_clause='order by c', limit_num=3)",
  'array_construct([1, 2])',
  'array_construct()',
  ...[1, 2, 5, 8].flatMap((bound) => [`generate_series(${bound})`, `get_powers_of_two(${bound})`]),
  "get_quoted_csv(['a', 'b'])",
];

const FILES = {
  'models/calls.sql': CALLS.map((call) => `<{{ dbt.${call} }}>`).join('\n'),
  'models/header.sql': '<{% call set_sql_header(config) %}set a = 1;{% endcall %}>',
  // The length of a spine is the warehouse's to count, so the project answers in its place.
  'models/spine.sql': "{{ dbt.date_spine('day', 'a', 'b') }}",
  'macros/count.sql': '{% macro default__get_intervals_between(a, b, part) %}{{ return(5) }}{% endmacro %}',
  'models/orders.sql': 'select 1 as id',
  'models/orders.yml': `
models:
  - name: orders
    columns:
      - name: id
        data_tests:
          - unique: {config: {where: id > 0}}
          - not_null
          - accepted_values: {arguments: {values: [a, b]}}
          - relationships: {arguments: {to: "ref('orders')", field: id}}
`,
};

describe.each(['postgres', 'duckdb'] as const)('built-in macros on %s', (adapter) => {
  it('print what dbt prints', async () => {
    const project = await dbtProject(FILES, adapter);
    await project.dbt('compile');
    const workspace = project.workspace();
    const nodes = Object.values<{ name: string; compiled_code: string }>(project.manifest().nodes);
    expect(nodes).toHaveLength(8);
    for (const { name, compiled_code } of nodes)
      expect(compiled(nodeOf(workspace, name), 'first').sql, name).toBe(compiled_code);
  });
});
