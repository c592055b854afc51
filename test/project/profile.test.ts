import { describe, expect, it } from 'vitest';
import { Unknown } from '../../server/src/base/unknown';
import { problemsIn } from '../../server/src/project/problems';
import { profileOf } from '../../server/src/project/profile';
import { scalarOf } from '../../server/src/project/yaml/tree';
import { pathOf, profileFor, projectOf, workspaceOf, type Files, type Options } from '../support/workspace';

const profileIn = (files: Files, options?: Options) =>
  profileOf(projectOf(workspaceOf({ 'models/a.sql': '', ...files }, options)));

const withTarget = (fields: string) => ({ 'profiles.yml': `shop: {target: dev, outputs: {dev: {${fields}}}}` });

describe('a profile', () => {
  it('is looked for where dbt looks', () => {
    const files = {
      '/option/profiles.yml': profileFor('trino'),
      '/variable/profiles.yml': profileFor('snowflake'),
      '/home/user/.dbt/profiles.yml': profileFor('redshift'),
    };
    const env = { DBT_PROFILES_DIR: '/variable' };
    expect(profileIn(files, { env, settings: { profilesDir: '/option' } }).type).toBe('trino');
    expect(profileIn(files, { env }).type).toBe('snowflake');
    expect(profileIn(files).type).toBe('postgres');
    expect(profileIn({ ...files, 'profiles.yml': null }).type).toBe('redshift');
  });

  it.each([
    ['type: postgres, dbname: dw, schema: s', 'dw', 's'],
    ['type: bigquery, project: p, dataset: d', 'p', 'd'],
    ['type: clickhouse, schema: s', undefined, 's'],
    ['type: duckdb, path: data/my.db.duckdb', 'my', 'main'],
    ['type: duckdb', 'memory', 'main'],
  ])('with %s names its database and schema', (fields, database, schema) => {
    expect(profileIn(withTarget(fields))).toMatchObject({ database, schema });
  });

  it('takes the chosen target, and guesses no schema for one that it lacks', () => {
    const files = { 'profiles.yml': `${profileFor('postgres')}    prod: {type: postgres, dbname: dw, schema: live}` };
    expect(profileIn(files, { settings: { target: 'prod' } })).toMatchObject({
      schema: 'live',
      targets: ['dev', 'prod'],
    });
    expect(profileIn(files, { settings: { target: 'ci' } })).toMatchObject({
      type: 'postgres',
      schema: expect.any(Unknown),
    });
  });

  it('shows no credential, under any name', () => {
    const { fields, database } = profileIn(
      withTarget(
        'type: duckdb, password: hunter2, new_kind_of_key: hunter2, settings: {s3: hunter2}, path: "md:dw?token=hunter2"',
      ),
    );
    expect([...fields.values()].map(scalarOf).filter((value) => !(value instanceof Unknown))).toEqual(['duckdb']);
    expect(database).toBe('dw');
  });

  it('that is broken is reported by line, and never quoted', () => {
    const workspace = workspaceOf({ 'models/a.sql': '', 'profiles.yml': 'shop:\n  password: *hunter2' });
    expect(profileOf(projectOf(workspace)).origin).toEqual({
      kind: 'none',
      reason: '/shop/profiles.yml is not valid YAML at line 2.',
    });
    expect(problemsIn(workspace, pathOf('profiles.yml'))).toEqual([]);
  });
});

describe('with no profile', () => {
  it.each([
    [{ 'requirements.txt': 'dbt-core\n# dbt-duckdb\ndbt-snowflake==1.9' }, 'snowflake'],
    [{ 'profiles.yml.example': 'shop:\n  outputs:\n    dev:\n      type: trino' }, 'trino'],
    [{ 'dbt_project.yml': 'name: shop\nmodels: {shop: {+hours_to_expiration: 1}}' }, 'bigquery'],
  ])('infers the adapter from %j, and says so', (files, type) => {
    expect(profileIn({ ...files, 'profiles.yml': null })).toMatchObject({
      type,
      origin: { kind: 'inferred' },
      schema: expect.any(Unknown),
    });
  });

  it('infers nothing from files that disagree', () => {
    const files = {
      'profiles.yml': null,
      'requirements.txt': 'dbt-snowflake',
      '.sqlfluff': '[sqlfluff]\ndialect = duckdb',
    };
    expect(profileIn(files)).toMatchObject({ type: undefined, origin: { kind: 'none' } });
  });
});
