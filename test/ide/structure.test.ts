import { describe, expect, it } from 'vitest';
import { lensesIn } from '../../server/src/ide/code-lenses';
import { foldsIn } from '../../server/src/ide/folding';
import { outlineOf } from '../../server/src/ide/outline';
import { statusOf } from '../../server/src/ide/status';
import { symbolsMatching } from '../../server/src/ide/workspace-symbols';
import { pathOf, workspaceOf } from '../support/workspace';

const about = (feature, name, text, files = {}, options?) =>
  feature(workspaceOf({ [name]: text, ...files }, options), pathOf(name));

const model = `with paid as (
    select id, amount * 2 as doubled
    from t
)
select
    {% for name in ['a', 'b'] %}
    1 as {{ name }},
    {% endfor %}
    id
from paid`;

describe('the outline', () => {
  const names = (symbols) =>
    symbols.map(({ name, children }) => (children.length > 0 ? { [name]: names(children) } : name));

  it.each([
    ['models/a.sql', model, [{ paid: ['id', 'doubled'] }, 'a', 'b', 'id']],
    ['macros/m.sql', '{% macro one() %}{% endmacro %}{% test two() %}{% endtest %}', ['one', 'test_two']],
    ['snapshots/s.sql', '{% snapshot prices %}select id from t{% endsnapshot %}', [{ prices: ['id'] }]],
    [
      'load.sql',
      'truncate table sales;\ninsert into sales (id)\nselect 1',
      ['truncate table sales', 'insert into sales'],
    ],
  ])('of %s', (name, text, expected) => {
    expect(names(about(outlineOf, name, text))).toEqual(expected);
  });
});

it('folds CTEs and Jinja blocks, and leaves their closing lines in sight', () => {
  expect(about(foldsIn, 'models/a.sql', model)).toEqual([
    { startLine: 0, endLine: 2 },
    { startLine: 5, endLine: 6 },
  ]);
});

it('finds models, sources and macros by some of their letters', () => {
  const workspace = workspaceOf({
    'models/stg_orders.sql': '',
    'models/books.sql': '',
    'models/s.yml': 'sources: [{name: web, tables: [{name: orders}]}]',
    'macros/m.sql': '{% macro order_total() %}{% endmacro %}',
  });
  expect(symbolsMatching(workspace, 'Order').map(({ name }) => name)).toEqual([
    'order_total',
    'stg_orders',
    'web.orders',
  ]);
  expect(symbolsMatching(workspace, 'sord').map(({ name }) => name)).toEqual(['stg_orders']);
});

it('names the refresh in a code lens', () => {
  expect(about(lensesIn, 'models/a.sql', 'select 1')).toMatchObject([
    { title: 'view', views: ['preview', 'plan', 'lineage'] },
  ]);
});

describe('the status', () => {
  const values = ({ facts }) => facts.map(({ value, missing }) => (missing ? `(${value})` : value));

  it('gives project, target, dialect and baseline', () => {
    expect(values(about(statusOf, 'models/a.sql', '', {}, { edit: {} }))).toEqual(['shop', 'dev', 'Postgres', 'HEAD']);
  });

  it('says what is missing', () => {
    const files = { 'profiles.yml': null, 'packages.yml': 'packages: [{package: dbt-labs/dbt_utils}]' };
    expect(values(about(statusOf, 'models/a.sql', '', files))).toEqual([
      'shop',
      '(no target)',
      '(no dialect)',
      '(no baseline)',
      '(dbt_utils not installed)',
    ]);
  });

  it('says why a script has its dialect', () => {
    const { facts } = about(statusOf, 'load.sql', 'create table t (a Int8) engine = MergeTree order by a');
    expect(facts[1]).toMatchObject({ value: 'ClickHouse', explanation: expect.stringContaining('table engine') });
  });
});
