import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../server/src/base/edit';
import { completionsAt } from '../../server/src/ide/completion/completion';
import { signatureHelpAt } from '../../server/src/ide/signature-help';
import { CURSOR } from '../support/workspace';
import { ask } from './cursor';

const shop = {
  'dbt_project.yml': 'name: shop\nprofile: shop\nvars: {days: 3}\n',
  'models/orders.sql': 'select 1 as id',
  'seeds/genres.csv': 'code\n',
  'models/sources.yml':
    'sources: [{name: web, tables: [{name: carts}, {name: visits}]}, {name: erp, tables: [{name: stock}]}]',
  'macros/m.sql': '{% macro euros(column, scale=2) %}{% endmacro %}{% macro default__euros() %}{% endmacro %}',
  'dbt_packages/tools/dbt_project.yml': 'name: tools',
  'dbt_packages/tools/macros/t.sql': '{% macro pad(text) %}{% endmacro %}',
};

const offered = (text, path = 'models/a.sql') => ask(completionsAt, { ...shop, [path]: text }).items;
const labels = (text, path?) =>
  offered(text, path)
    .map(({ label }) => label)
    .sort();

function accept(label, text) {
  const { span, insert = label } = offered(text).find((item) => item.label === label);
  return applyEdits(text.replace(CURSOR, ''), [{ ...span, text: insert }]);
}

describe('completion', () => {
  it.each([
    ["select * from {{ ref('‸", ['a', 'genres', 'orders']],
    ["select * from {{ ref(\"or‸\nwhere x = 'y' and {{ var('days') }}", ['a', 'genres', 'orders']],
    ["{% if true %}\r\n{% set m = ref('‸') %}", ['a', 'genres', 'orders']],
    ["{{ source('‸", ['erp', 'web']],
    ["{{ source('web', '‸') }}", ['carts', 'visits']],
    ["{{ var('‸", ['days']],
    ["{{ config(incremental_strategy='‸", ['append', 'delete+insert', 'merge', 'microbatch']],
    ["{{ config(unique_key=['id', '‸']) }} select 1 as id, 2 as day", ['day', 'id']],
    ['{{ tools.‸', ['pad']],
    ["{{ euros('‸", []],
    ['{%- e‸', []],
    ["{# {{ ref('‸ #}", []],
  ])('in %j', (text, expected) => {
    expect(labels(text).filter((label) => !label.startsWith('refresh-'))).toEqual(expected);
  });

  it.each([
    ["{{ ref('‸", 3],
    ["{{ ref('orders'‸", 0],
    ["select 1 from {{ ref('orders') }} where id = '‸", 0],
  ])('opens by itself only at a quote that starts a name: %s', (text, count) => {
    const { items } = ask((...cursor) => completionsAt(...cursor, "'"), { ...shop, 'models/a.sql': text });
    expect(items).toHaveLength(count);
  });

  const openedBy = (text) =>
    ask((...cursor) => completionsAt(...cursor, text.split('‸')[0].at(-1)), { ...shop, 'models/a.sql': text }).items;

  it.each([
    ['{{ ref(‸) }}', "'orders'"],
    ['{{ config(‸) }}', 'materialized='],
    ['{{ config(materialized=‸) }}', "'incremental'"],
    ['{{ config(on_schema_change =‸', "'fail'"],
  ])('opens by itself at %s', (text, expected) => {
    expect(openedBy(text).map(({ insert }) => insert)).toContain(expected);
  });

  it.each(['select count(‸', 'select 1 where a =‸', '{% set a =‸', '{{ log(‸', "{{ ref('a(‸", '{{ config(alias=‸'])(
    'stays shut at %s',
    (text) => expect(openedBy(text)).toEqual([]),
  );

  it('completes the config of the snapshot that the cursor is in', () => {
    const first = '{% snapshot a %}select 1 as one{% endsnapshot %}';
    const second = "{% snapshot b %}{{ config(unique_key='‸') }}select 2 as two{% endsnapshot %}";
    expect(labels(first + second, 'snapshots/s.sql').filter((label) => !label.startsWith('dbt_'))).toEqual(['two']);
  });

  it('completes a bare call in YAML', () => {
    expect(labels("exposures:\n- name: e\n  depends_on:\n  - ref('‸", 'models/e.yml')).toEqual(['genres', 'orders']);
  });

  it('offers the config keys of this kind of node that are not set yet', () => {
    const keys = labels("{{ config(materialized='table', ‸");
    expect(keys).toContain('unique_key');
    expect(keys).not.toContain('materialized');
    expect(keys).not.toContain('check_cols');
  });

  it('offers the macros that can be called by name, and packages', () => {
    const names = labels('select {{ eu‸');
    expect(names).toEqual(expect.arrayContaining(['euros', 'ref', 'tools']));
    expect(names).not.toContain('default__euros');
    expect(names).not.toContain('pad');
    expect(labels('select {{ dbt.‸')).toContain('date_trunc');
  });

  it.each([
    ['orders', "{{ ref('or‸xx') }}", "{{ ref('orders') }}"],
    ['orders', '{{ ref(‸) }}', "{{ ref('orders') }}"],
    ['alias', '{{ config(al‸) }}', '{{ config(alias=) }}'],
    ['false', '{{ config(enabled=‸) }}', '{{ config(enabled=false) }}'],
  ])('writes %s into %s', (label, text, expected) => {
    expect(accept(label, text)).toBe(expected);
  });

  it('sends a short list from a large project, with the best match in it', () => {
    const models = Array.from({ length: 600 }, (_, index) => [`models/a_z_e_b_${index}.sql`, '']);
    const files = { ...Object.fromEntries(models), 'models/zebra.sql': '', 'models/q.sql': "{{ ref('zeb‸" };
    const { items, complete } = ask(completionsAt, files);
    expect([items.length, items[0].label, complete]).toEqual([200, 'zebra', false]);
  });
});

describe('signature help', () => {
  it.each([
    ['{{ euros(‸', 'column'],
    ["{{ euros('a, b', ‸) }}", 'scale=2'],
    ['{{ euros(scale=‸', 'scale=2'],
    ["{{ euros(var('‸", 'column'],
    ['{{ euros(tools.pad(‸', 'text'],
  ])('in %s is on %s', (text, expected) => {
    const { label, parameters, active } = ask(signatureHelpAt, { ...shop, 'models/a.sql': text });
    expect(label.slice(parameters[active].start, parameters[active].end)).toBe(expected);
  });

  it('ends with the call', () => {
    expect(ask(signatureHelpAt, { ...shop, 'models/a.sql': "{{ euros('a') ‸}}" })).toBeUndefined();
  });
});
