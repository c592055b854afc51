// airflow/record.py made the JSON files: it renders each template in a task that Airflow itself runs.
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compiledScript, sentScript } from '../../server/src/compile/script';
import { originsOf, previewOf } from '../../server/src/ide/preview/preview';
import { scriptPlanText } from '../../server/src/ide/preview/script-plan';
import { findingsIn, placeOf } from '../support/lint';
import { change, pathOf, scriptOf, workspaceOf } from '../support/workspace';

const read = (name) => readFileSync(new URL(`airflow/${name}`, import.meta.url), 'utf8');

const scriptWith = (text, vars?, files = {}) =>
  scriptOf(workspaceOf({ 'dags/load.sql': text, ...files }, { settings: { vars } }), 'dags/load.sql');

const sent = (...args: Parameters<typeof scriptWith>) => sentScript(scriptWith(...args)).sql;

describe.each(['airflow-2.json', 'airflow-3.json'])('as in %s', (name) => {
  const { run, rendered } = JSON.parse(read(name));
  const vars = JSON.stringify({
    ...run,
    params: { table: 'sales', days: 3, shops: ['a', 'b'] },
    var: { value: { region: 'emea' }, json: { limits: { rows: 5 } } },
  });
  const parts = Object.fromEntries(
    ['parts/filter.sql', 'parts/macros.sql'].map((path) => [`dags/${path}`, read(path)]),
  );

  test('every template is recorded', () => {
    expect(Object.keys(rendered)).toEqual(read('templates.txt').trimEnd().split(/\r?\n/));
  });

  // Airflow 3 refuses the names that only Airflow 2 has.
  test.each(Object.entries(rendered).filter(([, text]) => text !== null))('%s', (template, text) => {
    expect(sent(template, vars, parts)).toBe(text);
  });
});

describe('the run', () => {
  const RANGE = "'{{ ds }}' '{{ data_interval_end }}'";

  test("is yesterday's unless a var names one, and that is said", () => {
    const { sql, assumptions } = sentScript(scriptWith(RANGE));
    expect(sql).toBe("'2024-05-05' '2024-05-06 00:00:00+00:00'");
    expect(assumptions.map(({ message }) => message)).toEqual([expect.stringContaining('daily run for 2024-05-05')]);
    expect(sentScript(scriptWith(RANGE, '{ds: 2024-01-31}')).assumptions).toEqual([]);
  });

  test.each([
    ['{ds: 2024-01-31}', "'2024-01-31' '2024-02-01 00:00:00+00:00'"],
    ['{logical_date: 2024-01-31T23:00:00-02:00}', "'2024-02-01' '2024-02-02 01:00:00+00:00'"],
    [
      '{data_interval_start: 2024-01-31 05:00, data_interval_end: 2024-01-31 06:00}',
      "'2024-01-31' '2024-01-31 06:00:00+00:00'",
    ],
    ['{ds: latest}', "'latest' '2024-05-06 00:00:00+00:00'"],
  ])('%s', (vars, sql) => {
    expect(sent(RANGE, vars)).toBe(sql);
  });

  test('stays a parameter in the SQL that is analysed', () => {
    const template = `select '{{ds}}', '{{ logical_date.strftime("%Y-%m-%d") }}', {% for n in [1, 2] %}'{{ macros.ds_add(ds, n) }}'{% endfor %}`;
    expect(compiledScript(scriptWith(template, '{ds: 2024-01-31}')).sql).toBe(
      "select '{{ds}}', '{{ logical_date.strftime(‘%Y-%m-%d’) }}', '{{ macros.ds_add(ds, n) }}''{{ macros.ds_add(ds, n) (2) }}'",
    );
  });

  test("a parameter's text in any run is what the template gives for that run", () => {
    const tags = fc.shuffledSubarray(
      [
        'ds',
        'ds[:4]',
        "ds.replace('-', '/')",
        'ts_nodash',
        'next_ds',
        "logical_date.start_of('month') | ds",
        "'%02d' % logical_date.day",
        "ds ~ '_' ~ prev_ds",
      ],
      { minLength: 1 },
    );
    fc.assert(
      fc.property(tags, fc.integer({ min: 10_000, max: 30_000 }), (chosen, day) => {
        const template = chosen.map((tag) => `{{ ${tag} }}`).join(', ');
        const start = day * 86_400_000;
        const run = { logicalDate: start, start, end: start + 86_400_000 };
        const { sql, scheduling } = compiledScript(scriptWith(template));
        const filled = sql.replace(/\{\{.*?\}\}/g, (tag) => scheduling.values.get(tag).textIn(run));
        expect(filled).toBe(sent(template, `{ds: ${new Date(start).toISOString().slice(0, 10)}}`));
      }),
      { numRuns: 30 },
    );
  });
});

test.each([
  ['{{ params.table }} {{ var.value.table }} {{ table }}', '{table: a}', 'a a a'],
  ['{{ params.table }} {{ params.other }}', '{table: a, params: {table: b}}', 'b {{ params.other }}'],
  ['{{ dag_run.conf.day }} {{ conn.dw.schema }}', '{dag_run: {conf: {day: 1}}, conn: {dw: {schema: s}}}', '1 s'],
  ['{% for k, v in params.items() %}{{ k }}={{ v }}{% endfor %}', '{params: {a: 1}}', 'a=1'],
  ["{{ params.get('days', 3) }}", undefined, '«unknown: params.get days  3»'],
  [
    '{{ macros.custom(ds) }} {{ logical_date.week_of_month }}',
    undefined,
    '{{ macros.custom(ds) }} {{ logical_date.week_of_month }}',
  ],
  [`'{{ cutoff.strftime("%Y-%m-%d") }}'`, undefined, "'«unknown: cutoff.strftime Y m d»'"],
  [`{{ f('a', -1) }} {{ f('a', 1) }}`, undefined, '«unknown: f a  minus 1» «unknown: f a  1»'],
  ["{{ ds.name }} {{ var('x') }}", undefined, '{{ ds.name }} «unknown: var x»'],
  ['{% if true %}{{ execution_date[:7] }}{% endif %}', undefined, '{{ execution_date[:7] }}'],
])('%s with %s', (template, vars, sql) => {
  expect(sentScript(scriptWith(template, vars))).toMatchObject({ sql, errors: [] });
});

test.each([
  '{% if params %}a{% endif %}',
  "{% if 'a' in params %}a{% endif %}",
  '{% if params.a is defined %}a{% endif %}',
  '{% for a in params %}a{% endfor %}',
])('%s rests on an unknown', (template) => {
  expect(compiledScript(scriptWith(template)).assumptions).toHaveLength(1);
});

describe('an include', () => {
  const including = (name, files) => sentScript(scriptWith(`{% include '${name}' %}`, undefined, files));

  test('is looked for from the nearest folder up, and then anywhere if it is the only one', () => {
    expect(including('a.sql', { 'dags/a.sql': 'near', 'a.sql': 'far' }).sql).toBe('near');
    expect(including('sql/a.sql', { 'sql/a.sql': 'far' }).sql).toBe('far');
    expect(including('a.sql', { 'include/a.sql': 'only' }).sql).toBe('only');
    expect(including('a.sql', { 'x/a.sql': 'x', 'y/a.sql': 'y' }).unknowns).toHaveLength(1);
  });

  test.each(['../a.sql', '/outside.sql', 'outside.sql', 'refresh-lens.yml', '..\\\\a.sql'])(
    'never reads %s',
    (name) => {
      const files = { 'a.sql': 'text', '/outside.sql': 'text', 'refresh-lens.yml': '# text' };
      expect(including(name, files).sql).toMatch(/^«unknown: include [^«»]*»$/);
    },
  );

  test('of itself ends with an error', () => {
    expect(including('load.sql', {}).errors[0].message).toContain('nest');
  });

  test('follows edits, and its text leads back to it', () => {
    const script = scriptWith("select 1\n{% include 'a.sql' %}", undefined, { 'dags/a.sql': 'from a' });
    expect(sentScript(script).sql).toBe('select 1\nfrom a');
    change(script.workspace, { 'dags/a.sql': '\nfrom {{ params.table }}' });
    expect(sentScript(script).sql).toBe('select 1\n\nfrom {{ params.table }}');
    const origins = originsOf(script.workspace, script.path, { kind: 'compiled' }, 'select 1\n\nf'.length);
    expect(origins.map(placeOf)).toEqual(['dags/a.sql:2:2', 'dags/load.sql:2:1']);
  });
});

test("a script's plan has its statements, with the run's dates", () => {
  const text = "delete from t where day = '{{ ds }}';\ninsert into t select day from src_{{ ds_nodash }};\ncall tidy()";
  const { workspace } = scriptWith(text, '{ds: 2024-01-31}');
  const options = { kind: 'plan' } as const;
  const plan = previewOf(workspace, pathOf('dags/load.sql'), options).text;
  expect(plan).toBe(`-- load.sql
-- t: Delete and insert.

-- 1. Delete rows from t
delete from t where day = '2024-01-31';

-- 2. Add rows to t
insert into t select day from src_20240131;

-- 3. Run what we cannot follow
call tidy();
`);
  const origins = originsOf(workspace, pathOf('dags/load.sql'), options, plan.indexOf('src_'));
  expect(origins.map(placeOf)).toEqual(['dags/load.sql:2:1']);
});

describe('a branch on the date', () => {
  const text = `{% if logical_date.day == 1 or macros.datetime.now().weekday() == 6 %}truncate table sales;
{% else %}delete from sales where day = '{{ ds }}';{% endif %}
insert into sales select * from feed where day = '{{ ds }}';`;
  const workspaceOn = (day: string, vars?: string) => {
    const workspace = workspaceOf({ 'dags/load.sql': text }, { settings: { vars, dialect: 'postgres' } });
    workspace.now.set(new Date(day));
    return workspace;
  };
  const rulesOn = (day: string, vars?: string) => findingsIn(workspaceOn(day, vars)).map(({ rule }) => rule);
  const planOn = (day: string) => scriptPlanText(scriptOf(workspaceOn(day), 'dags/load.sql'));

  test.each(['2024-05-02', '2024-05-05', '2024-05-08'])('gives the same findings on %s as on any day', (day) => {
    expect(rulesOn(day)).toEqual(['empty-window', 'delete-insert-no-transaction']);
    expect(rulesOn(day, 'ds: 2024-02-01')).toEqual(['empty-window']);
  });

  test("is shown as yesterday's run takes it, and a plan says when it has the other side", () => {
    expect(sentScript(scriptOf(workspaceOn('2024-05-02'), 'dags/load.sql')).sql).toMatch(/^truncate/);
    expect(planOn('2024-05-02')).toContain('ordinary day');
    expect(planOn('2024-05-08')).toContain("delete from sales where day = '2024-05-07'");
  });
});

describe('the timetable', () => {
  const NAMES = 'ds data_interval_start data_interval_end prev_data_interval_end_success'.split(' ');
  const sent = (config: string, vars?: string) => {
    const text = `select ${NAMES.map((name) => `'{{ ${name}${name === 'ds' ? '' : ' | ds'} }}'`).join(', ')}`;
    const workspace = workspaceOf({ 'dags/load.sql': text, 'refresh-lens.yml': config }, { settings: { vars } });
    workspace.now.set(new Date('2024-05-06T09:00Z'));
    const { sql, assumptions } = sentScript(scriptOf(workspace, 'dags/load.sql'));
    return { days: sql.match(/\d\d(?=')/g)?.join(' '), assumption: assumptions[0]?.message };
  };

  test('says which dates a run has', () => {
    expect(sent('timetable: interval').days).toBe('05 05 06 05');
    expect(sent('timetable: trigger').days).toBe('06 06 06 05');
    expect(sent('overrides: [{files: dags, timetable: trigger}]', 'ds: 2024-05-02').days).toBe('02 02 02 01');
    expect(sent('', '{data_interval_start: 2024-05-02, data_interval_end: 2024-05-02}').days).toBe('02 02 02 01');
  });

  test('is named where it was assumed', () => {
    expect(sent('').assumption).toContain('if its timetable has data intervals');
    expect(sent('timetable: interval').assumption).not.toContain('timetable');
  });
});
