import { returning, when, type Form } from './form';

const flagUnlessConfigured = (key: string): Form =>
  returning(`flags.${key.toUpperCase()} if config.get('${key}') is none else config.get('${key}')`);

const hook = (inTransaction: string): Form => `{{ tojson({'sql': sql, 'transaction': ${inTransaction}}) }}`;

const LOOK_UP_RELATION = returning('adapter.get_relation(relation.database, relation.schema, relation.identifier)');

/** By signature, the macros that are the same on every adapter. */
export const PLAIN_MACROS: Readonly<Record<string, Form>> = {
  'is_incremental()': returning(
    "execute and config.get('materialized') in ['incremental', 'distributed_incremental'] and not should_full_refresh()" +
      ' and adapter.get_relation(this.database, this.schema, this.identifier) is not none',
  ),
  'should_full_refresh()': flagUnlessConfigured('full_refresh'),
  'should_store_failures()': flagUnlessConfigured('store_failures'),
  'set_sql_header(config)': "{{ config.set('sql_header', caller()) }}",
  'generate_schema_name_for_env(custom_schema_name, node)': when(
    "target.name == 'prod' and custom_schema_name is not none",
    '{{ custom_schema_name | trim }}',
    '{{ target.schema }}',
  ),
  'make_hook_config(sql, inside_transaction)': hook('inside_transaction'),
  'before_begin(sql)': hook('false'),
  'in_transaction(sql)': hook('true'),
  'after_commit(sql)': hook('false'),
  'load_relation(relation)': LOOK_UP_RELATION,
  'load_cached_relation(relation)': LOOK_UP_RELATION,
  'get_columns_in_relation(relation)': returning('adapter.get_columns_in_relation(relation)'),
  'get_merge_update_columns(merge_update_columns, merge_exclude_columns, dest_columns)':
    "{% set excluded = (merge_exclude_columns or []) | map('lower') | list %}{% set kept = [] %}" +
    '{% for column in dest_columns if column.name | lower not in excluded %}{% do kept.append(column.quoted) %}{% endfor %}' +
    returning('merge_update_columns or kept'),
  'get_quoted_csv(column_names)':
    "{% for name in column_names %}{{ adapter.quote(name) }}{{ '' if loop.last else ', ' }}{% endfor %}",
};
