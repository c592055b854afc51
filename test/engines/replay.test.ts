// Each story of a rehearsal happens on ClickHouse too. dbt cannot reach an embedded one, so it is sent the plan's statements.
import { beforeAll, expect, test } from 'vitest';
import { planOf } from '../../server/src/plan/plan';
import { failuresOf, type Rehearsal } from '../../server/src/rehearsal/result';
import { filesOfLab } from '../rehearsal/lab';
import { rehearsalsOf } from '../rehearsal/rehearsals';
import { expectSameEnding, insertsAt, sourceColumnsIn, tableOfInput } from '../rehearsal/replay';
import { nodeOf, workspaceOf } from '../support/workspace';
import { clickhouse } from './clickhouse';

const source = (table: string) => `{{ source('desk', '${table}') }}`;
const model = (config: string, sql: string, filter: string) =>
  `{{ config(materialized='incremental', ${config}) }}\n${sql.replace('?', `{% if is_incremental() %} ${filter} {% endif %}`)}`;

const MODELS = {
  appended_again: model(
    "incremental_strategy='append'",
    `select visit_id, entered_at from ${source('visits')} ?`,
    'where entered_at >= (select max(entered_at) from {{ this }})',
  ),
  part_of_a_day: model(
    "incremental_strategy='delete+insert', unique_key='visit_day'",
    `select toDate(entered_at) as visit_day, sum(minutes) as total, max(entered_at) as last_entry
    from ${source('visits')} ? group by visit_day`,
    'where entered_at > (select max(last_entry) from {{ this }})',
  ),
  part_of_a_week: model(
    "unique_key='visit_week'",
    `select toStartOfWeek(entered_at) as visit_week, count() as entries from ${source('visits')} ? group by visit_week`,
    'where entered_at >= (select max(visit_week) + interval 1 day from {{ this }})',
  ),
  stale_join: model(
    "unique_key='loan_id'",
    `select l.loan_id as loan_id, m.town as town, l.synced_at as synced_at
    from ${source('loans')} as l join ${source('members')} as m on m.member_id = l.member_id ?`,
    'where l.synced_at >= (select max(synced_at) from {{ this }})',
  ),
  latest_of_increment: model(
    "incremental_strategy='delete+insert', unique_key='member_id'",
    `select member_id, argMin(minutes, entered_at) as first_stay, max(entered_at) as last_entry
    from ${source('visits')} ? group by member_id`,
    'where entered_at > (select max(last_entry) from {{ this }})',
  ),
  ...Object.fromEntries(
    Object.entries({
      long_stay_forgotten: 'max(if(minutes > 120, 1, 0))',
      visits_past_a_threshold: 'if(count() > 5, 1, 0)',
      minutes_past_a_threshold: 'if(sum(minutes) > 600, 1, 0)',
    }).map(([name, value]) => [
      name,
      model(
        "incremental_strategy='delete+insert', unique_key='member_id'",
        `select member_id, ${value} as flag, max(entered_at) as last_entry from ${source('visits')} ? group by member_id`,
        'where entered_at > (select max(last_entry) from {{ this }}) - interval 3 day',
      ),
    ]),
  ),
};

const files = {
  'models/sources.yml': filesOfLab()['models/sources.yml'],
  ...Object.fromEntries(Object.entries(MODELS).map(([name, text]) => [`models/${name}.sql`, text])),
};
const workspace = workspaceOf(files, { adapter: 'clickhouse' });
let rehearsals: Rehearsal[];

beforeAll(async () => {
  rehearsals = await rehearsalsOf(workspace, Object.keys(MODELS), { onlyExpected: true });
});

test.each(Object.keys(MODELS))('%s ends as its story does', async (name) => {
  const rehearsal = rehearsals.find((each) => each.name === name)!;
  expect(rehearsal.notRun?.reason ?? rehearsal.verdict).toBe('fails');
  const story = failuresOf(rehearsal)[0].story!;
  const tables = rehearsal.inputs.map(({ id }) => tableOfInput(id));
  const database = await clickhouse.fresh();
  await database.run('create database main; create database desk');
  for (const table of tables) {
    const columns = sourceColumnsIn(files)
      .get(table)!
      .map((column) => `${column.name} ${column.data_type}`);
    await database.run(`create table desk.${table} (${columns}) engine = Memory`);
  }

  async function send(run) {
    for (const { sql } of planOf(nodeOf(workspace, name), run).steps) {
      if (sql) await database.run(sql.replace(/["`]?dw["`]?\./g, ''));
    }
  }
  async function contents() {
    const columns = (await database.rows(`describe main.${name}`)).map(([column]) => String(column));
    return { columns, rows: await database.rows(`select * from main.${name}`) };
  }

  for (const run of story.runs.keys()) {
    for (const table of tables) await database.run(`truncate table desk.${table}`);
    for (const insert of insertsAt(story, run, 'desk')) await database.run(insert);
    await send(run === 0 ? 'first' : 'incremental');
  }
  const table = await contents();
  await database.run(`drop table main.${name}`);
  await send('first');
  expectSameEnding(story.ending, table, await contents());
});
