import { describe, expect, it } from 'vitest';
import { emptySlotsOf } from '../../server/src/base/slots';
import { textAt } from '../../server/src/base/source-file';
import { nodesNamed } from '../../server/src/project/names';
import { definitionOf, nodesInFile, nodesOf } from '../../server/src/project/nodes';
import { isInstalledFile } from '../../server/src/project/ownership';
import { projectAt, projectsOf } from '../../server/src/project/projects';
import { scriptsOf } from '../../server/src/project/scripts';
import { nodeOf, pathOf, projectOf, workspaceOf, type Files } from '../support/workspace';

const idsOf = (files: Files) =>
  nodesOf(projectOf(workspaceOf(files)))
    .map(({ id }) => id)
    .sort();

describe('nodes', () => {
  it('hands out the same handles after the work on a project is forgotten', () => {
    const project = projectOf(
      workspaceOf({
        'models/a.sql': 'select 1 as id',
        'models/props.yml': 'sources: [{name: erp, tables: [{name: t, columns: [{name: id, tests: [unique]}]}]}]',
      }),
    );
    const before = nodesOf(project);
    emptySlotsOf(project);
    const after = nodesOf(project);
    expect(after).not.toBe(before);
    expect(after.map((node) => before.indexOf(node))).toEqual([0, 1, 2]);
  });

  it('finds each kind in its folder', () => {
    expect(
      idsOf({
        'models/a.sql': 'select 1',
        'models/deep/b.py': 'def model(dbt, session): ...',
        'models/LOUD.SQL': 'select 1',
        'models/.#a.sql': '',
        'models/props.yml': `
sources: [{name: erp, tables: [{name: invoices}]}]
exposures: [{name: board}]
snapshots: [{name: from_yaml, relation: ref('a')}]`,
        'seeds/c.csv': 'id\n1\n',
        'snapshots/two.sql': '{% snapshot d %} select 1 {% endsnapshot %}{% snapshot e %} select 2 {% endsnapshot %}',
        'analyses/f.sql': 'select 1',
        'tests/g.sql': 'select 1',
        'tests/generic/h.sql': '{% test h(model) %}{% endtest %}',
        'tests/fixtures/i.sql': 'select 1',
      }),
    ).toEqual([
      'analysis.shop.f',
      'exposure.shop.board',
      'model.shop.LOUD',
      'model.shop.a',
      'model.shop.b',
      'seed.shop.c',
      'snapshot.shop.d',
      'snapshot.shop.e',
      'snapshot.shop.from_yaml',
      'source.shop.erp.invoices',
      'test.shop.g',
    ]);
  });

  it('follows custom paths, however they are spelt, and .dbtignore', () => {
    expect(
      idsOf({
        'dbt_project.yml': "name: shop\nmodel-paths: ['./sql/', 'more\\sql', ../beside]",
        '.dbtignore': 'drafts/\r\n*_old.sql\r\n',
        'sql/a.sql': '',
        'sql/a_old.sql': '',
        'sql/drafts/b.sql': '',
        'more/sql/c.sql': '',
        '/beside/d.sql': '',
        'models/e.sql': '',
      }),
    ).toEqual(['model.shop.a', 'model.shop.c', 'model.shop.d']);
  });

  it('matches versions with their files', () => {
    const workspace = workspaceOf({
      'models/rates_v2.sql': '',
      'models/old.sql': '',
      'models/rates.sql': '',
      'models/rates.yml': 'models: [{name: rates, versions: [{v: 1, defined_in: old}, {v: 10}, {v: 2}]}]',
    });
    expect(
      nodesNamed(projectOf(workspace), 'rates').map(({ id, path, latestVersion }) => [id, path, latestVersion]),
    ).toEqual([
      ['model.shop.rates.v1', '/shop/models/old.sql', '10'],
      ['model.shop.rates.v10', '/shop/models/rates.sql', '10'],
      ['model.shop.rates.v2', '/shop/models/rates_v2.sql', '10'],
    ]);
  });

  it('gives a snapshot the inside of its block', () => {
    const workspace = workspaceOf({ 'snapshots/s.sql': '-- note\n{% snapshot d %} select 1 {% endsnapshot %}' });
    expect(textAt(definitionOf(nodeOf(workspace, 'd')))).toBe(' select 1 ');
    expect(nodesInFile(workspace, pathOf('snapshots/s.sql'))).toEqual([nodeOf(workspace, 'd')]);
  });
});

describe('a workspace of several projects', () => {
  const workspace = workspaceOf({
    'a/dbt_project.yml': 'name: a\npackages-install-path: vendor\nmacro-paths: [../shared]',
    'a/models/m.sql': '',
    'a/vendor/tools/dbt_project.yml': 'name: tools',
    'a/vendor/tools/models/t.sql': '',
    'a/vendor/tools/ci/setup.sql': '',
    'a/inner/dbt_project.yml': 'name: inner',
    'a/inner/models/m.sql': '',
    'a/target/compiled/m.sql': '',
    'a/jobs/load.sql': '',
    'shared/macro.sql': '',
    '/elsewhere/open.sql': '',
    'etl/daily.hql': '',
    'etl/daily.sql.j2': '',
  });

  it('does not count installed packages as projects', () => {
    expect(projectsOf(workspace).map(({ name }) => name)).toEqual(['a', 'inner']);
  });

  it.each([
    ['a/inner/models/m.sql', 'inner'],
    ['a/vendor/tools/models/t.sql', 'a'],
    ['shared/macro.sql', 'a'],
    ['etl/daily.hql', undefined],
  ])('puts %s in project %s', (path, name) => {
    expect(projectAt(workspace, pathOf(path))?.name).toBe(name);
  });

  it("counts only installed files as not the user's", () => {
    const paths = ['a/vendor/tools/models/t.sql', 'a/models/m.sql', '/elsewhere/open.sql'].map(pathOf);
    expect(paths.map((path) => isInstalledFile(workspace, path))).toEqual([true, false, false]);
  });

  it('takes the SQL that dbt neither reads nor writes for scripts', () => {
    expect(scriptsOf(workspace).map(({ path }) => path)).toEqual(
      ['a/jobs/load.sql', 'etl/daily.hql', 'etl/daily.sql.j2'].map(pathOf),
    );
  });
});
