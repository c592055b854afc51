// The refresh patterns that have a name. Each has a snippet, and is recognised in existing SQL.

/** Each family's title is the job that its patterns do. */
export const FAMILIES = {
  full: 'Rebuild a whole table',
  append: 'Add new rows',
  update: 'Add new rows and update changed ones',
  deletes: 'Follow deletes in the source',
  partitions: 'Work on whole partitions',
  dimensions: 'Keep a slowly changing dimension',
  capture: 'Capture changes',
  retention: 'Retire old rows without DELETE',
  vault: 'Load a Data Vault',
  dbt: 'Start a dbt project',
} as const;

type Family = keyof typeof FAMILIES;

const TITLES = {
  full: {
    'truncate-reload': 'Truncate and reload',
    'drop-recreate': 'Drop and recreate',
    overwrite: 'Overwrite the table',
    swap: 'Build aside and swap',
  },
  append: {
    watermark: 'Append past a watermark',
    'anti-join': 'Append by anti-join',
    'versions-view': 'Insert-only versions with a latest-row view',
    'versions-materialized': 'Insert-only versions with a latest-row materialized view',
    'batch-insert': 'Batched insert from staging',
  },
  update: {
    merge: 'Merge',
    upsert: 'Upsert',
    'delete-insert': 'Delete and insert',
    microbatch: 'Microbatch',
  },
  deletes: {
    'hard-delete': 'Hard delete',
    'soft-delete': 'Soft delete',
    tombstone: 'Tombstone row',
  },
  partitions: {
    'partition-replace': 'Replace a partition',
    'partition-overwrite': 'Overwrite partitions',
    'partition-detach': 'Detach a partition',
    'partition-attach': 'Attach a partition',
    'partition-move': 'Move a partition',
  },
  dimensions: {
    scd0: 'Type 0: keep the first value',
    scd1: 'Type 1: overwrite on change',
    scd2: 'Type 2: a row for each version',
    scd3: 'Type 3: keep the previous value',
    scd4: 'Type 4: a history table',
    scd6: 'Type 6: versions with the present value',
    'snapshot-timestamp': 'Snapshot by timestamp',
    'snapshot-check': 'Snapshot by checked columns',
  },
  capture: {
    'watermark-table': 'Timestamps with a watermark table',
    'snapshot-diff': 'Snapshot diff',
    'change-trigger': 'Trigger and change table',
    'change-log': 'Apply a change log in order',
  },
  retention: {
    'active-flag': 'Active flag',
    'snapshot-dimension': 'Snapshot dimension with a view',
    'keep-by-reload': 'Create, truncate, insert, drop',
    'keep-by-rename': 'Create, drop, rename',
    'partition-drop': 'Drop a partition',
    'keep-by-overwrite': 'Overwrite with the rows to keep',
  },
  vault: {
    stage: 'Vault stage',
    hub: 'Hub',
    link: 'Link',
    satellite: 'Satellite',
    'multi-source-hub': 'Hub with several sources',
  },
  dbt: {
    table: 'Table',
    view: 'View',
    ephemeral: 'Ephemeral model',
    incremental: 'Incremental model',
    source: 'Source',
    seed: 'Seed',
  },
} as const satisfies Record<Family, Record<string, string>>;

export type PatternId = { [Name in Family]: keyof (typeof TITLES)[Name] }[Family];

export interface Pattern {
  readonly id: PatternId;
  readonly family: Family;
  readonly title: string;
}

/** In the order of their families. */
export const PATTERNS = Object.fromEntries(
  Object.entries(TITLES).flatMap(([family, titles]) =>
    Object.entries<string>(titles).map(([id, title]) => [id, { id, family, title }]),
  ),
) as Readonly<Record<PatternId, Pattern>>;
