// test/dbt/recorded-adapters.test.ts holds the statements that each description here was read from.
import { describe, expect, it } from 'vitest';
import { faultOf } from '../../server/src/plan/fault';
import { planOf } from '../../server/src/plan/plan';
import { refreshOf } from '../../server/src/plan/refresh';
import { plannedChangesOf } from '../../server/src/plan/row-changes';
import { sentenceOf } from '../../server/src/plan/sentence';
import { nodeOf, workspaceOf, type Files } from '../support/workspace';

function modelOn(adapter: string, config: string, files: Files = {}, sql = 'select 1 as id') {
  const text = `{{ config(materialized='incremental', ${config}) }} ${sql}`;
  return nodeOf(workspaceOf({ 'models/m.sql': text, ...files }, { adapter }), 'm');
}

const KEY = "unique_key='id'";
const OVERWRITE = "incremental_strategy='insert_overwrite'";
const BY_DAY = "partition_by={'field': 'day'}";

describe("a merge's clauses", () => {
  it('are described as data', () => {
    const config = `${KEY}, merge_exclude_columns=['born'], matched_condition='a', skip_not_matched_step=true,
      not_matched_by_source_action='delete', not_matched_by_source_condition='b', incremental_predicates=['c']`;
    expect(plannedChangesOf(modelOn('databricks', config))).toEqual({
      batchFilter: [],
      storedFilter: ['c'],
      checksBatch: false,
      deletions: [{ rows: 'unmatched', key: 'not_matched_by_source_action', conditions: ['b'] }],
      updates: [{ rows: 'matched', only: [], except: ['born'], conditions: ['a'] }],
      insertion: undefined,
    });
  });

  it.each([
    ['databricks', KEY, 'Updates the rows whose `id` is in the new batch, and inserts the rest of the batch.'],
    [
      'databricks',
      `${KEY}, not_matched_by_source_action='delete'`,
      'Updates the rows whose `id` is in the new batch, inserts the rest of the batch, and deletes the stored rows that match none of the batch.',
    ],
    ['databricks', "not_matched_by_source_action='delete'", 'Inserts the new batch, and deletes the stored rows.'],
    [
      'databricks',
      `${KEY}, skip_matched_step=true`,
      'Inserts the rows whose `id` is not stored yet, and updates none.',
    ],
    [
      'databricks',
      `${KEY}, skip_not_matched_step='true'`,
      'Updates the rows whose `id` is in the new batch, and inserts none.',
    ],
    [
      'snowflake',
      `${KEY}, skip_matched_step=true`,
      'Updates the rows whose `id` is in the new batch, and inserts the rest of the batch.',
    ],
    [
      'athena',
      `${KEY}, incremental_strategy='merge', table_type='iceberg', delete_condition='src.gone'`,
      'Deletes the rows whose `id` is in the new batch where `src.gone`, updates the rows whose `id` is in the new batch, and inserts the rest of the batch.',
    ],
  ])('on %s with %s are said: %s', (adapter, config, sentence) => {
    expect(sentenceOf(modelOn(adapter, config))).toBe(sentence);
  });

  it.each([
    ['databricks', `${KEY}, not_matched_by_source_action=env_var('ACTION')`],
    ['duckdb', `${KEY}, incremental_strategy='merge', merge_clauses={'when_matched': [{'action': 'delete'}]}`],
  ])('on %s with %s are not guessed', (adapter, config) => {
    expect(plannedChangesOf(modelOn(adapter, config))).toBeUndefined();
    expect(sentenceOf(modelOn(adapter, config))).toContain('cannot follow');
  });
});

it("applies delete+insert's predicates to the new rows on Databricks, and to the stored ones elsewhere", () => {
  const config = `${KEY}, incremental_strategy='delete+insert', incremental_predicates=['id > 7']`;
  expect(plannedChangesOf(modelOn('databricks', config))).toMatchObject({ batchFilter: ['id > 7'], storedFilter: [] });
  expect(sentenceOf(modelOn('databricks', config))).toContain('only the new rows where `id > 7`, and drops the others');
  expect(plannedChangesOf(modelOn('snowflake', config))).toMatchObject({ batchFilter: [], storedFilter: ['id > 7'] });
});

it.each([
  ['/sql/1.0/warehouses/1', '', 'replace-table'],
  ['sql/protocolv1/o/1/2', '', 'replace-partitions'],
  ["{{ env_var('PATH_OF_COMPUTE') }}", '', 'unknown'],
  ['/sql/1.0/warehouses/1', "databricks_compute='big'", 'unknown'],
])('without REPLACE ON, an overwrite through %s %s is %s', (path, config, method) => {
  const files = {
    'dbt_project.yml': 'name: shop\nprofile: shop\nflags: {use_replace_on_for_insert_overwrite: false}',
    'profiles.yml': `shop: {target: dev, outputs: {dev: {type: databricks, http_path: "${path}"}}}`,
  };
  expect(refreshOf(modelOn('databricks', `${OVERWRITE}, partition_by='day', ${config}`, files)).method).toBe(method);
});

describe('the sentence of an append', () => {
  const UNCHANGED = 'Adds the new batch to the table, and changes no stored row.';
  const adds = (rest: string) => `Adds the new batch to the table. ${rest}`;

  it.each([
    ['pre_hook="delete from {{ this }} where id > 7"', adds('A pre-hook deletes rows of the table.')],
    ['pre_hook="truncate table MAIN.M"', adds('A pre-hook deletes rows of the table.')],
    ['post_hook="update {{ this }} set id = 0"', adds('A post-hook updates rows of the table.')],
    ['post_hook="call tidy()"', adds('A post-hook runs SQL whose effect we cannot tell.')],
    [`pre_hook="{{ env_var('HOOK') }}"`, adds('A pre-hook runs SQL whose effect we cannot tell.')],
    ['post_hook="insert into {{ this }} values (0)"', `${UNCHANGED} A post-hook inserts rows into the table.`],
    ['post_hook=["grant select on {{ this }} to analyst", "delete from log", "delete from archive.m"]', UNCHANGED],
    ['pre_hook="{% if not is_incremental() %} delete from {{ this }} {% endif %}"', UNCHANGED],
  ])('with %s is: %s', (config, sentence) => {
    expect(planOf(modelOn('postgres', config), 'incremental').sentence).toBe(sentence);
  });

  it("tells of the template's own queries", () => {
    const sql = "{% if is_incremental() %}{% do run_query('delete from ' ~ this) %}{% endif %} select 1 as id";
    expect(sentenceOf(modelOn('postgres', '', {}, sql))).toBe(
      adds('A query of the template deletes rows of the table.'),
    );
  });

  it('passes over a hook that the adapter never runs', () => {
    expect(sentenceOf(modelOn('snowflake', 'pre_hook=before_begin("delete from {{ this }}")'))).toBe(UNCHANGED);
  });
});

describe('no fault is claimed', () => {
  const BOTH = `${KEY}, merge_update_columns=['a'], merge_exclude_columns=['b']`;
  const OWN_MERGE = '{% macro snowflake__get_merge_sql(a, b, c, d, e) %}{% endmacro %}';

  it('where the project, or a package that it dispatches to, has its own macro', () => {
    const packaged = { 'dbt_packages/kit/dbt_project.yml': 'name: kit', 'dbt_packages/kit/macros/m.sql': OWN_MERGE };
    const dispatching = 'name: shop\nprofile: shop\ndispatch: [{macro_namespace: dbt, search_order: [kit, dbt]}]';
    expect(faultOf(modelOn('snowflake', BOTH, packaged))?.kind).toBe('both-column-lists');
    expect(faultOf(modelOn('snowflake', BOTH, { ...packaged, 'dbt_project.yml': dispatching }))).toBeUndefined();
    expect(faultOf(modelOn('snowflake', BOTH, { 'macros/m.sql': OWN_MERGE }))).toBeUndefined();
  });

  it.each([
    ['snowflake', `${KEY}, incremental_strategy='delete+insert', tmp_relation_type=env_var('TYPE')`],
    ['snowflake', `${KEY}, incremental_predicates=var('predicates')`],
    ['snowflake', `${KEY}, merge_update_columns=['a'], merge_exclude_columns=var('columns')`],
    ['bigquery', `${OVERWRITE}, partition_by=var('partitioning')`],
  ])('on %s for the unknown value in %s', (adapter, config) => {
    expect(faultOf(modelOn(adapter, config))).toBeUndefined();
  });

  it('for _dbt_max_partition in a comment, or where the header declares it', () => {
    const reading = 'select 1 as id from t where day > _dbt_max_partition';
    const header = '{% call set_sql_header(config) %} declare _dbt_max_partition date; {% endcall %}';
    expect(faultOf(modelOn('bigquery', BY_DAY, {}, reading))?.kind).toBe('undeclared-variable');
    expect(faultOf(modelOn('bigquery', BY_DAY, {}, header + reading))).toBeUndefined();
    expect(faultOf(modelOn('bigquery', BY_DAY, {}, 'select 1 as id -- _dbt_max_partition'))).toBeUndefined();
  });
});
