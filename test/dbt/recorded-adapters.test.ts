// The real adapter's materializations run against a connection that only records. No warehouse runs their SQL.
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { planOf } from '../../server/src/plan/plan';
import { nodeOf, workspaceOf } from '../support/workspace';
import { COLUMNS, RECORDINGS, SNAPSHOTS, SOURCES } from './fixtures/warehouses';
import { newProjectFolder, writeFiles } from './harness/project';
import { runPython } from './harness/python';
import { statementsIn } from './harness/statements';

const RECORDER = join(import.meta.dirname, 'harness/recorder.py');

/** The one batch that the plan shows: `begin`, and the day of the test workspace's clock. */
const BUILD = 'build --event-time-start 2024-05-06 --event-time-end 2024-05-07'.split(' ');

const RUNS = {
  first: { args: BUILD, tablesExist: false },
  incremental: { args: BUILD, tablesExist: true },
  'full-refresh': { args: [...BUILD, '--full-refresh'], tablesExist: true },
};

const inFolder = (folder: string, texts: Record<string, string>) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [`${folder}/${name}.sql`, text]));

function projectFor(adapter: string, { target, models, flags, catalogs }) {
  const snapshots = flags || catalogs ? {} : SNAPSHOTS;
  const dev = { type: adapter, database: 'dw', schema: 'main', threads: 1, ...target };
  const files = {
    'dbt_project.yml': JSON.stringify({ name: 'shop', profile: 'shop', flags: flags ?? {} }),
    'profiles.yml': JSON.stringify({ shop: { target: 'dev', outputs: { dev } } }),
    'models/sources.yml': SOURCES,
    ...(catalogs && { 'catalogs.yml': JSON.stringify({ catalogs }) }),
    ...inFolder('models', models),
    ...inFolder('snapshots', snapshots),
  };
  return { files, names: Object.keys({ ...models, ...snapshots }), workspace: workspaceOf(files) };
}

/** BigQuery's empty options, and Snowflake's drop of a temporary relation that the run never made. */
function withoutIdleParts(statements: string[]) {
  const stages = statements.some((sql) => /^create .*__dbt_tmp/.test(sql));
  return statements
    .filter((sql) => stages || !/^drop .*__dbt_tmp/.test(sql))
    .map((sql) => sql.replace(' options ( )', ''));
}

/** A predicate that was split into its letters, or a variable that is read and not declared. */
function isInvalid(statements: string[]) {
  const script = statements.join(' ; ');
  return (
    / and and /.test(script) ||
    (script.includes('_dbt_max_partition') && !script.includes('declare _dbt_max_partition'))
  );
}

describe.each(Object.keys(RECORDINGS))('dbt-%s', (adapter) => {
  const projects = Object.entries(RECORDINGS[adapter]).map(([title, recording]) => ({
    title,
    ...projectFor(adapter, recording),
  }));
  const recorded = new Map();

  beforeAll(() => {
    const runs = projects.flatMap(({ title, files }) => {
      const folder = newProjectFolder();
      writeFiles(folder, files);
      return Object.entries(RUNS).map(([run, options]) => ({
        key: `${title} ${run}`,
        request: { folder, ...options },
      }));
    });
    const replies = runPython(RECORDER, { adapter, columns: COLUMNS, runs: runs.map(({ request }) => request) });
    runs.forEach(({ key }, index) => recorded.set(key, replies[index]));
  });

  describe.each(projects)('with $title', ({ title, names, workspace }) => {
    describe.each(Object.keys(RUNS))('in the %s run', (run) => {
      it.each(names)('does what the plan says for %s', (name) => {
        const { statements, error } = recorded.get(`${title} ${run}`)[name];
        const { steps, fault } = planOf(nodeOf(workspace, name), run);
        expect(fault?.by === 'dbt', error ?? fault?.message).toBe(error !== null);
        if (error !== null) return;
        const sent = withoutIdleParts(statementsIn(statements));
        expect(fault?.by === 'warehouse').toBe(isInvalid(sent));
        if (!fault) expect(statementsIn(steps.flatMap(({ sql }) => sql ?? []))).toEqual(sent);
      });
    });
  });
});
