import { describe, expect, test } from 'vitest';
import { compareProject, type Answers } from '../../scripts/survey/compare';
import { compiled, compiledHooks } from '../../server/src/compile/compiled';
import { referencesOf } from '../../server/src/compile/references';
import { relationOf } from '../../server/src/compile/relation';
import type { Run } from '../../server/src/compile/run-pass';
import { nodeOf, projectOf } from '../support/workspace';
import { CONTEXT, CONTEXT_ENV } from './fixtures/context';
import { CONFIGS, NEWER_FILES, SHELL } from './fixtures/newer-files';
import { RESOURCES } from './fixtures/resources';
import { dbtProject, type DbtResult } from './harness/project';

type Project = Awaited<ReturnType<typeof dbtProject>>;

/** Compares the graph, config, names and SQL in the manifest that dbt's last command wrote. */
function compareWith(project: Project, { startedAt, invocationId }: DbtResult, run: Run) {
  const manifest = project.manifest();
  const answers: Answers = { nodes: {}, now: startedAt, invocationId };
  for (const id of [...Object.keys(manifest.nodes), ...Object.keys(manifest.exposures)]) {
    const { relation_name: relation, config, compiled_code: sql } = manifest.nodes[id] ?? manifest.exposures[id];
    answers.nodes[id] = { parents: manifest.parent_map[id], relation, config, runs: sql ? { [run]: { sql } } : {} };
  }
  const { differences, unknowns, verdicts } = compareProject(projectOf(project.workspace()), answers);
  expect(differences).toEqual([]);
  expect(unknowns).toEqual({});
  return verdicts.equal;
}

describe.each(['postgres', 'duckdb'] as const)('on %s', (adapter) => {
  test('every kind of node equals dbt’s in each run', async () => {
    const project = await dbtProject(RESOURCES, adapter);
    expect(compareWith(project, await project.dbt('build'), 'first')).toBe(22);
    expect(compareWith(project, await project.dbt('build'), 'incremental')).toBe(22);
    const refresh = await project.dbt('build', '--full-refresh');
    expect(compareWith(project, refresh, 'full-refresh')).toBe(22);

    const hooks = compiledHooks(nodeOf(project.workspace(), 'orders'), 'full-refresh').map(({ sql }) => sql);
    const sent = refresh.statements
      .filter(({ node }) => node === 'model.shop.orders')
      .map(({ sql }) => sql.replace(/^\/\*.*?\*\//s, '').trim());
    expect(hooks).toHaveLength(3);
    expect(sent.filter((sql) => hooks.includes(sql))).toEqual(hooks);
  });

  test('the context and macro lookup equal dbt’s in each run', async () => {
    const project = await dbtProject(CONTEXT, adapter, CONTEXT_ENV);
    expect(compareWith(project, await project.dbt('run'), 'first')).toBe(8);
    expect(compareWith(project, await project.dbt('run'), 'incremental')).toBe(8);
  });
});

test('vars.yml, .env, .dbtignore and Jinja’s extensions are read as dbt reads them', async () => {
  const project = await dbtProject(NEWER_FILES, 'duckdb', SHELL);
  expect(compareWith(project, await project.dbt('compile'), 'first')).toBe(9);
});

test('--vars reach the project’s own dbt_project.yml, and not a package’s', async () => {
  const aliased = (name: string) =>
    `name: ${name}\nprofile: shop\nmodels: {${name}: {+alias: "${name}_{{ var('x', 0) }}"}}`;
  const project = await dbtProject({
    'dbt_project.yml': aliased('shop'),
    'models/own.sql': 'select 1',
    'packages.yml': 'packages: [{package: acme/kit, version: 1.0.0}]',
    'dbt_packages/kit/dbt_project.yml': aliased('kit'),
    'dbt_packages/kit/models/packaged.sql': 'select 1',
  });
  await project.dbt('parse', '--vars', 'x: 1');
  const workspace = project.workspace({ settings: { vars: 'x: 1' } });
  for (const id of ['model.shop.own', 'model.kit.packaged'])
    expect(relationOf(nodeOf(workspace, id)).text).toBe(project.manifest().nodes[id].relation_name);
});

test('each kind of node has dbt’s whole config', async () => {
  const project = await dbtProject(CONFIGS, 'duckdb');
  expect(compareWith(project, await project.dbt('compile'), 'first')).toBe(7);
});

test('every name of dbt’s context and of its graph is defined', async () => {
  const listing = '{{ (context.keys() | list + graph.keys() | map("replace", "", "graph.", 1) | list) | join(" ") }}';
  const project = await dbtProject({ 'models/names.sql': listing }, 'postgres');
  await project.dbt('compile');
  const names = project.manifest().nodes['model.shop.names'].compiled_code.split(' ');
  // An adapter's own macros and the materializations are of no use to a model.
  const usable = names.filter((name) => !/^(_|postgres_|materialization_|dbt_postgres$)/.test(name));
  expect(usable).toEqual(expect.arrayContaining(['otel_trace_id', 'graph.unit_tests', 'get_merge_sql']));
  project.write({ 'models/names.sql': usable.map((name) => `${name} {{ ${name} is undefined }}\n`).join('') });
  const lines = compiled(nodeOf(project.workspace(), 'names'), 'first').sql.split('\n');
  expect(lines).toContain('ref False');
  expect(lines.filter((line) => line.endsWith(' True'))).toEqual([]);
});

test('a Python model has the parents and config that dbt reads from its code', async () => {
  const project = await dbtProject(
    {
      'models/a.sql': 'select 1 as id',
      'models/b.sql': 'select 1 as id',
      'models/scored.py': `
def model(dbt, session):
    dbt.config(
        materialized="incremental",  # (for now
        unique_key=["id"],
    )
    # dbt.ref("b")
    note = """dbt.ref('b')"""
    return dbt.ref("a")
`,
    },
    'duckdb',
  );
  compareWith(project, await project.dbt('parse'), 'first');
  expect(project.manifest().parent_map['model.shop.scored']).toEqual(['model.shop.a']);
});

test('a DuckDB source prints the file that it lies in', async () => {
  const project = await dbtProject(
    {
      'models/read.sql': "select * from {{ source('lake', 'orders') }}, {{ source('lake', 'rates') }}",
      'models/lake.yml': `
sources:
  - name: lake
    config: {meta: {external_location: "data/{name}.parquet"}}
    tables: [{name: orders}, {name: rates, config: {external_location: "read_csv('{schema}.csv')"}}]`,
    },
    'duckdb',
  );
  expect(compareWith(project, await project.dbt('compile'), 'first')).toBe(1);
});

test('a ref that we call hidden is one on which dbt’s second run fails', async () => {
  const later =
    "{{ config(materialized='incremental') }} select 1 as id {% if is_incremental() %} from {{ ref('a') }} {% endif %}";
  const project = await dbtProject({
    'models/a.sql': 'select 1 as id',
    'models/hides.sql': later,
    'models/declares.sql': `${later} -- depends_on: {{ ref('a') }}`,
  });
  await project.dbt('run');
  const errors = (await project.attempt('run')).errors
    .filter((error) => error.includes('unable to infer all dependencies'))
    .join();
  for (const [name, fails] of [
    ['hides', true],
    ['declares', false],
  ] as const) {
    expect(errors.includes(`"${name}"`)).toBe(fails);
    expect(referencesOf(nodeOf(project.workspace(), name)).some(({ hidden }) => hidden)).toBe(fails);
  }
});
