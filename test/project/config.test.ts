import { describe, expect, it } from 'vitest';
import { textAt } from '../../server/src/base/source-file';
import { catalogColumnsOf } from '../../server/src/project/catalog';
import { configLayersOf } from '../../server/src/project/config-layers';
import { declarationOf } from '../../server/src/project/declaration';
import { dependenciesOf, missingPackagesOf, packagesOf } from '../../server/src/project/packages';
import { seedColumnsOf } from '../../server/src/project/seeds';
import { sourceTableOf } from '../../server/src/project/sources';
import { varsOf } from '../../server/src/project/vars';
import { nodeOf, projectOf, workspaceOf } from '../support/workspace';

const written = (layers) =>
  layers.map(({ values }) => [...values].map(([key, { value }]) => `${key}=${textAt(value)}`).join(' '));

const TOOLS = {
  'dbt_packages/tools/dbt_project.yml': 'name: tools\nmodels: {tools: {+schema: own}}\nvars: {a: own, b: own, c: own}',
  'dbt_packages/tools/models/t.sql': '',
};

describe('config layers', () => {
  it('run from the top of dbt_project.yml down to the properties file', () => {
    const workspace = workspaceOf({
      'dbt_project.yml': `name: shop
models:
  materialized: view
  shop:
    +pre_hook: "{{ log() }}"
    staging: {+schema: other}
    marts:
      +meta: {a: 1}
      a: {+alias: b}`,
      'models/marts/a.sql': '',
      'models/props.yml': 'models: [{name: a, config: {schema: props}}]',
    });
    expect(written(configLayersOf(nodeOf(workspace, 'a')).below)).toEqual([
      'materialized=view',
      'pre-hook={{ log() }}',
      'meta={a: 1}',
      'alias=b',
      'schema=props',
    ]);
  });

  it("put the project above a package's own", () => {
    const workspace = workspaceOf({ ...TOOLS, 'dbt_project.yml': 'name: shop\nmodels: {tools: {+schema: root}}' });
    const { below, above } = configLayersOf(nodeOf(workspace, 't'));
    expect([written(below), written(above)]).toEqual([['schema=own'], ['schema=root']]);
  });
});

it("ranks vars: the option, the project's for the package, the project's, the package's", () => {
  const workspace = workspaceOf(
    {
      ...TOOLS,
      'dbt_project.yml': 'name: shop\nvars: {b: global, c: global, d: global, tools: {c: scoped, d: scoped}}',
    },
    { settings: { vars: '{d: option}' } },
  );
  const vars = varsOf(nodeOf(workspace, 't').package);
  expect(['a', 'b', 'c', 'd'].map((name) => textAt(vars.get(name)!.value))).toEqual([
    'own',
    'global',
    'scoped',
    'option',
  ]);
});

it('tells installed packages from missing ones, with their versions', () => {
  const project = projectOf(
    workspaceOf({
      'dbt_project.yml': 'name: shop',
      'packages.yml': `packages:
  - {package: acme/tools, version: [">=1", "<2"]}
  - {package: Datavault-UK/automate_dv, version: ">=0.10"}
  - {git: "https://token@example.com/acme/dbt-codegen.git", revision: v1}
  - {git: "https://example.com/acme/dbt-audit.git"}
  - local: lib`,
      'package-lock.yml': 'packages: [{package: Datavault-UK/automate_dv, version: 0.11.0}]',
      'dbt_packages/codegen/dbt_project.yml': 'name: codegen',
      'lib/dbt_project.yml': 'name: shared',
      ...TOOLS,
    }),
  );
  expect(dependenciesOf(project).map(({ name, version }) => [name, version])).toEqual([
    ['tools', '>=1, <2'],
    ['automate_dv', '0.11.0'],
    ['codegen', 'v1'],
    ['dbt_audit', undefined],
    ['shared', undefined],
  ]);
  expect(dependenciesOf(project)[2].address).toBe('https://example.com/acme/dbt-codegen.git');
  expect(missingPackagesOf(project)).toEqual(['automate_dv', 'dbt_audit']);
  expect(packagesOf(project).map(({ name }) => name)).toEqual(['shop', 'shared', 'codegen', 'tools']);
});

it('finds a git package that is installed under quite another name', () => {
  const workspace = workspaceOf({
    ...TOOLS,
    'models/a.sql': '',
    'packages.yml': 'packages: [{git: "https://example.com/kit.git"}]',
  });
  expect(missingPackagesOf(projectOf(workspace))).toEqual([]);
});

it('gives a version the columns that it includes, and their tests', () => {
  const workspace = workspaceOf({
    'models/a_v1.sql': '',
    'models/a.yml': `models:
  - name: a
    columns: [{name: id, data_type: int, tests: [unique]}, {name: gone, tests: [not_null]}]
    versions: [{v: 1, columns: [{include: all, exclude: [gone]}, {name: added}]}]`,
  });
  const { columns, tests } = declarationOf(nodeOf(workspace, 'a'));
  expect(columns.map(({ name, dataType }) => [name, dataType])).toEqual([
    ['id', 'int'],
    ['added', undefined],
  ]);
  expect(tests.map(({ name, column }) => [name, column])).toEqual([['unique', 'id']]);
});

it("lets a project override a package's source", () => {
  const workspace = workspaceOf({
    ...TOOLS,
    'dbt_packages/tools/models/s.yml': 'sources: [{name: erp, database: a, schema: b, tables: [{name: pay}]}]',
    'models/s.yml': 'sources: [{name: erp, overrides: tools, schema: c, tables: [{name: pay, identifier: d}]}]',
  });
  expect(sourceTableOf(nodeOf(workspace, 'pay'))).toEqual({ database: 'a', schema: 'c', identifier: 'd', quoting: {} });
});

it.each([
  ['id,name\n1,a', ',', ['id', 'name']],
  ['id,name\r\n1,"open', ',', ['id', 'name']],
  ['"id","full, ""real"" name"', ',', ['id', 'full, "real" name']],
  ['id;name,too\n', ';', ['id', 'name,too']],
  ['id\tname\n', '\\t', ['id', 'name']],
  ['id,id,\n', ',', ['id', 'id_2', 'c']],
  ['id;name\n', ',', undefined],
  ['', ',', undefined],
])('reads the header of the seed %j', (text, delimiter, names) => {
  const workspace = workspaceOf({
    'dbt_project.yml': `name: shop\nseeds: {+delimiter: "${delimiter}"}`,
    'seeds/s.csv': text,
  });
  expect(seedColumnsOf(nodeOf(workspace, 's'))?.map(({ name }) => name)).toEqual(names);
});

it('reads columns from the catalog in their order, and none from a half-written one', () => {
  const catalog =
    '{"nodes": {"model.shop.a": {"columns": {"B": {"index": 2, "type": "TEXT"}, "A": {"index": 1, "type": "INT"}}}}}';
  const columnsIn = (text: string) =>
    catalogColumnsOf(nodeOf(workspaceOf({ 'models/a.sql': '', 'target/catalog.json': text }), 'a'));
  expect(columnsIn(catalog)).toEqual([
    { name: 'A', dataType: 'INT' },
    { name: 'B', dataType: 'TEXT' },
  ]);
  expect(columnsIn(catalog.slice(0, 30))).toBeUndefined();
});
