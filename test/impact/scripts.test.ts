import { describe, expect, it } from 'vitest';
import { stepsOfImpact } from '../../server/src/analysis/changes/impact/steps';
import { onEngine } from '../support/workspace';
import { impact, loaded } from './impacts';

const after = (files, edit, engine = 'postgres') => impact(files, edit, onEngine(engine));

const load = ({ net = 'amount * 2', note = 'note', days = 3, filter = 'true' } = {}) => `create temp table batch as
select id, at, ${net} as net, ${note} as note from raw.orders
where ${filter} and at > (select max(at) - interval '${days} days' from mart.orders);
delete from mart.orders where id in (select id from batch);
insert into mart.orders (id, at, net, note) select id, at, net, note from batch;`;

const files = {
  'orders.sql': load(),
  'totals.sql': 'truncate mart.totals;\ninsert into mart.totals (total) select sum(net) from mart.orders;',
  'ledger.sql':
    'insert into mart.ledger (id, at, net) select id, at, net from mart.orders where at > (select max(at) from mart.ledger);',
};

const copy = (table) => `CREATE TABLE ${table}__before AS\nSELECT * FROM ${table};`;
const emptying = (table) => `BEGIN;\n${copy(table)}\nTRUNCATE TABLE ${table};\nCOMMIT;`;

describe('load scripts', () => {
  it.each([
    ['layout', `-- Orders.\r\n${load().toUpperCase().replace('DAYS', 'days').replaceAll('\n', '\r\n')}`, {}],
    ['a look-back', load({ days: 7 }), { 'mart.orders': 'run' }],
    ['a formula that nothing else reads', load({ note: 'upper(note)' }), { 'mart.orders': 'full-refresh' }],
    [
      'a formula',
      load({ net: 'amount * 3' }),
      { 'mart.orders': 'full-refresh', 'mart.totals': 'run', 'mart.ledger': 'full-refresh' },
    ],
    [
      'a filter',
      load({ filter: 'amount > 0' }),
      { 'mart.orders': 'full-refresh', 'mart.totals': 'run', 'mart.ledger': 'full-refresh' },
    ],
  ])('with an edit of %s', (_, text, actions) => expect(after(files, { 'orders.sql': text }).actions).toEqual(actions));

  it('are emptied and run in order', () => {
    const result = after(files, { 'orders.sql': load({ net: 'amount * 3' }) });
    expect(result.causes('mart.ledger')).toEqual(['orders.sql 3']);
    expect(result.steps().slice(0, 2)).toEqual([emptying('mart.orders'), 'run orders.sql']);
    expect(result.steps().slice(2).sort()).toEqual([emptying('mart.ledger'), 'run ledger.sql', 'run totals.sql']);
  });

  it('may join the inserts of listed rows, but not change a row', () => {
    const single = { 'codes.sql': "insert into mart.codes values (1, 'a');\ninsert into mart.codes values (2, 'b');" };
    const joined = (last) => ({ 'codes.sql': `insert into mart.codes values (1, 'a'), (2, '${last}');` });
    expect(after(single, joined('b')).actions).toEqual({});
    expect(after(single, joined('c')).actions).toEqual({ 'mart.codes': 'full-refresh' });
  });

  it('may move a statement to another script', () => {
    expect(
      after(files, { 'ledger.sql': null, 'totals.sql': `${files['totals.sql']}\n${files['ledger.sql']}` }).actions,
    ).toEqual({});
  });

  it('follow a variable into a formula and a filter', () => {
    const script = (rate, least) =>
      `declare @rate int = ${rate};\ndeclare @least int = ${least};\ninsert into mart.fees (id, fee) select id, amount * @rate from raw.orders where amount > @least;`;
    const result = (rate, least) =>
      after({ 'fees.sql': script(2, 0) }, { 'fees.sql': script(rate, least) }, 'sqlserver');
    expect(result(3, 0).columns('mart.fees')).toEqual(['changed fee']);
    expect(result(2, 5).actions).toEqual({ 'mart.fees': 'full-refresh' });
  });

  it('see the clauses of a merge, and the DDL of a table', () => {
    const merge = (on, value) =>
      `merge into mart.dim t using raw.dim s on ${on} when matched then update set name = ${value} when not matched then insert (id, name) values (s.id, s.name);`;
    const dim = {
      'dim.sql': merge('t.id = s.id', 's.name'),
      'ddl.sql': 'create table if not exists mart.dim (id int, name text);',
    };
    expect(after(dim, { 'dim.sql': merge('s.id = t.id', 's.name') }).actions).toEqual({});
    expect(after(dim, { 'dim.sql': merge('t.id = s.id', 'trim(s.name)') }).columns('mart.dim')).toEqual([
      'changed name',
    ]);
    expect(after(dim, { 'dim.sql': merge('t.name = s.name', 's.name') }).actions).toEqual({
      'mart.dim': 'full-refresh',
    });
    expect(after(dim, { 'ddl.sql': dim['ddl.sql'].replace('int', 'bigint') }).columns('mart.dim')).toEqual([
      'retyped id',
    ]);
  });

  it('doubt all their tables once a call is edited, and not when it is only respelt', () => {
    const script = (call) => ({ 'fees.sql': `${call};\ninsert into mart.fees (id) select id from raw.orders;` });
    expect(after(script("call tidy('a')"), script("CALL  TIDY( 'a' )")).actions).toEqual({});
    expect(after(script("call tidy('a')"), script("call tidy('A')")).actions).toEqual({ 'mart.fees': 'full-refresh?' });
  });

  it('migrate a table whose staging is drained', () => {
    const drain = (net) =>
      `insert into mart.sales (id, net) select id, ${net} from stage.sales;\ntruncate stage.sales;`;
    const result = after({ 'sales.sql': drain('amount') }, { 'sales.sql': drain('-amount') });
    expect(result.actions).toEqual({ 'mart.sales': 'migrate' });
    expect(result.steps()).toEqual([copy('mart.sales'), 'Fit mart.sales to its new logic', 'run sales.sql']);
  });

  it('keep a history that a script now empties, or whose date an edit takes away', () => {
    const daily = 'insert into mart.stock (day, id) select current_date, id from raw.stock;';
    const cleared = after({ 'stock.sql': daily }, { 'stock.sql': `truncate mart.stock;\n${daily}` });
    expect(cleared.of('mart.stock')).toMatchObject({ action: 'migrate', endangersHistory: 'replaced' });
    expect(cleared.steps()).toEqual([copy('mart.stock'), 'run stock.sql']);
    const undated = after({ 'stock.sql': daily }, { 'stock.sql': daily.replace('current_date', 'counted_on') });
    expect(undated.actions).toEqual({ 'mart.stock': 'migrate' });
  });

  it('only run a new correction of stored rows, and rebuild what has read them', () => {
    expect(after(files, { 'mend.sql': 'update mart.orders set net = 0 where net < 0;' }).actions).toEqual({
      'mart.orders': 'run',
      'mart.totals': 'run',
      'mart.ledger': 'full-refresh',
    });
  });

  it('say what a run would leave empty or double', () => {
    const notes = (before, edit) => stepsOfImpact(after(before, edit).workspace).flatMap((step) => step.notes);
    const edit = { 'orders.sql': load({ note: 'upper(note)' }) };
    expect(notes(files, edit)).toEqual([expect.stringContaining('NULL while mart.orders is empty')]);
    const withFallback = (text) => ({ 'orders.sql': text.replace('max(at)', "coalesce(max(at), '2000-01-01')") });
    expect(notes(withFallback(load()), withFallback(edit['orders.sql']))).toEqual([]);
    const logged = { 'totals.sql': `${files['totals.sql']}\ninsert into mart.log (day) values (current_date);` };
    expect(notes(logged, { 'totals.sql': logged['totals.sql'].replace('sum', 'max') })).toEqual([
      expect.stringContaining('double rows in mart.log'),
    ]);
  });

  it('leave a table behind, whose readers break', () => {
    const result = after(files, { 'orders.sql': load().replaceAll('mart.orders', 'mart.sales') });
    expect([result.actions, result.left()]).toEqual([{ 'mart.sales': 'run' }, ['mart.orders unloaded']]);
    expect(result.breaks().map((each) => each.split(':')[0])).toEqual(['script ledger.sql', 'script totals.sql']);
  });

  it('pass a change into a dbt project and out again', () => {
    const mixed = {
      'orders.sql': load(),
      'models/sources.yml': 'sources: [{name: mart, tables: [{name: orders}]}]',
      'models/fct.sql': loaded("select id, at, net from {{ source('mart', 'orders') }}"),
      'export.sql': 'insert into export.sales (id, net) select id, net from main.fct;',
    };
    const result = after(mixed, { 'orders.sql': load({ net: 'amount' }) });
    expect(Object.keys(result.actions)).toEqual(['mart.orders', 'fct', 'export.sales']);
    expect(result.steps().slice(1, 4)).toEqual([
      'run orders.sql',
      'build --full-refresh --select fct',
      emptying('export.sales'),
    ]);
    expect(after(mixed, { 'orders.sql': load({ note: 'null' }) }).actions).toEqual({ 'mart.orders': 'full-refresh' });
  });
});

describe('a template that branches on the date', () => {
  const script = ({ total = 'sum(net)', restart = '' } = {}) => `{% if logical_date.day == 1 %}${restart}
    insert into monthly (day, total) select day, ${total} as total from sales where day < '{{ ds }}' group by day;
    {% endif %}
    insert into sales (day, net) select day, amount as net from feed where day = '{{ ds }}';`;
  const actionsOf = (before: string, now: string) => after({ 'a.sql': before }, { 'a.sql': now }).actions;

  it('is compared in the branch that an ordinary day does not take', () => {
    expect(actionsOf(script(), script({ total: 'max(net)' }))).toEqual({ monthly: 'full-refresh' });
    expect(actionsOf(script(), script({ total: 'SUM( net )' }))).toEqual({});
  });

  it('may change its tables where only the dates of a branch are edited', () => {
    expect(actionsOf(script(), script().replace('day == 1', 'day in (1, 15)'))).toHaveProperty('monthly');
    expect(actionsOf(script(), script().replace('day == 1', 'day==1'))).toEqual({});
  });

  it('passes a change on to a table that only such a branch loads', () => {
    const edited = script().replace('amount as', '-amount as');
    expect(actionsOf(script(), edited)).toEqual({ sales: 'full-refresh', monthly: 'full-refresh' });
  });

  it('is not taken to rebuild a table in each run because it does so monthly', () => {
    const before = script({ restart: 'truncate sales;' });
    expect(actionsOf(before, before.replace('amount as', '-amount as')).sales).toBe('full-refresh');
  });
});
