import { describe, expect, it } from 'vitest';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';

const plan = (config: string, ...args: string[]) => {
  const { root } = folderOf({
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': profileFor('postgres'),
    'models/orders.sql': `{{ config(materialized='incremental', ${config}) }}select 1 as id`,
  });
  return runCli(root, 'plan', ...args);
};

describe('plan', () => {
  it('shows an incremental run by default', () => {
    const { status, stdout } = plan("unique_key='id'", 'orders');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^-- orders: incremental run.*\n-- Deletes the rows whose `id`/);
    expect(stdout).toContain('delete from "dw"."main"."orders"');
  });

  it('gives a full refresh as JSON', () => {
    const { run, models } = JSON.parse(plan('', '--full-refresh', '--format', 'json').stdout);
    expect(run).toBe('full-refresh');
    expect(models[0].steps.at(-1).sql).toBe('drop table if exists "dw"."main"."orders__dbt_backup" cascade');
  });

  it('says what it assumed, and what it could not read', () => {
    const { root } = folderOf({
      'dbt_project.yml': 'name: shop\n',
      'requirements.txt': 'dbt-snowflake\n',
      'models/orders.sql': 'select 1 as id',
      'models/orders.yml': 'models: [',
    });
    const { status, stderr } = runCli(root, 'plan');
    expect(status).toBe(1);
    expect(stderr).toContain('models/orders.yml:1:');
    expect(stderr).toContain('assumed: shop runs on snowflake');
  });

  it('fails where dbt would refuse the strategy', () => {
    expect(plan("incremental_strategy='marge'")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('no strategy `marge`'),
    });
  });
});
