import { expect, test } from 'vitest';
import { RULES } from '../../server/src/lint/rules';
import { applyFix, findingsIn } from '../support/lint';
import { pathOf, workspaceOf } from '../support/workspace';
import { byHand } from '../vault/vaults';
import { dbtProject } from './harness/project';

const countIn = async (project, table: string) =>
  Number((await project.query(`select count(*) from main.${table}`)).rows[0][0]);

test('a new attribute versions every row, unless the fix moves it to a new satellite', async () => {
  const edit = byHand({ hashed: ['name', 'city', 'score', 'born', 'passport'] });
  const workspace = workspaceOf(byHand(), { edit });
  applyFix(workspace, findingsIn(workspace, 'hashdiff-changed')[0]);
  const fixed = ['stg_customer', 'sat_customer', 'sat_customer_passport']
    .map((name) => `models/${name}.sql`)
    .map((name) => [name, workspace.files.get(pathOf(name))!.text]);

  const project = await dbtProject(byHand());
  await project.dbt('build', '--select', '+sat_customer');
  project.write(Object.fromEntries(fixed));
  for (let run = 0; run < 2; run++) await project.dbt('run', '--select', 'stg_customer+');
  expect(await countIn(project, 'sat_customer')).toBe(2);
  expect((await project.query('select passport from main.sat_customer_passport order by 1')).rows).toEqual([
    ['X1'],
    ['X2'],
  ]);

  project.write(edit);
  await project.dbt('run', '--select', 'stg_customer', 'sat_customer');
  expect(await countIn(project, 'sat_customer')).toBe(4);
});

test.each([
  ['satellite-loses-history', ['run'], 'sat_customer', [1, 2]],
  ['satellite-full-refresh', ['run', '--full-refresh'], 'sat_customer', [1, 2]],
  ['snapshot-volatile', ['snapshot'], 'customer_history', [2, 1]],
])('the examples of %s', async (rule, command, table, counts) => {
  const found: number[] = [];
  for (const example of [RULES.get(rule)!.bad!, RULES.get(rule)!.good!]) {
    const project = await dbtProject(example.files);
    await project.query(
      "create schema crm; create table crm.customers as select 1 as id, 'Ada' as name, 'Turin' as city",
    );
    await project.dbt('build');
    await project.query("update crm.customers set city = 'Oslo'");
    await project.dbt(...command);
    found.push(await countIn(project, table));
  }
  expect(found).toEqual(counts);
});
