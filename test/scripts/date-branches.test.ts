import { expect, test } from 'vitest';
import { findingsIn } from '../support/lint';
import { scriptsIn } from './findings';

const findingsOf = (files) => findingsIn(scriptsIn('postgres', files));
const rulesOf = (files) => findingsOf(files).map(({ rule }) => rule);

const DELETE = "delete from sales where day = '{{ ds }}';";
const INSERT = "insert into sales (day, n) select day, n from feed where day = '{{ ds }}';";
const RELOAD = `begin; ${DELETE} ${INSERT} commit;`;

test.each([
  'logical_date.day == 1',
  'logical_date.weekday() == 6',
  "ds.endswith('-01-01')",
  'logical_date.month == 12 and logical_date.day == 31',
  'logical_date.hour == 3',
  'data_interval_end.day == 1',
  'macros.datetime.now().weekday() == 0',
  "ds < '2021-03-01'",
  "ds_nodash == '20240229'",
  'logical_date.year == 2019 and logical_date.date() < macros.datetime(2019, 7, 1).date()',
])('the branch for %s is checked', (condition) => {
  const script = (rare) => `{% if ${condition} %}${rare}{% else %}${RELOAD}{% endif %}`;
  expect(findingsOf(script(INSERT)).map(({ rule, message }) => [rule, message])).toEqual([
    ['doubles-on-retry', expect.stringContaining('takes another branch')],
  ]);
  expect(rulesOf(script(RELOAD.replace('feed', 'monthly_feed')))).toEqual([]);
});

test('a statement that a branch leaves out is missed in that run', () => {
  expect(rulesOf(`begin; {% if logical_date.day != 1 %}${DELETE}{% endif %} ${INSERT} commit;`)).toEqual([
    'doubles-on-retry',
  ]);
});

test('what is wrong in every branch is reported once, with no condition', () => {
  const findings = findingsOf(`${INSERT} {% if logical_date.day == 1 %}analyze sales;{% endif %}`);
  expect(findings.map(({ message }) => message.includes('another branch'))).toEqual([false]);
});

test('SQL errors are found in each branch of an included file', () => {
  const rules = rulesOf({
    'load.sql': `${RELOAD} {% include 'report.sql.j2' %}`,
    'report.sql.j2': 'select 1 {% if logical_date.day == 1 %} union all select 1, 2 {% endif %};',
  });
  expect(new Set(rules)).toEqual(new Set(['union-width']));
});

test('a branch that works out its own dates is not faulted for them', () => {
  const month = "day >= '{{ macros.ds_add(ds, -31) }}' and day < '{{ ds }}'";
  const reloadOfMonth = `delete from sales where ${month}; insert into sales (day, n) select day, n from feed where ${month};`;
  const script = `begin; {% if logical_date.day == 1 %}${reloadOfMonth}{% else %}${DELETE} ${INSERT}{% endif %} commit;`;
  expect(rulesOf(script)).toEqual([]);
});
