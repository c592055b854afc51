import { describe, expect, it } from 'vitest';
import { stepsOfImpact } from '../../server/src/analysis/changes/impact/steps';
import { onEngine } from '../support/workspace';
import { impact, loaded, model, ORDERS, SOURCES } from './impacts';

/** The edit turns `amount as net` into `-amount as net`, in each file that has it. */
function negated(files, options = {}) {
  const edited = Object.entries<string>(files).filter(([, text]) => text.includes('amount as net'));
  const edit = edited.map(([path, text]) => [path, text.replace('amount as net', '-amount as net')]);
  return impact(files, Object.fromEntries(edit), options);
}
const script = (text, more = {}) => negated({ 'load.sql': text, ...more }, onEngine('postgres'));
const fct = (text) => negated({ ...SOURCES, 'models/fct.sql': text });
const notesOf = ({ workspace }) => stepsOfImpact(workspace).map(({ notes }) => notes.join(' '));

const ROWS = 'select id, ts, amount as net from src';
const INSERT = `insert into t (id, ts, net) ${ROWS}`;
const merge = (more) => `merge into t using (${ROWS}) s on t.id = s.id
when matched then update set net = s.net${more}
when not matched then insert (id, net, created) values (s.id, s.net, now());`;
const DAY = `'{{ var("day", "2024-05-06") }}'`;
const incremental = (config, items, rest = '') =>
  model(`materialized='incremental', ${config}`, `select id, amount as net, ${items} from ${ORDERS} ${rest}`);

const oncePerDay = (test) =>
  incremental('', 'current_date as day', `{% if is_incremental() %} where ${test} {% endif %}`);

describe('no step empties', () => {
  it.each([
    ['a window', `${INSERT} where ts >= current_date - 1;`],
    ['today alone', `${INSERT} where ts >= current_date;`],
    ['a staged window', `create temp table b as ${ROWS} where ts >= current_date - 1;\ninsert into t select * from b;`],
    ['a first load time that a merge spares', merge('')],
    [
      'a first load time that an upsert spares',
      'insert into t (id, net, created) select id, amount as net, now() from src on conflict (id) do update set net = excluded.net;',
    ],
  ])('the table of a script with %s', (_, text) => {
    expect(script(text).actions).toEqual({ t: 'migrate' });
    expect(script(text).steps().join()).not.toMatch(/truncate/i);
  });

  it.each([
    ['a given day in its key', incremental("unique_key=['id', 'day']", `${DAY}::date as day`)],
    ['a day with no default', incremental("unique_key=['id', 'day']", `'{{ var("day") }}'::date as day`)],
    ['a given day in its surrogate key', incremental("unique_key='k'", `md5(id || ${DAY}) as k`)],
    ['one given day in every run', incremental("unique_key='id'", 'day', `where day = ${DAY}`)],
    ['a test of whether the day is stored', oncePerDay('current_date > (select max(day) from {{ this }})')],
    ['a look-up of the day', oncePerDay('not exists (select 1 from {{ this }} t where t.day = current_date)')],
    [
      'a first load time that it takes from its own rows',
      incremental(
        "unique_key='id'",
        '{% if is_incremental() %} coalesce(t.seen, now()) {% else %} now() {% endif %} as seen',
        '{% if is_incremental() %} left join (select id, seen from {{ this }}) t using (id) {% endif %}',
      ),
    ],
    ['a hook that drains its source', incremental(`post_hook="delete from ${ORDERS}"`, 'at')],
  ])('a model with %s', (_, text) => expect(fct(text).actions).toEqual({ fct: 'migrate' }));

  it('a model whose rows come through a view of recent days, unless that is only joined to them', () => {
    const reading = (from) =>
      negated({
        ...SOURCES,
        'models/recent.sql': `select * from ${ORDERS} where at > current_date - 7`,
        'models/passed.sql': "select * from {{ ref('recent') }}",
        'models/fct.sql': loaded(`select o.id, o.at, amount as net from ${from}`),
      }).actions;
    expect(reading("{{ ref('passed') }} o")).toEqual({ fct: 'migrate' });
    expect(reading(`${ORDERS} o left join (select id from {{ ref('passed') }}) r using (id)`)).toEqual({
      fct: 'full-refresh',
    });
  });

  it('but what can be loaded again is', () => {
    expect(fct(oncePerDay('at > (select max(day) from {{ this }})')).actions).toEqual({ fct: 'full-refresh' });
    for (const text of [merge(', created = now()'), `${INSERT} where ts < current_date;`])
      expect(script(text).actions).toEqual({ t: 'full-refresh' });
    for (const day of [`greatest(at, ${DAY}::date)`, `'{{ var("region", "eu") }}'`])
      expect(fct(incremental("unique_key=['id', 'k']", `${day} as k`)).actions).toEqual({ fct: 'full-refresh' });
  });
});

describe("a model that moves to another's table", () => {
  const rows = `select id, at from ${ORDERS}`;
  const takeover = (ofT1, ofV2 = "unique_key='id'") =>
    impact(
      { ...SOURCES, 'models/t1.sql': loaded(rows, ofT1), 'models/v2.sql': loaded(`${rows} o`, ofV2) },
      { 'models/t1.sql': null, 'models/v2.sql': loaded(`${rows} o`, `${ofV2}, alias='t1'`) },
    );

  it('does not load into its rows', () => {
    expect(takeover("unique_key='id'").steps()).toEqual(['build --full-refresh --select v2']);
  });

  it('sets them aside where either has a history', () => {
    const ofOther = takeover('full_refresh=false');
    expect(ofOther.actions).toEqual({ v2: 'migrate' });
    expect(ofOther.steps()).toEqual(['ALTER TABLE "dw"."main"."t1" RENAME TO "t1__before";', 'build --select v2']);
    expect(takeover("unique_key='id'", 'full_refresh=false').steps().join()).toMatch(
      /RENAME TO[^]*INSERT INTO \S*t1\S* SELECT \* FROM \S*v2/,
    );
  });
});

describe('a parent that is read by its typed name', () => {
  const reading = (select) =>
    negated({
      ...SOURCES,
      'models/up.sql': `select id, at, amount as net from ${ORDERS}`,
      'models/down.sql': loaded(select),
    });

  it.each([
    'select id, at, net from main.up',
    'select * from MAIN."up"',
    `select u.id, u.at, u.net from ${ORDERS} o, {{ target.schema }}.up u`,
  ])('is followed, and built by an earlier command: %s', (select) => {
    expect(reading(select).actions).toEqual({ up: 'run', down: 'full-refresh' });
    expect(reading(select).steps()).toEqual([
      expect.stringMatching(/--select up$/),
      expect.stringMatching(/--full-refresh .*--select down$/),
    ]);
  });

  it.each(['select id, at, net from up', 'with up as (select * from up) select * from up'])(
    'may be meant by a name with no schema: %s',
    (select) => expect(reading(select).actions).toEqual({ up: 'run', down: 'full-refresh?' }),
  );

  it.each([
    ['main.up', { up: 'run', down: 'full-refresh' }],
    ['"dw"."main"."up"', { up: 'run', down: 'full-refresh' }],
    ['{{ target.schema }}.up', { up: 'run', down: 'full-refresh' }],
    ["{{ var('raw', 'other') }}.up", { up: 'run' }],
  ])('may be printed by a macro, as %s', (name, actions) => {
    const files = {
      ...SOURCES,
      'macros/parent.sql': `{% macro parent() %}${name}{% endmacro %}`,
      'macros/query.sql': '{% macro query() %}select id, at, net from {{ parent() }}{% endmacro %}',
      'models/up.sql': `select id, at, amount as net from ${ORDERS}`,
      'models/down.sql': loaded('{{ query() }}'),
    };
    expect(negated(files).actions).toEqual(actions);
  });

  const PACKAGE = { 'dbt_packages/kit/dbt_project.yml': 'name: kit' };
  const inKit = (body) => ({
    ...PACKAGE,
    'dbt_packages/kit/macros/m.sql': `{% macro parent(name) %}${body}{% endmacro %}`,
  });
  const inOwnMacro = (body) => ({ 'macros/m.sql': `{% macro rows() %}${body}{% endmacro %}` });
  const withVars = (vars) => ({ 'dbt_project.yml': `name: shop\nprofile: shop\nvars: ${vars}` });

  it.each([
    ["{{ var('parent') }}", withVars('{parent: main.up}')],
    ["main.{{ var('tables').parent }}", withVars('{tables: {parent: up}}')],
    ["{{ var('parent') }}", withVars('{parent: "{{ target.schema }}.up"}')],
    ["{{ var('parent', 'main.up') }}", {}],
    ["main.u{{ var('letter') }}", withVars('{letter: p}')],
    ['{{ kit.parent() }}', inKit('main.up')],
    ["{{ kit.parent('up') }}", inKit('{{ target.schema }}.{{ name }}')],
    ['{{ kit.parent() }}', { ...inKit("{{ var('parent') }}"), ...withVars('{parent: main.up}') }],
    ['{{ kit.parent() }}', inKit("main.{{ var('parent', 'up') }}")],
    ["{{ api.Relation.create(schema='main', identifier='up') }}", {}],
    ['({{ rows() }}) r', inOwnMacro("select * from main.u{{ 'p' }}")],
  ])('is followed where it is printed by %s, with %j', (table, more) => {
    const files = {
      ...SOURCES,
      ...more,
      'models/up.sql': `select id, at, amount as net from ${ORDERS}`,
      'models/down.sql': loaded(`select id, at, net from ${table}`),
    };
    expect(negated(files).actions).toEqual({ up: 'run', down: 'full-refresh' });
  });

  it.each([
    [inOwnMacro('select * from up'), { up: 'run', down: 'full-refresh?' }],
    [inOwnMacro('with up as (select 1 as id, 2 as at, 3 as net) select * from up'), { up: 'run' }],
    [{ ...inOwnMacro("select * from {{ var('parent') }}"), ...withVars('{parent: other.up}') }, { up: 'run' }],
  ])('is told from a CTE and from a table of another schema: %j', (more, actions) => {
    const up = `select id, at, amount as net from ${ORDERS}`;
    const down = loaded('select id, at, net from ({{ rows() }}) r');
    expect(negated({ ...SOURCES, ...more, 'models/up.sql': up, 'models/down.sql': down }).actions).toEqual(actions);
  });

  it('is not the model after the one that reads a raw table of its name', () => {
    const files = {
      'models/stg.sql': loaded('select * from sales'),
      'models/sales.sql': "select amount as net from {{ ref('stg') }}",
    };
    expect(negated(files).actions).toEqual({ sales: 'run' });
  });

  it.each([
    'select id, at from main.up',
    'select id, at, net from other.up',
    `with up as (select * from ${ORDERS}) select * from up`,
  ])('spares %s', (select) => expect(reading(select).actions).toEqual({ up: 'run' }));
});

describe('a table model that carries its own rows over', () => {
  const plain = model("materialized='table'", `select id, amount as net from ${ORDERS}`);
  const growing = `${plain} union all select * from {{ this }}`;

  it('is migrated, and not built a second time', () => {
    expect(fct(growing).actions).toEqual({ fct: 'migrate' });
    expect(fct(growing).steps()).toEqual([
      expect.stringContaining('fct__before'),
      'Fit fct to its new logic',
      'Leave fct to its next scheduled run',
    ]);
    expect(fct(plain).actions).toEqual({ fct: 'run' });
  });

  it('is copied before an edit ends that', () => {
    const result = impact({ ...SOURCES, 'models/fct.sql': growing }, { 'models/fct.sql': plain });
    expect(result.steps()).toEqual([expect.stringContaining('fct__before'), 'build --select fct']);
  });
});

it('a migrated append is left to its next scheduled run, unless a second run is harmless', () => {
  const window = `${INSERT} where ts >= current_date - 1;`;
  for (const result of [fct(incremental('', 'current_date as day')), script(window)])
    expect(result.steps().at(-1)).toMatch(/^Leave \w+ to its next scheduled run$/);
  expect(fct(incremental("unique_key=['id', 'day']", 'current_date as day')).steps()).toContain('build --select fct');
  expect(script(`delete from t where ts >= current_date - 1;\n${window}`).steps()).toContain('run load.sql');
});

describe('a filter that only incremental runs have', () => {
  const filtered = (more) => ({
    'models/fct.sql': loaded(`select id, at from ${ORDERS}`).replace('{% endif', `${more} {% endif`),
  });
  const action = (before, now) => impact({ ...SOURCES, ...filtered(before) }, filtered(now)).actions.fct;

  it('has left rows out for good, once it is lifted or changed', () => {
    expect(action("and status = 'paid'", '')).toBe('full-refresh');
    expect(action("and status in ('paid')", "and status in ('paid', 'open')")).toBe('full-refresh');
  });

  it.each([
    ['', "and status = 'paid'"],
    ["and status = 'paid'", "and status = 'paid' and at < now()"],
    ["and day = '2024-05-06'", ''],
    ['and id > 1000', ''],
    ['and id not in (select id from {{ this }})', ''],
  ])('has not, from "%s" to "%s"', (before, now) => expect(action(before, now)).toBe('run'));
});

describe("a linter's rewrite", () => {
  const actions = (before, now) => {
    const files = (sql) => ({ 'models/fct.sql': model("materialized='incremental', unique_key='id'", sql) });
    return impact(files(before), files(now)).actions;
  };
  const JOIN = 'from raw.a a left join raw.b b on a.k = b.k';

  it.each([
    ['select id, count(1) as n from t group by 1', 'select id, count(*) as n from t group by 1'],
    ['select id, case when a then 1 else null end as n from t', 'select id, case when a then 1 end as n from t'],
    ['select id from t where 1 < a and b <= c', 'select id from t where a > 1 and c >= b'],
    ['select id from t where 1 = 1 and true', 'select id from t'],
    [`select id, name ${JOIN} where kind = 1`, `select a.id, b.name ${JOIN} where b.kind = 1`],
  ])('affects nothing: %s', (before, now) => expect(actions(before, now)).toEqual({}));

  it.each([
    ['select id, count(distinct 1) as n from t group by 1', 'select id, count(*) as n from t group by 1'],
    ['select id from t where 1 < a', 'select id from t where a < 1'],
    ['select id from t where 1 = 0', 'select id from t'],
    [`select a.id, a.name ${JOIN}`, `select a.id, b.name ${JOIN}`],
  ])('is not taken for a change of meaning: %s', (before, now) =>
    expect(actions(before, now)).toEqual({ fct: 'full-refresh' }),
  );
});

it('a depends_on comment affects nothing, even where the warehouse decides a branch', () => {
  const fct = loaded(`select id, at {% if run_query('select 1').rows %}, amount {% endif %} from ${ORDERS}`);
  const files = { ...SOURCES, 'models/up.sql': 'select 1 as id', 'models/fct.sql': fct };
  expect(impact(files, { 'models/fct.sql': `-- depends_on: {{ ref('up') }}\n${fct}` }).actions).toEqual({});
  expect(impact(files, { 'models/fct.sql': fct.replace('select 1', 'select 2') }).actions).toEqual({
    fct: 'full-refresh?',
  });
});

it("a model's next version affects only the readers of the columns in which it differs", () => {
  const versions = (latest) => ({
    'models/dim.yml': `models: [{name: dim, latest_version: ${latest}, versions: [{v: 1}, {v: 2}]}]`,
  });
  const files = {
    ...SOURCES,
    ...versions(1),
    'models/dim_v1.sql': `select id, at, amount from ${ORDERS}`,
    'models/dim_v2.sql': `select id, at, -amount as amount from ${ORDERS}`,
    'models/ids.sql': loaded("select id, at from {{ ref('dim') }}"),
    'models/amounts.sql': loaded("select id, at, amount from {{ ref('dim') }}"),
  };
  expect(impact(files, versions(2)).actions).toEqual({ amounts: 'full-refresh' });
});

describe('the wording', () => {
  it.each([
    'create table if not exists t (id int, ts timestamp, net int);',
    'create table if not exists t (id int, net int);',
    'create table if not exists t as select id, ts, 0 as net from src;',
  ])("takes the table's own watermark for no other's after %s", (create) => {
    expect(notesOf(script(`${create}\n${INSERT} where ts > (select max(ts) from t);`)).join()).not.toContain(
      'another table',
    );
  });

  it('gives a note only to the script that it is true of', () => {
    const result = script(`${INSERT} where ts > (select max(ts) from marks);`, {
      'more.sql': 'insert into t (id) select id from other;',
    });
    expect(notesOf(result).filter(Boolean)).toEqual([expect.stringContaining('set back the watermark')]);
  });

  it.each(['2', '"1,000"', '1e3'])('says that a seed has other values, and takes %s for a whole number', (cell) => {
    const result = impact({ 'seeds/rates.csv': 'id,r\na,1\n' }, { 'seeds/rates.csv': `id,r\na,${cell}\n` });
    expect(result.of('rates').reasons.map(({ text }) => text)).toEqual(['It has other values in r.']);
  });

  it('lists no setting that is only written in another way', () => {
    const keyed = (key) => ({ 'models/fct.sql': loaded(`select id, at from ${ORDERS}`, `unique_key=${key}`) });
    expect(impact({ ...SOURCES, ...keyed("'id'") }, keyed("['id']")).actions).toEqual({});
    const snapshot = (config) => ({
      'snapshots/s.yml': `snapshots: [{name: s, relation: "source('raw', 'orders')", config: {unique_key: id, strategy: timestamp, updated_at: at, ${config}}}]`,
    });
    expect(
      impact({ ...SOURCES, ...snapshot('invalidate_hard_deletes: true') }, snapshot('hard_deletes: invalidate'))
        .actions,
    ).toEqual({});
  });
});

describe('a load that appends by the time of a change', () => {
  const since = (column) =>
    `{% if is_incremental() %} where ${column} > (select max(${column}) from {{ this }}) {% endif %}`;
  const declaring = (updates) => ({
    'models/sources.yml': `sources: [{name: raw, tables: [{name: orders, meta: {refresh_lens: {updates: ${updates}}}}]}]`,
  });
  const actionOf = (config, column, files = {}) =>
    negated({ ...SOURCES, ...files, 'models/fct.sql': incremental(config, column, since(column)) }).actions.fct;

  it.each([
    ['', 'updated_at', {}, 'migrate'],
    ['', 'updated_at', declaring(true), 'migrate'],
    ["unique_key=['id', 'updated_at']", 'updated_at', {}, 'migrate'],
    ["unique_key='id'", 'updated_at', declaring(true), 'full-refresh'],
    ['', 'updated_at', declaring(false), 'full-refresh'],
    ['', 'placed_at', {}, 'full-refresh'],
  ])('holds what its source has overwritten: %s by %s, %j', (config, column, files, action) => {
    expect(actionOf(config, column, files)).toBe(action);
  });

  it('is rebuilt from a parent that keeps the versions itself', () => {
    const kept = model(
      "materialized='incremental'",
      `select id, amount, updated_at from ${ORDERS} ${since('updated_at')}`,
    );
    const child = model(
      "materialized='incremental'",
      `select id, amount as net, updated_at from {{ ref('kept') }} ${since('updated_at')}`,
    );
    expect(negated({ ...SOURCES, 'models/kept.sql': kept, 'models/fct.sql': child }).actions).toEqual({
      fct: 'full-refresh',
    });
  });

  it('is not emptied in a script', () => {
    const load =
      'insert into t select id, amount as net, updated_at from src where updated_at > (select max(updated_at) from t)';
    expect(script(load).actions).toEqual({ t: 'migrate' });
  });
});
