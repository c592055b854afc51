import { builtin, returning, shared, when, type Builtin } from './form';

const SUFFIXED_SCHEMA =
  '{{ target.schema }}' + when('custom_schema_name is not none', '_{{ custom_schema_name | trim }}');

export const NAME_MACROS: readonly Builtin[] = [
  builtin('generate_database_name(custom_database_name=none, node=none)', {
    default: when('custom_database_name is none', '{{ target.database }}', '$custom_database_name'),
    clickhouse: '',
    databricks: returning('target.database if custom_database_name is none else custom_database_name'),
    ...shared(['spark', 'impala', 'hive', 'mysql'], returning('none')),
  }),
  builtin('generate_schema_name(custom_schema_name=none, node=none)', { default: SUFFIXED_SCHEMA }),
  builtin('generate_alias_name(custom_alias_name=none, node=none)', {
    default: when(
      'custom_alias_name',
      '{{ custom_alias_name | trim }}',
      '{{ node.name }}' + when('node.version', "_v{{ node.version | replace('.', '_') }}"),
    ),
  }),
];
