import { expect, test } from 'vitest';
import { findingsOf, incremental, placesOf } from './findings';

const SELECT = 'select 1 as id, 2 as line, current_date as day';

const said = (adapter, before, now) =>
  findingsOf(
    { 'models/a.sql': incremental(SELECT, before) },
    { 'models/a.sql': incremental(SELECT, now) },
    { adapter },
  ).map(({ message }) => message.replace(/[:.] .*/, ''));

test.each([
  ['postgres', "unique_key='id'", "unique_key=['id', 'line']", 'from (id) to (id, line)'],
  ['postgres', "unique_key='id'", '', 'from (id) to none'],
  ['postgres', '', "unique_key='id'", 'from none to (id)'],
  ['postgres', "unique_key='id'", "unique_key=['ID']", undefined],
  ['postgres', "unique_key='id'", "unique_key=env_var('KEY')", undefined],
  ['clickhouse', "unique_key='(id, line)'", "unique_key=['line', 'id']", undefined],
  ['trino', "unique_key='id'", "unique_key='line'", undefined],
])('the key on %s, from %s to %s', (adapter, before, now, change) => {
  expect(said(adapter, before, now)).toEqual(change ? [`The key of a changes ${change}`] : []);
});

const ranged = (interval) =>
  `partition_by={'field': 'id', 'data_type': 'int64', 'range': {'start': 0, 'end': 90, 'interval': ${interval}}}`;

test.each([
  ['bigquery', '', "partition_by={'field': 'day'}", 'from none to day by day'],
  ['bigquery', ranged(10), ranged(30), 'from id by range 0:90:10 to id by range 0:90:30'],
  ['bigquery', "partition_by={'field': 'day'}", "partition_by={'field': 'day', 'copy_partitions': true}", undefined],
  ['clickhouse', "partition_by='toYYYYMM(day)'", "partition_by='day'", 'from toYYYYMM(day) to day'],
  ['clickhouse', "partition_by='(id, toYear(day))'", "partition_by=['id', 'toYear( day )']", undefined],
  ['athena', "partitioned_by=['id', 'day']", "partitioned_by=['day', 'id']", 'from id, day to day, id'],
  ['databricks', "liquid_clustered_by='id'", "liquid_clustered_by='day'", undefined],
  ['postgres', "partition_by='id'", "partition_by='day'", undefined],
])('the partitioning on %s, from %s to %s', (adapter, before, now, change) => {
  expect(said(adapter, before, now)).toEqual(change ? [`The partitioning of a changes ${change}`] : []);
});

const PROJECT = 'name: shop\nprofile: shop\n';
const snapshot = (key) =>
  `snapshots:\n- name: s\n  relation: ref('a')\n  config: {strategy: check, check_cols: all, unique_key: ${key}}`;

test.each([
  ['dbt_project.yml', 4, '', (key) => `${PROJECT}models:\n  +unique_key: ${key}`],
  ['dbt_project.yml', 4, "unique_key=var('key')", (key) => `${PROJECT}vars:\n  key: ${key}`],
  ['models/a.yml', 3, '', (key) => `models:\n- name: a\n  config: {unique_key: ${key}}`],
  ['macros/key.sql', 2, 'unique_key=key()', (key) => `{% macro key() %}\n{{ return('${key}') }}{% endmacro %}`],
  ['snapshots/s.yml', 4, '', snapshot],
])('a key that is set in %s, line %i', (path, line, config, text) => {
  const model = incremental(SELECT, config);
  expect(
    placesOf(
      { 'models/a.sql': model, [path]: text('id') },
      { 'models/a.sql': `${model} -- a note`, [path]: text('line') },
    ),
  ).toEqual([`warning unique-key-changed ${path}:${line} line`]);
});
