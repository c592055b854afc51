// The bad example of each rule does its harm on Postgres, and the good one does none.
import { describe, expect, test } from 'vitest';
import { compiled } from '../../server/src/compile/compiled';
import type { Run } from '../../server/src/compile/run-pass';
import { RULES } from '../../server/src/lint/rules';
import { nodeOf, workspaceOf } from '../support/workspace';
import { postgres } from './postgres';

const sqlOf = (files, name: string, run: Run) =>
  compiled(nodeOf(workspaceOf(files), name), run).sql.replaceAll('"dw".', '');

/** Loads the example, runs `between`, loads it with its edit, and counts the rows that the second load adds. */
async function rowsAdded({ files, edit = {} }, table: string, between = '') {
  const database = await postgres.fresh();
  const stage = (version) =>
    `drop view if exists main.stg_customer; create view main.stg_customer as ${sqlOf(version, 'stg_customer', 'first')}`;
  await database.run(`create schema crm; create schema main; create table crm.customers (id int, name text, city text);
    insert into crm.customers values (1, 'Ada', 'Turin'), (2, 'Bo', null);
    ${stage(files)}; create table main.${table} as ${sqlOf(files, table, 'first')}; select pg_sleep(0.01); ${between}`);
  const edited = { ...files, ...edit };
  await database.run(stage(edited));
  return (await database.rows(sqlOf(edited, table, 'incremental'))).length;
}

const examplesOf = (rule: string) => [RULES.get(rule)!.bad!, RULES.get(rule)!.good!] as const;

describe.each([
  ['hashdiff-changed', 'sat_customer', '', 2, 0],
  ['business-key-changed', 'hub_customer', '', 2, 0],
  ['link-keys-changed', 'link_residence', '', 2, 0],
  ['hashdiff-extra-column', 'sat_customer', '', 2, 0],
  ['payload-not-in-hashdiff', 'sat_customer', "update crm.customers set city = 'Oslo' where id = 1", 0, 1],
])('%s', (rule, table, between, ...counts) => {
  test.each([0, 1])('example %i', async (index) => {
    expect(await rowsAdded(examplesOf(rule)[index]!, table, between)).toBe(counts[index]);
  });
});

test.each([
  ['hash-no-delimiter', "(1, 'ab', 'c'), (2, 'a', 'bc')"],
  ['hash-null-unsafe', "(1, 'Ada', null), (2, 'Bo', null)"],
])('%s: two different rows share a hash', async (rule, rows) => {
  const counts: number[] = [];
  for (const { files } of examplesOf(rule)) {
    const database = await postgres.fresh();
    await database.run(`create schema crm; create table crm.customers (id, name, city) as values ${rows}`);
    counts.push(
      (await database.rows(`select distinct customer_hashdiff from (${sqlOf(files, 'stg_customer', 'first')}) s`))
        .length,
    );
  }
  expect(counts).toEqual([1, 2]);
});
