import { beforeAll, describe, expect, it } from 'vitest';
import { planOf } from '../../server/src/plan/plan';
import { planText } from '../../server/src/plan/text';
import type { Run } from '../../server/src/compile/run-pass';
import { nodeOf } from '../support/workspace';
import { dbtProject, type TestedAdapter } from './harness/project';
import { statementsIn } from './harness/statements';

const EVENTS = "select id, region, amount, at_time from {{ source('raw', 'events') }}";
const NEW_EVENTS = `${EVENTS} {% if is_incremental() %} where at_time >= '2024-05-06' {% endif %} -- the end`;
const LOG = (entry: string) => `insert into main.log values ('${entry}')`;

const model = (config: string, sql = EVENTS) => `{{ config(${config}) }}\n${sql}`;
const incremental = (config: string) => model(`materialized='incremental', ${config}`, NEW_EVENTS);
const snapshot = (name: string, config: string) => `{% snapshot ${name} %}${model(config)}{% endsnapshot %}`;

const models = (adapter: TestedAdapter) => ({
  as_view: model("materialized='view'", 'select 1 as id'),
  as_table: model("materialized='table'"),
  indexed: model("materialized='table', indexes=[{'columns': ['id', 'region'], 'unique': true}]"),
  appended: incremental(''),
  default_keyed: incremental("unique_key='id'"),
  two_keys: incremental("unique_key=['id', 'region'], incremental_predicates=['amount < 25']"),
  keyless_delete: incremental("incremental_strategy='delete+insert'"),
  merged: incremental("incremental_strategy='merge', unique_key='id'"),
  keyless_merge: incremental("incremental_strategy='merge'"),
  merged_partly: incremental(
    "incremental_strategy='merge', unique_key=['id', 'region'], merge_exclude_columns=['AMOUNT'], incremental_predicates=['DBT_INTERNAL_DEST.amount > 0']",
  ),
  protected: incremental("unique_key='id', full_refresh=false"),
  custom: incremental("incremental_strategy='new_ids', unique_key='id'"),
  hooked: incremental(
    `pre_hook=["${LOG('pre')}", before_begin("select 'outside'")], post_hook=[after_commit("select 'done'"), "delete from {{ this }} where id = 1"]`,
  ),
  batched: model(
    `materialized='incremental', incremental_strategy='microbatch', event_time='at_time', batch_size='day', begin='2024-05-05'${adapter === 'postgres' ? ", unique_key='id'" : ''}`,
  ),
});

const SNAPSHOTS = {
  by_time: "strategy='timestamp', unique_key='id', updated_at='at_time'",
  by_check: "strategy='check', unique_key=['id', 'region'], check_cols=['amount'], hard_deletes='invalidate'",
  by_all: `strategy='check', unique_key='id', check_cols='all', hard_deletes='new_record', dbt_valid_to_current="cast('9999-12-31' as timestamp)", snapshot_meta_column_names={'dbt_scd_id': 'version_id'}`,
};

const filesFor = (adapter: TestedAdapter) => ({
  ...Object.fromEntries(Object.entries(models(adapter)).map(([name, sql]) => [`models/${name}.sql`, sql])),
  ...Object.fromEntries(
    Object.entries(SNAPSHOTS).map(([name, config]) => [`snapshots/${name}.sql`, snapshot(name, config)]),
  ),
  'models/rates_v2.sql': model("materialized='table', latest_version_pointer={'enabled': true}"),
  'models/rates.yml': 'models: [{name: rates, versions: [{v: 2}]}]',
  'models/sources.yml': 'sources: [{name: raw, schema: main, tables: [{name: events, config: {event_time: at_time}}]}]',
  'macros/new_ids.sql': `{% macro get_incremental_new_ids_sql(args) %}
    insert into {{ args.target_relation }} select {{ get_quoted_csv(args.dest_columns | map(attribute='name')) }}
    from {{ args.temp_relation }} where {{ args.unique_key }} not in (select id from {{ args.target_relation }})
  {% endmacro %}`,
});

const DAYS: { run: Run; source: string; flags: string }[] = [
  {
    run: 'first',
    source: `create schema if not exists main; create table main.log (entry text);
      create table main.events (id int, region text, amount int, at_time timestamp);
      insert into main.events values (1, 'n', 10, '2024-05-05'), (2, 's', 20, '2024-05-05'), (3, 's', 30, '2024-05-05'), (5, 'n', 50, '2024-05-05')`,
    flags: '--event-time-start 2024-05-05 --event-time-end 2024-05-06',
  },
  {
    run: 'incremental',
    source: `update main.events set amount = amount + 1, at_time = '2024-05-06 01:00' where id in (2, 3);
      delete from main.events where id = 5; insert into main.events values (4, 'n', 40, '2024-05-06 02:00')`,
    flags: '--event-time-start 2024-05-06 --event-time-end 2024-05-07',
  },
  {
    run: 'full-refresh',
    source: "insert into main.events values (6, 's', 60, '2024-05-05 03:00')",
    flags: '--full-refresh --event-time-start 2024-05-05 --event-time-end 2024-05-06',
  },
];

/** Versions that a snapshot stamps with the clock differ in their times and ids. */
const rowsQuery = (name: string) =>
  name === 'by_check' || name === 'by_all'
    ? `select id, amount, coalesce(dbt_valid_to > '9000-01-01', true) ${name === 'by_all' ? ', dbt_is_deleted' : ''} from main.${name}`
    : `select * from main.${name}`;

describe.each(['postgres', 'duckdb'] as const)('the plan on %s', (adapter) => {
  const names = [...Object.keys(models(adapter)), ...Object.keys(SNAPSHOTS), 'rates'];
  let real, twin;

  beforeAll(async () => {
    [real, twin] = [await dbtProject(filesFor(adapter), adapter), await dbtProject(filesFor(adapter), adapter)];
  });

  describe.each(DAYS)('for the $run run', ({ run, source, flags }) => {
    let ran, workspace;

    beforeAll(async () => {
      await real.query(source);
      await twin.query(source);
      ran = (await real.dbt('build', ...flags.split(' '))).statements;
      workspace = real.workspace();
    });

    it.each(names)('has the statements that dbt ran for %s', (name) => {
      const node = nodeOf(workspace, name);
      const expected = statementsIn(ran.filter((each) => each.node === node.id).map(({ sql }) => sql));
      expect(expected).not.toEqual([]);
      expect(statementsIn(planOf(node, run).steps.flatMap(({ sql }) => sql ?? []))).toEqual(expected);
    });

    it('leaves the rows that dbt left', async () => {
      const planned = twin.workspace();
      await twin.query(names.map((name) => planText(nodeOf(planned, name), run)).join('\n'));
      for (const name of [...names, 'log']) {
        const rowsIn = async (project) => (await project.query(rowsQuery(name))).rows.map(String).sort();
        expect(await rowsIn(twin), name).toEqual(await rowsIn(real));
      }
    });
  });
});
