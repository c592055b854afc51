import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { renameTargetAt } from '../../server/src/ide/rename/target';
import { renameIn } from '../support/rename';
import { change, workspaceOf } from '../support/workspace';
import { ask } from './cursor';

const PROJECT = 'name: shop\nprofile: shop\n';
const WEB = 'select 1 as id';
const MOVED = { 'models/web.sql': null, 'models/online.sql': WEB };

const shopWith = (files, options?) => workspaceOf({ 'models/web.sql': WEB, 'models/shop.sql': WEB, ...files }, options);
const renamed = (files, options?, newName = 'online') => renameIn(shopWith(files, options), 'web', newName);

/** `WEB` marks each name that must change. A `web` must stay. */
const spelled = (files, name) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('WEB', name)]));

function expectFollowed(files) {
  const marked = Object.fromEntries(Object.entries(files).filter(([, text]) => text.includes('WEB')));
  expect(renamed(spelled(files, 'web'))).toEqual({ files: { ...spelled(marked, 'online'), ...MOVED }, warnings: [] });
}

const inProd = (text) => `{% if target.name == 'prod' %}${text}{% endif %} select 1`;

describe('changes, with no question,', () => {
  const FLOWS = [
    "{{ ref('WEB') }} as web, 'web'",
    `{{ ref('shop', "WEB") }}`,
    "{% for m in ['WEB', 'shop'] %}{{ ref(m) }} {% endfor %}",
    "{% for m in ['WEB'] %}{{ ref(m) }}{% endfor %}{% for m in ['web'] %}'{{ m }}'{% endfor %}",
    "{% set all = ['shop'] + ['WEB'] %}{% for m in all %}{{ ref(m) }}{% endfor %}{{ all | length }}",
    "{% for m, label in [('WEB', 'web')] %}'{{ label }}' {{ ref(m) }}{% endfor %}",
    "{% for m, label in {'WEB': 'web'}.items() %}'{{ label }}' {{ ref(m) }}{% endfor %}",
    "{% for c in [{'model': 'WEB', 'label': 'web'}] %}'{{ c.label }}' {{ ref(c['model']) }}{% endfor %}",
    "{{ ref('WEB' if target.name == 'prod' else 'shop') }}",
    "{{ ref({'prod': 'WEB', 'dev': 'shop'}[target.name]) }}",
    "{{ ref(var('channel', 'WEB')) }}",
    "{% set all = [] %}{% do all.append('WEB') %}{{ ref(all[0]) }}",
    "{% set ns = namespace(m='shop') %}{% set ns.m = 'WEB' %}{{ ref(ns.m) }}",
    "{% with m = 'WEB' %}{{ ref(m) }}{% endwith %}",
    "{{ read('WEB', label='web') }}",
    `{{ config(post_hook="delete from {{ ref('WEB') }}") }}`,
    '{{ config(post_hook="delete from {{ ref(\\"WEB\\") }}") }}',
  ];
  const macros = { 'macros/read.sql': "{% macro read(m, label) %}'{{ label }}' from {{ ref(m) }}{% endmacro %}" };

  it.each(FLOWS)('%s', (text) => expectFollowed({ ...macros, 'models/all.sql': text }));

  it.each(FLOWS)('in a branch for another target, %s', (text) =>
    expectFollowed({ ...macros, 'models/all.sql': inProd(text) }),
  );

  it.each([
    ['the key in dbt_project.yml', { 'dbt_project.yml': `${PROJECT}models:\n  shop:\n    WEB:\n      +tags: [web]\n` }],
    [
      'a var that only a ref reads',
      {
        'dbt_project.yml': `${PROJECT}vars: {channels: [WEB], label: web}`,
        'models/all.sql': inProd("{% for m in var('channels') %}{{ ref(m) }}{% endfor %} '{{ var('label') }}'"),
      },
    ],
    [
      'what a macro returns',
      {
        'macros/m.sql': "{% macro channel() %}{{ return('WEB') }}{% endmacro %}",
        'models/all.sql': inProd('{{ ref(channel()) }}'),
      },
    ],
    ['a disabled model', { 'models/off.sql': "{{ config(enabled=false) }}{% set m = 'WEB' %}{{ ref(m) }}" }],
    ['a Python model', { 'models/p.py': 'def model(dbt, session):\n    return dbt.ref("WEB")  # ref("web")' }],
    ['a hook in YAML', { 'dbt_project.yml': `${PROJECT}on-run-end: 'analyze {{ ref(''WEB'') }}'` }],
    [
      'the source model of a vault package',
      {
        'packages.yml': 'packages: [{package: Datavault-UK/automate_dv}]',
        'models/hub.sql': "{% set source_model = 'WEB' %}{{ automate_dv.hub(source_model=source_model, src_pk='id') }}",
      },
    ],
    [
      'a key of the YAML in a set block',
      {
        'models/hub.sql': `{% set metadata %}
sources:
  WEB: {label: web}
{% endset %}{% for m, about in fromyaml(metadata).sources.items() %}'{{ about.label }}' from {{ ref(m) }}{% endfor %}`,
      },
    ],
    [
      'a model with data tests, and all else in YAML',
      {
        'macros/t.sql': '{% test positive(model, column_name) %}select * from {{ model }}{% endtest %}',
        'models/shop.yml': `
sources: [{name: app, schema: raw, tables: [{name: web}]}]
models:
- name: WEB
  data_tests: [{unique: {column_name: id}}]
  columns:
  - name: id
    data_tests: [not_null, positive, {accepted_values: {values: [web]}}, {relationships: {to: "ref('WEB')", field: id}}]
snapshots:
- {name: history, relation: "ref('WEB')", config: {strategy: check, check_cols: all, unique_key: id}}
exposures: [{name: board, type: dashboard, depends_on: ["ref('WEB')"]}]
unit_tests:
- name: u
  model: WEB
  given:
  - input:
      ref('WEB')
`,
      },
    ],
    [
      'selectors.yml',
      {
        'selectors.yml': `selectors:
- {name: web, definition: "2+WEB+ tag:web,@shop.WEB"}
- name: b
  definition:
    union:
    - {method: fqn, value: WEB, children: true}
    - {method: tag, value: web}
    - {method: state, value: modified, exclude: [WEB]}
    - path: models/WEB.sql
    - intersection: ['file:WEB.sql', 'source:web', 'fqn:*', models]
`,
      },
    ],
    [
      'a ref in another project of the workspace',
      {
        'finance/dbt_project.yml': 'name: finance',
        'finance/models/web.sql': WEB,
        'finance/models/a.sql': "{{ ref('shop', 'WEB') }} {{ ref('web') }}",
      },
    ],
  ])('%s', (_, files) => expectFollowed(files));

  it('and renaming back restores each file, however it is saved', () => {
    const text = fc.array(fc.constantFrom(...FLOWS, '-- 😀', '\r\n'), { maxLength: 4 });
    fc.assert(
      fc.property(text, (parts) => {
        const files = Object.fromEntries(parts.map((part, n) => [`models/m${n}.sql`, `-- é😀\r\n${part}\r\n`]));
        const workspace = shopWith({ ...macros, ...spelled(files, 'web') });
        const texts = () => workspace.files.paths().map((path) => workspace.files.get(path));
        const before = texts();
        change(workspace, renameIn(workspace, 'web', 'online').files);
        change(workspace, renameIn(workspace, 'online', 'web').files);
        expect(texts()).toEqual(before);
      }),
      { numRuns: 15 },
    );
  });
});

describe('asks first, and leaves the name as it is,', () => {
  const expectLeft = (files, warning) =>
    expect(renamed(files)).toEqual({ files: MOVED, warnings: [expect.stringContaining(warning)] });

  it.each([
    "{% for m in ['web', 'shop'] %}select '{{ m }}' from {{ ref(m) }}{% endfor %}",
    "{% set m = 'web' %}select id as {{ m | upper }}_id from {{ ref(m) }}",
    "{% for m in ['web'] %}select {{ 1 if m == 'web' else 2 }} from {{ ref(m) }}{% endfor %}",
    "{% set m = 'web' %}select {{ {'web': 1}[m] }} from {{ ref(m) }}",
    `{% set m = 'web' %}select * from {{ ref(m) }} ${inProd("where channel = '{{ m }}'")}`,
    inProd("{{ labelled('web') }}"),
    "{{ tools.labelled('web') }}",
    "{% set all %}{web: 1}{% endset %}{% for m in fromyaml(all) %}select '{{ m }}' from {{ ref(m) }}{% endfor %}",
  ])('where it is a value too: %s', (text) => {
    const macro = "{% macro labelled(m) %}select '{{ m }}' from {{ ref(m) }}{% endmacro %}";
    const tools = {
      'packages.yml': 'packages: [{package: acme/tools}]',
      'dbt_packages/tools/dbt_project.yml': 'name: tools',
      'dbt_packages/tools/macros/m.sql': macro,
    };
    expectLeft(
      { ...tools, 'macros/m.sql': macro, 'models/all.sql': text },
      'In models/all.sql, web is used as a value',
    );
  });

  it('where another model prints the var that holds it', () => {
    const files = { 'models/a.sql': "{{ ref(var('channel')) }}", 'models/b.sql': "select '{{ var('channel') }}'" };
    expectLeft({ ...files, 'dbt_project.yml': `${PROJECT}vars: {channel: web}` }, 'In dbt_project.yml, web is used as');
  });

  it.each(["{{ ref('w' ~ 'eb') }}", "{{ ref('Web' | lower) }}", inProd("{% set m = 'eb' %}{{ ref('w' + m) }}")])(
    'where it is computed: %s',
    (text) => expectLeft({ 'models/all.sql': text }, 'cannot safely be changed in models/all.sql'),
  );

  it.each(["select '{{ ref('web') }}' as origin", "select '{{ ref('web').name }}' as origin"])(
    'where the name of its table becomes data: %s',
    (text) => {
      expect(renamed({ 'models/all.sql': text }).warnings).toEqual([
        'The SQL of models/all.sql is made from the name web, so its rows or columns may change.',
      ]);
    },
  );

  it.each(['we*', 'on*'])('where the selector %s would select it differently', (criterion) =>
    expectLeft({ 'selectors.yml': `selectors: [{name: a, definition: '${criterion}'}]` }, 'in selectors.yml'),
  );

  it('where a key or a selector is that of a folder too', () => {
    const files = {
      'models/web/visits.sql': WEB,
      'dbt_project.yml': `${PROJECT}models: {shop: {web: {}}}`,
      'selectors.yml': 'selectors: [{name: a, definition: web}]',
    };
    expectLeft(files, 'in dbt_project.yml, selectors.yml');
  });

  it('where it would take the config of a folder', () => {
    const project = `${PROJECT}models: {shop: {online: {+materialized: table}}}`;
    expectLeft({ 'dbt_project.yml': project }, 'another value for materialized');
  });

  it('but not about a computed name that cannot be this one', () => {
    expectFollowed({
      'models/we_eu.sql': WEB,
      'models/a.sql': "{% for n in ['_eu'] %}{{ ref('we' ~ n) }}{% endfor %}",
    });
  });
});

describe('a loaded table', () => {
  const incremental = (config = '') => `{{ config(materialized='incremental'${config}) }}`;
  const snapshot = (name) => ({ 'snapshots/s.sql': `{% snapshot ${name} %}select 1{% endsnapshot %}` });
  const LEFT_BEHIND = [expect.stringMatching(/leave "dw"."main"."web" behind.* set alias: web in/)];

  it('would be left behind', () => {
    expect(renamed({ 'models/web.sql': incremental() }).warnings).toEqual(LEFT_BEHIND);
    expect(renameIn(workspaceOf(snapshot('web')), 'web', 'online').warnings).toEqual(LEFT_BEHIND);
  });

  it('is kept by an alias, and a new model has none', () => {
    expect(renamed({ 'models/web.sql': incremental(", alias='web'") }).warnings).toEqual([]);
    expect(renamed({ 'models/web.sql': null }, { edit: { 'models/web.sql': incremental() } }).warnings).toEqual([]);
  });

  it.each([
    [
      'model',
      { 'models/web.sql': incremental() },
      {
        edit: { 'models/web.sql': null, 'models/online.sql': incremental() },
        renames: { 'models/online.sql': 'models/web.sql' },
      },
    ],
    ['snapshot', snapshot('web'), { edit: snapshot('online') }],
  ])('has the name that its %s had in the baseline', (_, files, options) => {
    expect(renameIn(workspaceOf(files, options), 'online', 'web').warnings).toEqual([]);
    expect(renameIn(workspaceOf(files, options), 'online', 'digital').warnings).toEqual(LEFT_BEHIND);
  });

  it('is told by its alias where no profile and no package says more', () => {
    const unknown = {
      'profiles.yml': null,
      'packages.yml': 'packages: [{package: acme/naming}]',
      'macros/m.sql': '{% macro generate_alias_name(alias, node) %}{{ naming.of(alias, node) }}{% endmacro %}',
      'models/all.sql': "select * from {{ ref('web') }}",
    };
    const warningsFor = (text) => renamed({ ...unknown, 'models/web.sql': text }).warnings;
    expect(warningsFor(incremental())).toEqual([expect.stringMatching(/leave web behind.* set alias: web in/)]);
    expect(warningsFor(incremental(", alias='web'"))).toEqual([]);
    expect(warningsFor("{{ config(materialized='ephemeral') }}")).toEqual([]);
  });

  it('stands in the way of the same name in other letters', () => {
    expect(renamed({}, {}, 'Web').warnings).toEqual([expect.stringContaining('refuse to run')]);
  });
});

describe('refuses', () => {
  it.each([
    ['shop', {}, 'already has a shop.'],
    ['Shop', {}, 'already has a shop, and'],
    ['../x', {}, 'only letters'],
    ['2024_01', {}, 'YAML'],
    ['null', {}, 'YAML'],
    ['online', { 'models/a.sql': "{{ config(alias='Online') }}" }, 'is the table of the model a'],
    ['online', { 'models/s.yml': 'sources: [{name: main, tables: [{name: online}]}]' }, 'of the source main.online'],
    ['online', { 'models/prod/web.sql': "{{ config(enabled=target.name == 'prod') }}" }, 'Both models/prod/web.sql'],
    ['online', { '.dbtignore': 'on*' }, 'would not read'],
  ])('%s beside %j', (name, files, reason) => {
    expect(renamed(files, {}, name).refusal).toContain(reason);
  });

  it.each([
    ["{% for n in ['web', 'shop'] %}{{ ref('‸' ~ n) }}{% endfor %}", 'computed'],
    ["{{ source('app', '‸web') }}", 'A source'],
  ])('%s', (text, reason) => {
    const sources = { 'models/s.yml': 'sources: [{name: app, tables: [{name: web}]}]' };
    const files = { ...sources, 'models/web.sql': WEB, 'models/shop.sql': WEB, 'models/a.sql': text };
    expect(ask(renameTargetAt, files).refusal).toContain(reason);
  });
});

describe("a column that is qualified by the table's own name", () => {
  it.each(['web.id', 'WEB.*', '"web" . id'])('is asked about, as in %s', (column) => {
    const { warnings } = renamed({ 'models/all.sql': `select ${column} from {{ ref('web') }}` });
    expect(warnings).toEqual([expect.stringContaining('cannot safely be changed in models/all.sql')]);
  });

  it.each([
    { 'models/all.sql': "select web.id from {{ ref('web') }} as web" },
    { 'models/all.sql': "with web as (select * from {{ ref('web') }}) select web.id from web" },
    { 'models/all.sql': "select web.id from {{ ref('web') }}", 'models/web.sql': `{{ config(alias='web') }}${WEB}` },
  ])('is not, where the name still stands for it: %j', (files) => {
    expect(renamed(files).warnings).toEqual([]);
  });
});
