// What each adapter does with these configs is recorded in test/dbt/recorded-adapters.test.ts.
import { describe, expect, it } from 'vitest';
import { findingsIn } from '../support/lint';
import { onEngine, workspaceOf } from '../support/workspace';
import { blamed, model } from './refresh-support';

const KEY = "unique_key='id'";
const ALL = 'select id, day from $orders';
const RECENT = `${ALL} [[where day >= current_date - 7]]`;
const BATCHED = "incremental_strategy='microbatch', event_time='day', batch_size='day', begin='2024-01-01'";
const DELETE_INSERT = `incremental_strategy='delete+insert', ${KEY}`;

const messagesOf = (rule: string, files) =>
  findingsIn(workspaceOf(files, onEngine('databricks')), rule).map(({ message }) => message);

describe('invalid-strategy', () => {
  it.each([
    ['bigquery', `${BATCHED}, partition_by={'field': 'day'}`, ALL, "{'field': 'day'}"],
    [
      'bigquery',
      "partition_by={'field': 'day', 'copy_partitions': true}",
      ALL,
      "{'field': 'day', 'copy_partitions': true}",
    ],
    ['bigquery', "partition_by='day'", ALL, 'day'],
    ['bigquery', "partition_by={'field': 'day'}", `${ALL} [[where day >= _dbt_max_partition]]`, 'incremental'],
    ['snowflake', `${DELETE_INSERT}, tmp_relation_type='view'`, ALL, 'view'],
    ['redshift', `${KEY}, incremental_predicates='id > 0'`, ALL, 'id > 0'],
    [
      'spark',
      "incremental_strategy='merge', file_format='delta', merge_update_columns=['a'], merge_exclude_columns=['b']",
      ALL,
      "['b']",
    ],
    ['clickhouse', `${KEY}, incremental_predicates=['id > 0']`, ALL, "['id > 0']"],
  ])('on %s blames %s', (adapter, config, sql, text) => {
    expect(blamed('invalid-strategy', model(config, sql), adapter)).toEqual([`error: ${text}`]);
  });
});

describe('overwrite-no-partition on Databricks', () => {
  const DELETES = `${KEY}, not_matched_by_source_action='delete'`;

  it('blames a merge that deletes what the increment lacks', () => {
    expect(blamed('overwrite-no-partition', model(DELETES, RECENT), 'databricks')).toEqual(['error: delete']);
  });

  it.each([
    [DELETES, ALL],
    [`${DELETES}, not_matched_by_source_condition='day >= current_date - 7'`, RECENT],
    [`${KEY}, not_matched_by_source_action='update set day = null'`, RECENT],
  ])('is silent on %s with %s', (config, sql) => {
    expect(messagesOf('overwrite-no-partition', model(config, sql))).toEqual([]);
  });

  it('names the flag that makes a partitioned table lose its rows', () => {
    const files = model("incremental_strategy='insert_overwrite', partition_by='day'", RECENT);
    const flagged = 'name: shop\nprofile: shop\nflags: {use_replace_on_for_insert_overwrite: false}';
    expect(messagesOf('overwrite-no-partition', files)).toEqual([]);
    expect(messagesOf('overwrite-no-partition', { ...files, 'dbt_project.yml': flagged })).toEqual([
      expect.stringContaining('Remove the flag use_replace_on_for_insert_overwrite'),
    ]);
  });
});

describe("predicate-narrower on Databricks's delete+insert", () => {
  const config = `${DELETE_INSERT}, incremental_predicates=['day >= current_date - 2']`;

  it('says that rows are dropped', () => {
    expect(messagesOf('predicate-narrower', model(config, RECENT))).toEqual([expect.stringContaining('are dropped')]);
  });

  it('is silent where the predicate is the only filter', () => {
    expect(messagesOf('predicate-narrower', model(config, ALL))).toEqual([]);
  });
});
