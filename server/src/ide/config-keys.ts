interface ConfigKey {
  readonly summary: string;
  /** As they are written in a template. */
  readonly values?: readonly string[];
  /** Offered for this kind of node alone. */
  readonly only?: 'model' | 'snapshot';
}

const FLAG = ['true', 'false'];

/** The keys of `config()` that every adapter has, and `partition_by`. */
export const CONFIG_KEYS: ReadonlyMap<string, ConfigKey> = new Map(
  Object.entries<ConfigKey>({
    materialized: {
      summary: 'What dbt builds from the query.',
      values: ['view', 'table', 'incremental', 'ephemeral', 'materialized_view'],
      only: 'model',
    },
    unique_key: { summary: 'The column or columns by which a new row is matched with a stored one.' },
    incremental_strategy: { summary: 'How an incremental run writes its rows to the table.', only: 'model' },
    incremental_predicates: { summary: 'Conditions that limit which stored rows a run may match.', only: 'model' },
    on_schema_change: {
      summary: 'What an incremental run does when the columns have changed. By default, new ones are left out.',
      values: ['ignore', 'fail', 'append_new_columns', 'sync_all_columns'],
      only: 'model',
    },
    merge_update_columns: { summary: 'The only columns that a merge updates.', only: 'model' },
    merge_exclude_columns: { summary: 'The columns that a merge leaves as they are.', only: 'model' },
    partition_by: { summary: 'How the table is partitioned, on adapters that have partitions.' },
    full_refresh: {
      summary: 'False keeps --full-refresh from rebuilding the table; true rebuilds it on every run.',
      values: FLAG,
      only: 'model',
    },
    event_time: { summary: 'The column that says when a row happened. Microbatch children filter on it.' },
    batch_size: {
      summary: 'The stretch of time in one microbatch.',
      values: ['hour', 'day', 'month', 'year'],
      only: 'model',
    },
    begin: { summary: 'Where the first run of a microbatch model starts.', only: 'model' },
    lookback: { summary: 'How many earlier microbatches each run loads again.', only: 'model' },
    strategy: {
      summary: 'How a snapshot tells that a row has changed.',
      values: ['timestamp', 'check'],
      only: 'snapshot',
    },
    updated_at: { summary: 'The column that says when a source row last changed.', only: 'snapshot' },
    check_cols: { summary: 'The columns whose change makes a new version, or all.', only: 'snapshot' },
    hard_deletes: {
      summary: 'What a snapshot does with a row that has left the source.',
      values: ['ignore', 'invalidate', 'new_record'],
      only: 'snapshot',
    },
    dbt_valid_to_current: {
      summary: 'What stands in place of NULL as the end of a current version.',
      only: 'snapshot',
    },
    pre_hook: { summary: 'SQL that runs before the node is built.' },
    post_hook: { summary: 'SQL that runs after the node is built.' },
    sql_header: { summary: 'SQL that is sent just before the statement that creates the relation.' },
    alias: { summary: 'The name of the relation, in place of the name of the node.' },
    schema: { summary: 'A custom schema. By default, dbt appends it to the schema of the target.' },
    database: { summary: 'The database, in place of that of the target.' },
    enabled: { summary: 'False leaves the node out of the project.', values: FLAG },
    tags: { summary: 'Names by which a run can select the node.' },
    meta: { summary: 'Data of your own about the node.' },
    grants: { summary: 'Who is given which privileges on the relation.' },
    persist_docs: { summary: 'Whether descriptions are stored as comments in the warehouse.' },
    contract: { summary: 'Whether dbt holds the query to the declared columns and types.', only: 'model' },
  }),
);
