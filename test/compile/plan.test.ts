import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { firstBatch, latestBatch } from '../../server/src/plan/batch';
import { planOf } from '../../server/src/plan/plan';
import { refreshOf } from '../../server/src/plan/refresh';
import { plannedChangesOf } from '../../server/src/plan/row-changes';
import { planText } from '../../server/src/plan/text';
import type { Run } from '../../server/src/compile/run-pass';
import { ADAPTERS } from '../../server/src/dialects/adapters/adapters';
import { incrementalFactsOf } from '../../server/src/dialects/adapters/incremental';
import { nodeOf, workspaceOf, type Files } from '../support/workspace';

const modelOn = (adapter: string, config: string, files: Files = {}, sql = 'select 1 as id') =>
  nodeOf(workspaceOf({ 'models/m.sql': `{{ config(${config}) }}${sql}`, ...files }, { adapter }), 'm');

const INCREMENTAL = "materialized='incremental'";
const KEYED = `${INCREMENTAL}, unique_key='id'`;
const OVERWRITE = `${INCREMENTAL}, incremental_strategy='insert_overwrite'`;
const BATCHES = "event_time='day', batch_size='day', begin='2024-01-01'";

const verbsOf = (node, run: Run) =>
  planOf(node, run)
    .steps.map(({ sql }) => sql?.split(/\s/)[0] ?? '*')
    .join(' ');

describe("the order of statements, as in each adapter's macros", () => {
  it.each<[string, string, Run, string]>([
    ['snowflake', KEYED, 'incremental', 'create begin merge commit drop'],
    ['snowflake', KEYED, 'full-refresh', 'create'],
    ['bigquery', KEYED, 'incremental', 'merge'],
    ['bigquery', `${KEYED}, on_schema_change='fail'`, 'incremental', 'create * merge drop'],
    ['bigquery', `${OVERWRITE}, partition_by={'field': 'id'}`, 'incremental', 'declare create set merge drop'],
    ['spark', "materialized='table'", 'incremental', 'drop create'],
    ['databricks', "materialized='table'", 'incremental', 'create'],
    ['trino', "materialized='table'", 'incremental', 'create alter alter drop'],
    ['athena', `${INCREMENTAL}, partitioned_by=['id']`, 'incremental', 'create * insert drop'],
    ['clickhouse', INCREMENTAL, 'incremental', 'insert'],
    ['clickhouse', "materialized='table'", 'incremental', 'create insert exchange drop'],
    ['clickhouse', `${OVERWRITE}, partition_by='id'`, 'incremental', 'create insert alter drop'],
    ['oracle', KEYED, 'incremental', 'create merge truncate drop'],
    ['oracle', KEYED, 'full-refresh', 'alter create drop'],
    ['vertica', OVERWRITE, 'incremental', 'create delete insert'],
  ])('%s, %s, %s: %s', (adapter, config, run, verbs) => {
    expect(verbsOf(modelOn(adapter, config), run)).toBe(verbs);
  });
});

it.each(ADAPTERS)('on $name, each strategy that runs writes to the table', (adapter) => {
  const facts = incrementalFactsOf(adapter);
  const partition = adapter.name === 'bigquery' ? "{'field': 'day', 'granularity': 'day'}" : "'day'";
  const partitioned = facts.partitionKeys.slice(0, 1).map((key) => `${key}=${partition},`);
  for (const strategy of facts.strategies.keys()) {
    for (const extra of [
      '',
      "unique_key='id',",
      ...partitioned,
      "unique_key='id', file_format='delta', table_type='iceberg',",
    ]) {
      const node = modelOn(adapter.name, `${extra} ${INCREMENTAL}, incremental_strategy='${strategy}', ${BATCHES}`);
      const writes = /insert|merge|alter/.test(verbsOf(node, 'incremental'));
      expect(writes, `${strategy} ${extra}`).toBe(refreshOf(node).method !== 'fails');
    }
  }
});

it.each(ADAPTERS)('on $name, the statements hold a predicate where the description does', (adapter) => {
  const facts = incrementalFactsOf(adapter);
  const config = `${KEYED}, ${BATCHES}, file_format='delta', table_type='iceberg', incremental_predicates=['id > 7']`;
  for (const strategy of facts.strategies.keys()) {
    const node = modelOn(adapter.name, `${config}, incremental_strategy='${strategy}'`);
    const { batchFilter = [], storedFilter = [] } = plannedChangesOf(node) ?? {};
    const isWritten = planOf(node, 'incremental').steps.some(({ sql }) => sql?.includes('id > 7'));
    expect([...batchFilter, ...storedFilter], strategy).toEqual(isWritten ? ['id > 7'] : []);
  }
});

describe('what cannot be followed', () => {
  it('has no steps under a custom materialization', () => {
    const files = { 'macros/m.sql': '{% materialization special, default %}{% endmaterialization %}' };
    expect(planOf(modelOn('postgres', "materialized='special'", files), 'first')).toMatchObject({
      steps: [],
      sentence: expect.stringContaining('materialization_special_default'),
    });
  });

  it('marks columns that only the warehouse knows', () => {
    const text = planText(modelOn('postgres', KEYED, {}, 'select * from elsewhere'), 'incremental');
    expect(text).toContain('insert into "dw"."main"."m" («unknown: columns»)');
    expect(text).toContain('-- Unknown (columns):');
  });

  it('names a macro of the project that replaces one of the adapter', () => {
    const files = { 'macros/m.sql': '{% macro trino__create_table_as(temporary, relation, sql) %}{% endmacro %}' };
    expect(planOf(modelOn('trino', KEYED, files), 'first').notes.join()).toContain('`trino__create_table_as`');
  });
});

it('leaves out a hook that the adapter never runs, and says so', () => {
  const plan = planOf(
    modelOn('snowflake', "materialized='table', post_hook={'sql': 'vacuum', 'transaction': false}"),
    'first',
  );
  expect(plan.steps.map(({ title }) => title)).toEqual(['Create the table from the query']);
  expect(plan.notes.join()).toContain('never runs');
});

it("keeps a line break in the user's names inside the comment", () => {
  const [heading] = planText(
    modelOn('postgres', `${INCREMENTAL}, unique_key='id\\ndrop table t'`),
    'incremental',
  ).split('\n\n');
  expect(heading).toContain('\n-- drop table t');
});

it('cuts time into batches with no gap and no overlap', () => {
  const dates = fc.date({ min: new Date('1990-01-01'), max: new Date('2090-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.constantFrom('hour', 'day', 'month', 'year'), (now, size) => {
      const config = new Map([['batch_size', size]]);
      const { start, end } = latestBatch(config, now)!;
      expect(start < now && now <= end).toBe(true);
      expect(firstBatch(config.set('begin', end.toISOString()))!.start).toEqual(end);
    }),
  );
});
