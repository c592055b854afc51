import { familyOf, type Adapter, type AdapterName } from '../../dialects/adapters/adapter';

// The macros that an adapter ships under a plain name, but for those that only its materializations can use.
const NAMES: Partial<Record<AdapterName, string>> = {
  athena: `alter_relation_add_columns alter_relation_drop_columns alter_relation_rename_column cast_timestamp
    ddl_data_type dml_data_type drop_glue_database end_of_time set_table_classification try_cast_timestamp`,
  bigquery: 'cluster_by date_sharded_table get_partitions_metadata grant_access_to partition_by',
  clickhouse: `codec_clause engine_clause exchange_tables_atomic get_relation_from_string materialization_target_table
    on_cluster_clause order_cols partition_cols primary_key_clause strip_identifier_quotes ttl_config`,
  duckdb: 'external_location get_column_names location_exists register_upstream_external_models write_to_file',
  redshift: 'dist escape_comment sort',
  snowflake: 'get_column_comment_sql get_current_query_tag get_persist_docs_column_list set_query_tag unset_query_tag',
  spark: `assert_not_null clustered_cols comment_clause create_temporary_view fetch_tbl_properties file_format_clause
    location_clause options_clause partition_cols tblproperties_clause`,
  sqlserver: `apply_label create_clustered_index create_nonclustered_index create_schema_if_not_exists
    drop_all_indexes_on_table drop_fk_constraints drop_fk_indexes_on_table drop_pk_constraints drop_spatial_indexes
    drop_xml_indexes get_query_options get_use_database_sql information_schema_hints`,
  trino: 'comment properties',
};

/** Whether the adapter ships a macro of that name, or is likely to. */
export const isAdapterMacro = (adapter: Adapter, macro: string): boolean =>
  familyOf(adapter).some((name) => macro.startsWith(`${name}_`) || NAMES[name]?.split(/\s+/).includes(macro));
