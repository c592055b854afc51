import { describe, expect, it } from 'vitest';
import { textAt } from '../../server/src/base/source-file';
import { fileConfigOf } from '../../server/src/project/lens-config';
import { sourcesNamed } from '../../server/src/project/names';
import { problemsIn, unreadablePathsOf } from '../../server/src/project/problems';
import { scriptDialectOf } from '../../server/src/project/script-dialect';
import { pathOf, projectOf, scriptOf, workspaceOf, type Files } from '../support/workspace';

function problemsOf(files: Files) {
  const workspace = workspaceOf(files);
  return workspace.files
    .paths()
    .flatMap((path) => problemsIn(workspace, path).map(({ location, message }) => [textAt(location), message]));
}

describe('properties', () => {
  it('that are broken cost no other file, and are known to be unreadable', () => {
    const project = projectOf(
      workspaceOf({
        'models/a.yml': 'sources: [{name: erp, tables: [{name: pay}]}]',
        'models/b.yml': 'sources: [{name: crm',
      }),
    );
    expect(sourcesNamed(project, 'erp', 'pay')).toHaveLength(1);
    expect(unreadablePathsOf(project)).toEqual([pathOf('models/b.yml')]);
  });

  it.each([
    [
      'models: [{name: ordrs}]',
      'ordrs',
      'No model is named ordrs, so dbt ignores these properties. Did you mean orders?',
    ],
    [
      'seeds: [{name: orders}]',
      'orders',
      'No seed is named orders, so dbt ignores these properties. It is a model: move them under models.',
    ],
    ['models: {orders: 1}', '{orders: 1}', 'dbt expects a list under models. Start each entry with "- name:".'],
    [
      'models: [{name: orders, columns: [id]}]',
      'id',
      'dbt cannot read an entry of columns that has no name. Start it with "- name:".',
    ],
  ])('%s has a problem', (text, at, message) => {
    expect(problemsOf({ 'models/orders.sql': '', 'models/p.yml': text })).toEqual([[at, message]]);
  });

  it('outside the folders that dbt reads are left alone', () => {
    expect(problemsOf({ 'models/a.sql': '', 'helm/chart.yml': 'a: {{ .Values.b }}' })).toEqual([]);
  });
});

it('names the delimiter of a seed that dbt would read as one column', () => {
  expect(problemsOf({ 'seeds/s.csv': 'id;name\r\n1;a', 'seeds/one.csv': 'id\n1' })).toEqual([
    ['id;name', 'dbt will read this header as one column. Set delimiter: ";" in the config of s.'],
  ]);
});

describe('refresh-lens.yml', () => {
  const files = {
    'refresh-lens.yml': `dialect: postgres
exclude: [archive/, '*.gen.sql']
rules: {empty-window: off, null-watermark: info}
overrides:
  - {files: [events/**], dialect: ClickHouse, rules: {null-watermark: error}}`,
    'own/refresh-lens.yml': 'rules: {}',
    'a.sql': '',
    'events/b.sql': '',
    'events/c.sql': 'select 1;\r\n-- Dialect: SQL Server\r\n',
    'own/d.sql': '',
  };

  it('applies the nearest file, with its overrides', () => {
    const configAt = (name: string) => fileConfigOf(workspaceOf(files), pathOf(name));
    expect(Object.fromEntries(configAt('events/b.sql').rules)).toEqual({
      'empty-window': 'off',
      'null-watermark': 'error',
    });
    expect(configAt('own/d.sql').rules.size).toBe(0);
    expect(['a.sql', 'x/archive/y/a.sql', 'x/a.gen.sql'].map((name) => configAt(name).excluded)).toEqual([
      false,
      true,
      true,
    ]);
  });

  it.each([
    ['a.sql', undefined, 'postgres', 'config'],
    ['a.sql', 'oracle', 'oracle', 'setting'],
    ['events/b.sql', 'oracle', 'clickhouse', 'config'],
    ['events/c.sql', 'oracle', 'sqlserver', 'comment'],
    ['own/d.sql', undefined, 'generic', 'none'],
  ])('gives %s, with the setting %s, the dialect %s by %s', (script, dialect, name, origin) => {
    expect(scriptDialectOf(scriptOf(workspaceOf(files, { settings: { dialect } }), script))).toMatchObject({
      dialect: { name },
      origin,
    });
  });

  it('names what is misspelt', () => {
    expect(
      problemsOf({
        'a.sql': '-- dialect: orcale',
        'refresh-lens.yml': 'exlude: []\ndialect: postgress\nrules: {a: warn1ng}',
      }),
    ).toEqual([
      ['orcale', 'orcale is not a dialect. Did you mean oracle?'],
      ['exlude', 'exlude is not a setting. Did you mean exclude?'],
      ['postgress', 'postgress is not a dialect. Did you mean postgres?'],
      ['warn1ng', 'warn1ng is not a level. Did you mean warning?'],
    ]);
  });
});
