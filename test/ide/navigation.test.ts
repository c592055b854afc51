import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../server/src/base/edit';
import { definitionsAt, referencesAt } from '../../server/src/ide/navigation';
import { rename, renameTargetAt } from '../../server/src/ide/rename';
import { ROOT } from '../support/workspace';
import { ask, placeOf } from './cursor';

const shop = {
  'dbt_project.yml':
    'name: shop\nprofile: shop\nvars:\n  days: 3\nmodels:\n  shop:\n    orders:\n      +tags: [orders]\n',
  'models/orders.sql': "select id from {{ source('web', 'orders') }}",
  'models/looped.sql': "{% for name in ['orders'] %}select * from {{ ref(name) }}{% endfor %}",
  'models/through_macro.sql': 'select * from {{ latest() }} as orders',
  'macros/latest.sql': '{% macro latest() %}\n{{ ref("orders") }}{% endmacro %}',
  'snapshots/s.sql': "\n{% snapshot prices %}select * from {{ ref('looped') }}{% endsnapshot %}",
  'models/shop.yml': `sources:
- name: web
  tables:
  - name: orders
models:
- name: orders
- name: looped
  columns:
  - name: id
    tests:
    - relationships: {to: ref('orders'), field: id}
`,
};

describe('definition', () => {
  it.each([
    ["{{ ref('‸orders') }}", 'models/orders.sql:1'],
    ["{{ ref('shop', 'orders‸') }}", 'models/orders.sql:1'],
    ["{{ source('‸web', 'orders') }}", 'models/shop.yml:4 orders'],
    ["{{ ref('‸prices') }}", 'snapshots/s.sql:2 prices'],
    ['{{ lat‸est() }}', 'macros/latest.sql:1 latest'],
    ["{{ var('‸days') }}", 'dbt_project.yml:4 days'],
  ])('of %s', (text, expected) => {
    expect(ask(definitionsAt, { ...shop, 'models/a.sql': text }).map(placeOf)).toEqual([expected]);
  });

  it('of a name that a loop computes is each of its models', () => {
    const files = {
      'models/s_us.sql': '',
      'models/s_eu.sql': '',
      'models/a.sql': "{% for n in ['us', 'eu'] %}{{ ref('‸s_' ~ n) }}{% endfor %}",
    };
    expect(ask(definitionsAt, files).map(placeOf)).toEqual(['models/s_us.sql:1', 'models/s_eu.sql:1']);
  });

  it('leads from an entry in YAML to the model', () => {
    const files = { ...shop, 'models/shop.yml': 'models: [{name: ‸looped}]' };
    expect(ask(definitionsAt, files).map(placeOf)).toEqual(['models/looped.sql:1']);
  });
});

describe('references', () => {
  const references = (text, withDeclarations) =>
    ask((...cursor) => referencesAt(...cursor, withDeclarations), { ...shop, 'models/a.sql': text })
      .map(placeOf)
      .sort();

  it('to a model are found in SQL, macros, loops and YAML, and not where a source or an alias has its name', () => {
    expect(references("{{ ref('‸orders') }}", false)).toEqual([
      'dbt_project.yml:7 orders',
      'macros/latest.sql:2 orders',
      'models/a.sql:1 orders',
      'models/looped.sql:1 orders',
      'models/shop.yml:11 orders',
    ]);
  });

  it('to a macro take in its definition when asked', () => {
    expect(references('{{ ‸latest() }}', true)).toEqual([
      'macros/latest.sql:1 latest',
      'models/a.sql:1 latest',
      'models/through_macro.sql:1 latest',
    ]);
  });
});

describe('rename', () => {
  /** With the text of each file that changes, and where the model's own file goes. */
  const renamed = (newName, files, options?) =>
    ask(
      (workspace, path, offset) => {
        const target = renameTargetAt(workspace, path, offset);
        const result = target.node ? rename(workspace, target.node, newName) : target;
        const changes = result.changes?.map(({ path, edits, to }) => [
          path.slice(ROOT.length + 1) + (to ? ' moves to' : ''),
          to ?? applyEdits(workspace.files.get(path).text, edits),
        ]);
        return { ...result, files: Object.fromEntries(changes ?? []) };
      },
      { ...shop, 'models/a.sql': "{{ ref('‸orders') }}", ...files },
      options,
    );
  const incremental = (config = '') => ({ 'models/orders.sql': `{{ config(materialized='incremental'${config}) }}` });

  it('changes the file, every ref, the properties and the config key', () => {
    const { files, warnings } = renamed('sales', {});
    expect(files).toEqual({
      'dbt_project.yml': shop['dbt_project.yml'].replace('orders:', 'sales:'),
      'macros/latest.sql': '{% macro latest() %}\n{{ ref("sales") }}{% endmacro %}',
      'models/a.sql': "{{ ref('sales') }}",
      'models/looped.sql': "{% for name in ['sales'] %}select * from {{ ref(name) }}{% endfor %}",
      'models/shop.yml': shop['models/shop.yml']
        .replace('\n- name: orders', '\n- name: sales')
        .replace("'orders'", "'sales'"),
      'models/orders.sql moves to': '/shop/models/sales.sql',
    });
    expect(warnings).toEqual([]);
  });

  it('warns that a loaded table would be left behind', () => {
    expect(renamed('sales', incremental()).warnings).toEqual([
      expect.stringContaining('leave "dw"."main"."orders" behind'),
    ]);
    expect(renamed('costs', { 'models/a.sql': "{{ ref('‸prices') }}" }).warnings).toHaveLength(1);
  });

  it('does not warn where an alias keeps the table, or the model is new', () => {
    expect(renamed('sales', incremental(", alias='orders'")).warnings).toEqual([]);
    expect(renamed('sales', { 'models/orders.sql': null }, { edit: incremental() }).warnings).toEqual([]);
  });

  it('names the files where it cannot change a computed name', () => {
    const { files, warnings } = renamed('sales', { 'models/b.sql': "{{ ref('ord' ~ 'ers') }}" });
    expect(files['models/b.sql']).toBeUndefined();
    expect(warnings).toEqual([expect.stringContaining('models/b.sql')]);
  });

  it('leaves alone the config of a folder that has the name of the model', () => {
    const inFolder = renamed('sales', { 'models/orders.sql': null, 'models/orders/orders.sql': '' });
    expect([inFolder.files['dbt_project.yml'], inFolder.warnings]).toEqual([undefined, []]);
    const besideFolder = renamed('sales', { 'models/orders/lines.sql': '' });
    expect(besideFolder.files['dbt_project.yml']).toBeUndefined();
    expect(besideFolder.warnings).toEqual([expect.stringContaining('dbt_project.yml')]);
  });

  it.each([
    ['looped', {}, 'already has'],
    ['../x', {}, 'only letters'],
    [
      'one of several',
      { 'models/a.sql': "{% for n in ['orders', 'looped'] %}{{ ref('‸' ~ n) }}{% endfor %}" },
      'computed',
    ],
    ['x', { 'models/a.sql': "{{ source('web', '‸orders') }}" }, 'A source'],
  ])('refuses %s', (name, files, reason) => {
    expect(renamed(name, files).refusal).toContain(reason);
  });
});
