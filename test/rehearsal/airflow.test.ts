import { describe, expect, test } from 'vitest';
import { RULES } from '../../server/src/lint/rules';
import { assumptionsOf } from '../../server/src/rehearsal/result';
import { subjectsIn } from '../../server/src/rehearsal/subjects/subjects';
import { applyFix, findingsIn, workspaceOfExample } from '../support/lint';
import { pathOf, workspaceOf } from '../support/workspace';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

const outcomeIn = async (workspace, name) => outcomeOf(await rehearse(subjectsIn(workspace, pathOf(name)).at(-1)));

const outcomeFor = (script, { vars = undefined, files = {} } = {}) =>
  outcomeIn(workspaceOf({ 'load.sql': script, ...files }, { settings: { dialect: 'postgres', vars } }), 'load.sql');

const reload = (condition, column = 'at') =>
  `delete from t where ${condition}; insert into t (id, ${column}) select id, ${column} from src where ${condition}`;

test.each([
  ['doubles-on-retry', 'rerun'],
  ['run-date-and-clock', 'new-rows'],
])('the bad example of %s fails, and its good one holds', async (name, scenario) => {
  const { bad, good } = RULES.get(name);
  expect(await outcomeIn(workspaceOfExample(bad), 'daily_sales.sql')).toBe(scenario);
  expect(await outcomeIn(workspaceOfExample(good), 'daily_sales.sql')).toBe('holds');
});

test('the fix of doubles-on-retry makes the load hold', async () => {
  const workspace = workspaceOfExample(RULES.get('doubles-on-retry').bad);
  applyFix(workspace, findingsIn(workspace, 'doubles-on-retry')[0]);
  expect(await outcomeIn(workspace, 'daily_sales.sql')).toBe('holds');
});

test.each([
  [reload("at >= '{{ data_interval_start }}' and at < '{{ data_interval_end }}'"), 'holds'],
  [reload(`day = '{{ logical_date.subtract(days=1).strftime("%Y-%m-%d") }}'`, 'day'), 'holds'],
  [reload('day = "{{ ds }}"', 'day'), 'holds'],
  [reload('day = {{ ds_nodash }}', 'day'), 'holds'],
  [reload("month = '{{ ds[:7] }}'", 'month'), 'holds'],
  [reload("at >= '{{ ts }}' and at < '{{ ts }}'::timestamp + interval '1 hour'"), 'holds'],
  [reload("date_trunc('month', at) = '{{ ds }}'"), 'holds'],
  [reload("at between '{{ ds }} 00:00:00' and '{{ ds }} 23:59:59'"), 'holds'],
  [reload("at >= '{{ ts }}' and at < '{{ logical_date.add(minutes=15) }}'"), "its DAG's schedule"],
  ["insert into t (id, at) select id, at from src where at >= '{{ ts }}' and at < '{{ data_interval_end }}'", 'rerun'],
  [
    `{% if logical_date.day % 2 == 0 %}truncate t;{% endif %} ${reload("day = '{{ ds }}'", 'day')}`,
    'other SQL on some dates',
  ],
])('%s', async (script, outcome) => {
  expect(await outcomeFor(script)).toContain(outcome);
});

const rehearsalOf = (script) => rehearse(loadsIn('postgres', script).at(-1));

const IN_INTERVAL = "at >= '{{ ds }}' and at < '{{ next_ds }}'";

test.each([
  [reload(IN_INTERVAL), []],
  [reload(IN_INTERVAL.replace('>=', '>')), ['tie']],
  [`${reload(IN_INTERVAL)} and at <= now()`, []],
  [
    `delete from t where ${IN_INTERVAL};
    insert into t (id, at) select id, at from src where at >= current_date - 1 and at < current_date`,
    ['late-run'],
  ],
])('%s assumes %j of its schedule', async (script, expected) => {
  const rehearsal = await rehearsalOf(script);
  const ofLoad = assumptionsOf(rehearsal).filter(({ input }) => input === undefined);
  expect([rehearsal.verdict, ofLoad.map(({ name }) => name)]).toEqual(['holds', expected]);
});

test('a branch of the template that was only assumed is named, and makes no failure', async () => {
  const append = "insert into t (id, day) select id, day from src where day = '{{ ds }}'";
  const script = `{% if params.first %}{% else %}delete from t where day = '{{ ds }}';{% endif %} ${append}`;
  expect(await outcomeFor(script)).toContain('a branch or loop of its template');
  expect(await outcomeFor(script, { vars: '{first: true}' })).toBe('rerun');
  expect(await outcomeFor(script, { vars: '{first: false}' })).toBe('holds');
});

test('an included filter follows the run', async () => {
  const files = { 'filter.sql': "day = '{{ ds }}'" };
  expect(await outcomeFor(reload("{% include 'filter.sql' %}", 'day'), { files })).toBe('holds');
});

test("a var gives a value, and does not fix the run's period", async () => {
  const script =
    "insert into t (id, day) select id, day from src where day = '{{ params.run_date }}' and shop = '{{ params.shop }}'";
  expect(await outcomeFor(script)).toContain('the value of {{ params.shop }}');
  expect(await outcomeFor(script, { vars: '{run_date: 2024-01-31, shop: a}' })).toBe('rerun');
});

test('conventions say which parameters give the period', async () => {
  const append = (name) => `insert into t (id, day) select id, day from src where day = :${name}`;
  const files = { 'refresh-lens.yml': "conventions: {period-date: [stichtag, '!report_date']}" };
  expect(await outcomeFor(append('stichtag'))).toContain('the value of :stichtag');
  expect(await outcomeFor(append('stichtag'), { files })).toBe('rerun');
  expect(await outcomeFor(append('report_date'))).toBe('rerun');
  expect(await outcomeFor(append('report_date'), { files })).toContain('the value of :report_date');
  expect(await outcomeFor(append('birth_date'))).toContain('the value of :birth_date');
});

test.each([
  ['', 'src_{{ ds_nodash }}'],
  ["create temp table src (id int); copy src from '/data/{{ ds }}.csv';", 'src'],
])('a table that holds the rows of one run is not taken to keep them: %s %s', async (setUp, source) => {
  const script = `${setUp} insert into t (id, day) select id, '{{ ds }}' from ${source}
    union all select id, '{{ ds }}' from t where day = '{{ prev_ds }}'`;
  expect(await outcomeFor(script)).toContain(`whatever refills ${source}`);
});

test('a task before this one may delete the rows of the run', async () => {
  const script = `insert into t (id, day) select id, day from src where day = '{{ ds }}'
    and id not in (select id from t where day = '{{ prev_ds }}')`;
  expect(await outcomeFor(script)).toBe('rerun');
  const files = { 'clear.sql': "delete from t where day = '{{ ds }}'" };
  expect(await outcomeFor(script, { files })).toContain("another script's removal");
});

describe("with Airflow 3's trigger timetable, where each date is the time at which the run starts", () => {
  const by = (timetable) => ({ files: { 'refresh-lens.yml': `timetable: ${timetable}` } });
  const OF_DS = reload("day = '{{ ds }}'", 'day');

  test.each([
    [reload("at >= '{{ ds }}' and at < '{{ macros.ds_add(ds, 1) }}'"), 'new-rows'],
    [reload("day = '{{ macros.ds_add(ds, -1) }}'", 'day'), 'holds'],
    [reload("at >= '{{ prev_data_interval_end_success }}' and at < '{{ data_interval_end }}'"), 'holds'],
    [reload("at >= '{{ data_interval_start }}' and at < '{{ data_interval_end }}'"), 'new-rows'],
  ])('%s', async (script, outcome) => {
    expect(await outcomeFor(script, by('trigger'))).toContain(outcome);
  });

  test('a load that is right only there does not fail until the timetable is known', async () => {
    const script = `delete from t where day = '{{ macros.ds_add(ds, -1) }}';
      insert into t (id, day) select id, day from src where day = '{{ data_interval_end.subtract(days=1) | ds }}'`;
    expect(await outcomeFor(script)).toContain('holds if they have none');
    expect(await outcomeFor(script, by('interval'))).toBe('new-rows');
    expect(await outcomeFor(script, by('trigger'))).toBe('holds');
  });

  test('a verdict names the timetable that it rests on, unless the script or a setting shows it', async () => {
    const waivedIn = async (script, files?) => (await rehearse(loadsIn('postgres', script, files).at(-1))).waived;
    expect(await waivedIn(OF_DS)).toEqual([expect.stringContaining('data interval')]);
    expect(await waivedIn(OF_DS, by('interval').files)).toEqual([]);
    expect(await waivedIn(reload(IN_INTERVAL))).toEqual([]);
  });
});
