import { builtin, byValue, line, returning, shared, when, type Builtin, type Forms } from './form';

const type = (name: string, label: string, forms: Forms = {}): Builtin =>
  builtin(`type_${name}()`, { default: returning(`api.Column.translate_type('${label}')`), ...forms });

export const STRING_TYPE = "{{ api.Column.translate_type('string') }}";

const CAST = 'cast($field as $type)';
const TRY_CAST = `try_${CAST}`;

/** These adapters write a quoted value of some types without its quotes. */
const unquotedIf = (condition: string) =>
  when(`field is string and (${condition})`, `{{ field.strip('"').strip("'") }}`, '$field');
const typeStarts = (...prefixes: string[]) =>
  prefixes.map((prefix) => `type.lower().startswith('${prefix}')`).join(' or ');

export const TYPE_MACROS: readonly Builtin[] = [
  type('string', 'string', { athena: 'VARCHAR', trino: 'varchar' }),
  type('timestamp', 'timestamp'),
  type('float', 'float', { athena: 'DOUBLE', trino: 'double' }),
  type('bigint', 'bigint', { oracle: 'NUMBER(19)' }),
  type('int', 'integer', { athena: 'INTEGER', trino: 'integer', oracle: 'NUMBER(10, 0)' }),
  type('boolean', 'boolean', { oracle: 'NUMBER(1)' }),
  builtin('type_numeric()', {
    default: returning("api.Column.numeric_type('numeric', 28, 6)"),
    athena: 'DECIMAL(38,6)',
    trino: 'decimal(28, 6)',
  }),
  builtin('cast(field, type)', {
    default: line(CAST),
    snowflake: `\n    ${byValue('type | upper', { GEOGRAPHY: 'to_geography($field)', GEOMETRY: 'to_geometry($field)' }, CAST)}\n    `,
  }),
  builtin('safe_cast(field, type)', {
    default: `\n    ${line(CAST)}`,
    ...shared(['duckdb', 'athena', 'trino'], TRY_CAST),
    sqlserver: line(TRY_CAST),
    vertica: line(CAST, 1),
    clickhouse: when(
      "field == 'null'",
      `CAST(defaultValueOfTypeName('{{ type | replace("'", "\\\\'") }}') AS $type)`,
      'CAST($field AS $type)',
    ),
    snowflake: `\n    ${byValue(
      'type | upper',
      {
        GEOGRAPHY: 'try_to_geography($field)',
        GEOMETRY: 'try_to_geometry($field)',
        VARIANT: '{{ dbt.cast(field, type) }}',
      },
      `\n        try_cast(${when('field is number', "'$field'", '$field')} as $type)`,
    )}\n    `,
    bigquery: `safe_cast(${unquotedIf(`${typeStarts('struct')} or type.lower() == 'geography'`)} as $type)`,
    spark: `cast(${unquotedIf(typeStarts('struct', 'array', 'map'))} as $type)\n`,
    netezza: null,
  }),
  builtin(
    'cast_bool_to_text(field)',
    {
      default: line(`cast($field as ${STRING_TYPE})`),
      clickhouse: line("multiIf($field > 0, 'true', $field = 0, 'false', NULL)"),
      hive: line(`lower(cast($field as ${STRING_TYPE}))`),
      netezza: line('lower(cast($field as varchar(5)))'),
      redshift: line(
        "case\n        when $field is true then 'true'\n        when $field is false then 'false'\n    end::text",
      ),
      sqlserver: line(
        "case $field\n        when 1 then 'true'\n        when 0 then 'false'\n        else null\n    end",
      ),
      oracle: line("CASE\n        WHEN $field THEN 'true'\n        ELSE 'false'\n    END"),
      vertica: line("case when $field then 'true' when $field is null then null else 'false' end", 2),
    },
    line('$result', 2),
  ),
];
