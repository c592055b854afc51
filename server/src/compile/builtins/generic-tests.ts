import { builtin, returning, when, type Builtin, type Form, type Forms } from './form';

const paragraphs = (...parts: Form[]): Form => `\n\n${parts.join('\n\n')}\n\n`;
const test = (signature: string, forms: Forms): Builtin => builtin(`test_${signature}`, forms, '\n    \n    $result\n');

const ORPHANS = [
  'with child as (\n    select $column_name as from_field\n    from $model\n    where $column_name is not null\n),',
  'parent as (\n    select $field as to_field\n    from $to\n)',
  'select\n    from_field',
  'from child\nleft join parent\n    on child.from_field = parent.to_field',
  'where parent.to_field is null',
].join('\n\n');

const VALUES = `{% for value in values %}${when('quote', "'$value'", '$value')}${when('not loop.last', ',')}{% endfor %}`;

export const GENERIC_TESTS: readonly Builtin[] = [
  test('unique(model, column_name)', {
    default: paragraphs(
      'select\n    $column_name as unique_field,\n    count(*) as n_records',
      'from $model\nwhere $column_name is not null\ngroup by $column_name\nhaving count(*) > 1',
    ),
    bigquery: paragraphs(
      'with dbt_test__target as (',
      '  select $column_name as unique_field\n  from $model\n  where $column_name is not null',
      ')',
      'select\n    unique_field,\n    count(*) as n_records',
      'from dbt_test__target\ngroup by unique_field\nhaving count(*) > 1',
    ),
  }),
  test('not_null(model, column_name)', {
    default: paragraphs(
      '',
      `select ${when('should_store_failures()', '*', '$column_name')}\nfrom $model\nwhere $column_name is null`,
    ),
    oracle: null,
  }),
  test('accepted_values(model, column_name, values, quote=true)', {
    default: paragraphs(
      'with all_values as (',
      '    select\n        $column_name as value_field,\n        count(*) as n_records',
      '    from $model\n    group by $column_name',
      ')',
      `select *\nfrom all_values\nwhere value_field not in (\n    ${VALUES}\n)`,
    ),
    oracle: null,
  }),
  test('relationships(model, column_name, to, field)', {
    default: paragraphs(ORPHANS),
    clickhouse: paragraphs(`${ORPHANS}\n-- end_of_sql\nsettings join_use_nulls = 1`),
    oracle: null,
  }),
  builtin('get_where_subquery(relation)', {
    default: when(
      "config.get('where')",
      "(select * from $relation where {{ config.get('where') }}) dbt_subquery",
      returning('relation'),
    ),
  }),
];
