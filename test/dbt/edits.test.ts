// Each harm that the rules for edits foretell, as real dbt does it.
import { describe, expect, it } from 'vitest';
import { findingsOf, incremental } from '../edits/findings';
import { dbtProject, type TestedAdapter } from './harness/project';

const STORED = 'select 1 as id, 30 as net, 6 as tax';
const EDITS = {
  added: `${STORED}, 2 as fee`,
  removed: 'select 1 as id, 30 as net',
  reordered: 'select 1 as id, 6 as tax, 30 as net',
};

const CONFIGS = {
  append: '',
  keyed: "unique_key='id'",
  merge: "unique_key='id', incremental_strategy='merge'",
  fail: "on_schema_change='fail'",
  grow: "on_schema_change='append_new_columns'",
  sync: "on_schema_change='sync_all_columns'",
};

const MODELS = Object.keys(EDITS).flatMap((edit) =>
  Object.entries(CONFIGS).map(([name, config]) => ({ name: `${edit}_${name}`, edit, config })),
);

const filesWith = (selectOf) =>
  Object.fromEntries(
    MODELS.map(({ name, edit, config }) => [`models/${name}.sql`, incremental(selectOf(edit), config)]),
  );

describe.each<TestedAdapter>(['postgres', 'duckdb'])('on %s', (adapter) => {
  it('an error is a run that fails, a warning is a column left out, and silence is neither', async () => {
    const [before, now] = [filesWith(() => STORED), filesWith((edit) => EDITS[edit])];
    const project = await dbtProject(before, adapter);
    await project.dbt('run');
    project.write(now);
    const { errors } = await project.attempt('run');
    const findings = findingsOf(before, now, { adapter });
    const [foretold, seen] = [{}, {}];
    for (const { name, edit } of MODELS) {
      foretold[name] = findings.find(({ at }) => at.startsWith(`models/${name}.sql`))?.severity ?? 'silent';
      const { columns, rows } = await project.query(`select * from main.${name} where net = 30`);
      const failed = errors.some((error) => error.includes(`model ${name} `));
      seen[name] = failed ? 'error' : edit === 'added' && !columns.includes('fee') ? 'warning' : 'silent';
      if (name === 'reordered_append') expect(rows).toHaveLength(2);
    }
    expect(foretold).toEqual(seen);
    expect(new Set(Object.values(seen)).size).toBe(3);
  });
});

it('a shorter key loses a stored row, and the readers of a lost column fail unless a table keeps it', async () => {
  const STAR = "select * from {{ ref('staged') }}";
  const before = {
    'models/lines.sql': incremental('select 1 as id, 1 as line union all select 1, 2', "unique_key=['id', 'line']"),
    'models/staged.sql': `{{ config(materialized='table') }}${STORED}`,
    'models/kept.sql': incremental(STAR, CONFIGS.grow),
    'models/direct.sql': "select tax from {{ ref('staged') }}",
    'models/sheltered.sql': "select tax from {{ ref('kept') }}",
  };
  const now = {
    'models/lines.sql': incremental('select 1 as id, 3 as line', "unique_key='id'"),
    'models/staged.sql': `{{ config(materialized='table') }}${EDITS.removed}`,
  };
  const project = await dbtProject(before, 'duckdb');
  await project.dbt('run');
  project.write(now);
  const { errors } = await project.attempt('run');
  expect(errors.join().match(/(?<=: in model )\w+/g)).toEqual(['direct']);
  expect((await project.query('select line from main.lines')).rows).toEqual([[3]]);
  expect(
    findingsOf(before, now, { adapter: 'duckdb' }).map(({ severity, message }) => `${severity}: ${message}`),
  ).toEqual([
    expect.stringMatching(/^warning: The key of lines changes/),
    expect.stringMatching(/^error: Removing tax will fail direct\./),
    expect.stringMatching(/^warning: Removing tax will fail sheltered after a full refresh/),
  ]);
});
