import { describe, expect, it } from 'vitest';
import { definitionsAt, referencesAt } from '../../server/src/ide/navigation';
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
