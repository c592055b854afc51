import { describe, expect, test } from 'vitest';
import { textAt } from '../../server/src/base/source-file';
import { applyFix, findingsIn } from '../support/lint';
import { change, workspaceOf } from '../support/workspace';
import { afterEdit, automateDv, byHand, datavault4dbt, hashFindingsIn, SEED } from './vaults';

const SOURCES = { 'models/sources.yml': 'sources: [{name: crm, tables: [{name: people}, {name: shops}]}]' };
const INCREMENTAL = "{{ config(materialized='incremental', full_refresh=false) }}\n";
const STAGE = 'models/stg_customer.sql';

const stage = (hashed, from = "{{ source('crm', 'people') }}") =>
  `select md5(id::text) as k, id, name, now() as seen_at,\n${hashed} as h\nfrom ${from}`;
const guarded = (guard, config = INCREMENTAL) =>
  `${config}select s.k, s.h, s.name, s.seen_at from {{ ref('stg_customer') }} s\n{% if is_incremental() %}${guard}{% endif %}`;
const SATELLITE = guarded('where not exists (select 1 from {{ this }} t where t.k = s.k and t.h = s.h)');
const vault = (hashed, more = {}) => ({
  ...SOURCES,
  [STAGE]: stage(hashed),
  'models/versions.sql': SATELLITE,
  ...more,
});

describe('a satellite is known by its shape', () => {
  test.each([
    'left join {{ this }} t on t.k = s.k and t.h = s.h where t.k is null',
    "left join {{ this }} t on t.k = s.k where coalesce(t.h, '') != s.h",
    'left join {{ this }} t using (k, h) where t.k is null',
    'where (s.k, s.h) not in (select k, h from {{ this }})',
    'where s.k || s.h not in (select k || h from {{ this }})',
    'where s.h <> (select h from {{ this }} t where t.k = s.k order by seen_at desc limit 1)',
    'left join (select k, max_by(h, seen_at) as last from {{ this }} group by k) t on t.k = s.k where not t.last = s.h',
    `left join (select *, row_number() over (partition by k order by seen_at desc) as n from {{ this }}) t
       on t.k = s.k and t.n = 1 where t.h is null or t.h <> s.h`,
    'join (select k, h from {{ ref("stg_customer") }} except select k, h from {{ this }}) fresh on fresh.k = s.k',
  ])('%s', (guard) => {
    const files = vault('md5(name)', { 'models/versions.sql': guarded(guard) });
    expect(afterEdit(files, { [STAGE]: stage('md5(upper(name))') })).toEqual([`hashdiff-changed ${STAGE}:2`]);
  });

  test('each version is compared with the one before it', () => {
    const model = `${INCREMENTAL}with known as (select k, h, seen_at from {{ ref('stg_customer') }}
      {% if is_incremental() %}union all select k, h, seen_at from {{ this }}{% endif %})
      select k, h, seen_at from known qualify h is distinct from lag(h) over (partition by k order by seen_at)`;
    const files = vault('md5(name)', { 'models/versions.sql': model });
    expect(afterEdit(files, { [STAGE]: stage('md5(upper(name))') })).toEqual([`hashdiff-changed ${STAGE}:2`]);
  });

  test('a hash that is made anew on both sides is not stored', () => {
    const model = (
      hash,
    ) => `${INCREMENTAL}select id, name from {{ source('crm', 'people') }} s {% if is_incremental() %}
      where not exists (select 1 from {{ this }} t where t.id = s.id and ${hash}(t.name) = ${hash}(s.name)){% endif %}`;
    expect(afterEdit({ ...SOURCES, 'models/a.sql': model('md5') }, { 'models/a.sql': model('sha1') })).toEqual([]);
  });

  test('a surrogate key from a package that is not installed', () => {
    const model = (columns) => `{{ config(materialized='incremental', unique_key='sk') }}
      select {{ dbt_utils.generate_surrogate_key(${columns}) }} as sk, id, name from {{ source('crm', 'people') }}`;
    const files = {
      ...SOURCES,
      'packages.yml': 'packages: [{package: dbt-labs/dbt_utils}]',
      'models/a.sql': model("['id']"),
    };
    expect(afterEdit(files, { 'models/a.sql': model("['id', 'name']") })).toEqual([
      'unique-key-changed models/a.sql:2',
    ]);
  });
});

describe('the finding is on the edit', () => {
  const macro = (delimiter, value) => `{% macro hash(columns) %}
md5(concat_ws('${delimiter}'
{%- for column in columns %}, coalesce(${value}, '^^'){% endfor %}))
{% endmacro %}`;
  const project = (vars) => `name: shop\nprofile: shop\nversion: '1'\nvars:\n${vars}`;

  test('in a macro that makes one hash', () => {
    const files = vault("{{ hash(['name', 'city']) }}", { 'macros/hash.sql': macro('|', '{{ column }}') });
    expect(afterEdit(files, { 'macros/hash.sql': macro('|', 'upper({{ column }})') })).toEqual([
      'hashdiff-changed macros/hash.sql:3',
    ]);
  });

  test('in a macro that makes every hash, once', () => {
    const text = stage("{{ hash(['name', 'city']) }}").replace('md5(id::text)', "{{ hash(['id', 'shop']) }}");
    const files = vault('', { [STAGE]: text, 'macros/hash.sql': macro('|', '{{ column }}') });
    expect(afterEdit(files, { 'macros/hash.sql': macro(';', '{{ column }}') })).toEqual([
      'hash-settings-changed macros/hash.sql:2',
    ]);
  });

  test('in a var that lists the columns, past another edit', () => {
    const files = vault("md5(concat_ws('|', {{ var('tracked') | join(', ') }}))", {
      'dbt_project.yml': project('  other: 1\n  tracked:\n    - name\n'),
    });
    const edit = { 'dbt_project.yml': project('  other: 2\n  tracked:\n    - name\n    - city\n') };
    expect(afterEdit(files, edit)).toEqual(['hashdiff-changed dbt_project.yml:8']);
  });

  test("in a seed's header", () => {
    const files = automateDv({ columns: '*', options: 'exclude_columns: true', hashed: ['id'] });
    const edit = { 'seeds/extract.csv': SEED.replaceAll('\n', ',zip\n') };
    expect(afterEdit(files, edit)).toEqual(['hashdiff-changed seeds/extract.csv:1']);
  });

  test("in a seed's column types", () => {
    const types = (type) => ({
      'seeds/seeds.yml': `seeds:\n- name: extract\n  config:\n    column_types:\n      score: ${type}\n`,
    });
    expect(afterEdit(byHand(), types('bigint'))).toEqual([]);
    expect(afterEdit({ ...byHand(), ...types('int') }, types('numeric(9,2)'))).toEqual([
      'hashdiff-changed seeds/seeds.yml:5',
    ]);
  });

  test('in a snapshot that is written in YAML', () => {
    const snapshot = (checked) => ({
      'snapshots/history.yml': `snapshots:\n- name: history\n  relation: ref('customers')\n  config:\n    strategy: check\n    unique_key: id\n    check_cols: ${checked}\n`,
    });
    const files = {
      ...SOURCES,
      ...snapshot('[name]'),
      'models/customers.sql': "select id, name from {{ source('crm', 'people') }}",
    };
    const edit = {
      ...snapshot('[name, city]'),
      'models/customers.sql': "select id, name, city from {{ source('crm', 'people') }}",
    };
    expect(afterEdit(files, edit)).toEqual(['hashdiff-changed snapshots/history.yml:7']);
  });

  test('upstream, when the stage is only tidied', () => {
    const edit = byHand({ columns: 'id, city, score, born, shop,\nupper(name) as name' });
    edit[STAGE] = edit[STAGE].replace('name, city', 'cast(name as text), city');
    expect(afterEdit(byHand(), edit)).toEqual(['hashdiff-changed models/customers.sql:2']);
  });

  test('where an input was removed, in a file that is now saved with CRLF', () => {
    const edit = { [STAGE]: automateDv({ hashed: ['name', 'city', 'born'] })[STAGE].replaceAll('\n', '\r\n') };
    expect(afterEdit(automateDv(), edit)).toEqual([expect.stringMatching(/stg_customer.sql:1[12]$/)]);
  });

  test('in a file that has moved', () => {
    const edit = { [STAGE]: null, 'models/staging/stg_customer.sql': stage('md5(lower(name))') };
    const renames = { 'models/staging/stg_customer.sql': STAGE };
    expect(afterEdit(vault('md5(name)'), edit, { renames })).toEqual([
      'hashdiff-changed models/staging/stg_customer.sql:2',
    ]);
  });

  test('with a link to each table, and the names in the message', () => {
    const [finding, ...others] = hashFindingsIn(workspaceOf(byHand(), { edit: byHand({ key: ['id', 'shop'] }) }));
    expect(others).toEqual([]);
    expect(finding!.message).toMatch(/^Adding shop changes customer_hk\. The next run will give stored keys a second/);
    expect(finding!.links!.map(({ location }) => location.file.path).sort()).toEqual(
      ['hub_customer', 'link_visit', 'sat_customer'].map((name) => `/shop/models/${name}.sql`),
    );
  });
});

describe('silence', () => {
  const FILLED = "md5(concat_ws('|', coalesce(name, '^^'), coalesce(city, '^^')))";

  test.each([
    "MD5(COALESCE(name, '^^') || '|' || COALESCE(city, '^^'))",
    "md5(concat(coalesce(name::text, '^^'), '|', case when city is null then '^^' else city end))",
    `cast(${FILLED} as char(32))`,
    "md5(concat_ws('|', coalesce(name, '^^'), coalesce(city, '^^'), ))",
  ])('the hashdiff is rewritten as %s', (hashed) => {
    expect(afterEdit(vault(FILLED), { [STAGE]: stage(hashed) })).toEqual([]);
  });

  test('a source is renamed, or its types are declared', () => {
    const sources = 'sources: [{name: erp, tables: [{name: persons, columns: [{name: id, data_type: int}]}]}]';
    const edit = { 'models/sources.yml': sources, [STAGE]: stage(FILLED, "{{ source('erp', 'persons') }}") };
    expect(afterEdit(vault(FILLED), edit)).toEqual([]);
  });

  test("a seed's column is renamed", () => {
    const edit = {
      ...byHand({ columns: '*', hashed: ['label', 'city', 'score', 'born'] }),
      'seeds/extract.csv': SEED.replace('name', 'label'),
    };
    expect(afterEdit(byHand({ columns: '*' }), edit)).toEqual([]);
  });

  test('the hash now arrives ready-made from the source, and may be made as it was', () => {
    expect(afterEdit(vault(FILLED), { [STAGE]: stage('stored_hash') })).toEqual([]);
    expect(afterEdit(vault('md5(name)'), { [STAGE]: stage('name') })).toEqual([`hashdiff-changed ${STAGE}:2`]);
  });

  test('a hub gains a source', () => {
    const files = automateDv();
    const edit = {
      'models/stg_shop.sql':
        "{{ automate_dv.stage(source_model='customers', hashed_columns={'customer_hk': 'shop'}) }}",
      'models/hub_customer.sql': files['models/hub_customer.sql'].replace(
        "'stg_customer'",
        "['stg_customer', 'stg_shop']",
      ),
    };
    expect(afterEdit(files, edit)).toEqual([]);
  });

  test('the satellite is new, or goes into a new table', () => {
    const edit = { [STAGE]: stage('md5(name)'), 'models/history.sql': SATELLITE, 'models/versions.sql': null };
    expect(afterEdit(vault(FILLED), edit)).toEqual([]);
    expect(afterEdit(vault(FILLED), edit, { renames: { 'models/history.sql': 'models/versions.sql' } })).toEqual([]);
  });
});

test('a cast of a column whose type is unknown may change the hash', () => {
  const edit = { [STAGE]: stage('md5(name)').replace('id::text', 'id::bigint::text') };
  expect(hashFindingsIn(workspaceOf(vault('md5(name)'), { edit }))).toMatchObject([
    { rule: 'business-key-changed', severity: 'warning', message: expect.stringContaining('may change k.') },
  ]);
});

test('an empty filler is a change once empty text becomes NULL', () => {
  const filled = "coalesce(id::numeric(9, 2)::text, '')";
  expect(afterEdit(vault(`md5(${filled})`), { [STAGE]: stage(`md5(nullif(${filled}, ''))`) })).toHaveLength(1);
});

test('the key of a multi-active stage orders the rows in its hashdiff', () => {
  const staged = (key) =>
    datavault4dbt({ options: `\nmulti_active_config: {multi_active_key: ${key}, main_hashkey_column: customer_hk}` });
  expect(afterEdit(staged('city'), staged('shop'))).toEqual([`hashdiff-changed ${STAGE}:17`]);
});

test('a link stores one more key', () => {
  const files = automateDv();
  const edit = {
    ...automateDv({ options: '\n  city_hk: city' }),
    'models/link_visit.sql': files['models/link_visit.sql'].replace("'shop_hk'", "'shop_hk', 'city_hk'"),
  };
  expect(afterEdit(files, edit)).toEqual(['link-keys-changed models/link_visit.sql:2']);
});

describe('scripts', () => {
  const staging = (hashed) => `create table stage as select *, md5(id::text) as k,\n${hashed} as h from people;`;
  const LOAD = `insert into versions (k, h, name) select k, h, name from stage s
    where not exists (select 1 from versions t where t.k = s.k and t.h = s.h);`;
  const MERGE = `merge into versions t using stage s on t.k = s.k and t.h = s.h
    when not matched then insert (k, h, name) values (s.k, s.h, s.name);`;
  const options = { settings: { dialect: 'postgres' } };

  test.each([LOAD, LOAD.replace('(k, h, name)', ''), MERGE])('in one file or two: %s', (load) => {
    const [before, now] = [staging('md5(name)'), staging("md5(name || '|' || city)")];
    expect(afterEdit({ 'a.sql': before + load }, { 'a.sql': now + load }, options)).toEqual([
      'hashdiff-changed a.sql:2',
    ]);
    expect(afterEdit({ 'a.sql': before, 'b.sql': load }, { 'a.sql': now }, options)).toEqual([
      'hashdiff-changed a.sql:2',
    ]);
    expect(afterEdit({ 'a.sql': before, 'b.sql': load }, { 'a.sql': before.toUpperCase() }, options)).toEqual([]);
  });
});

test('an accepted change is silent, and the next one is not', () => {
  const workspace = workspaceOf(vault('md5(name)'), { edit: { [STAGE]: stage('md5(upper(name))') } });
  const accept = () => {
    const [finding] = findingsIn(workspace, 'hashdiff-changed');
    return applyFix(workspace, finding, finding!.fixes!.at(-1))!;
  };
  const accepted = accept();
  expect(accepted).toMatch(/^\{# refresh-lens-accept h [\da-f]{8} -#\}\nselect/);
  change(workspace, { [STAGE]: accepted.replace('upper(name)', 'UPPER( name )') });
  expect(hashFindingsIn(workspace)).toEqual([]);
  change(workspace, { [STAGE]: accepted.replace('upper', 'lower') });
  expect(accept().match(/refresh-lens-accept/g)).toHaveLength(1);
  expect(hashFindingsIn(workspace)).toEqual([]);
});

test('a key that is made from another column of a source is an error', () => {
  const edit = { [STAGE]: stage('md5(name)').replace('id::text', 'email::text') };
  expect(hashFindingsIn(workspaceOf(vault('md5(name)'), { edit }))).toMatchObject([
    { rule: 'business-key-changed', severity: 'error' },
  ]);
});

test.each([
  ["['name', 'city', 'phone']", ['column-added']],
  ["['name']", ['column-removed']],
  ["['CITY', 'name']", []],
  ["['name'], src_extra_columns=['city']", []],
  ["{'exclude_columns': true, 'columns': ['phone']}", []],
])('a payload that becomes %s, with the package not installed', (payload, rules) => {
  const satellite = (columns) => ({
    'models/sat.sql': `{{ config(materialized='incremental') }}
      {{ automate_dv.sat(src_pk='k', src_hashdiff='d', source_model='people', src_payload=${columns}) }}`,
  });
  const files = {
    'packages.yml': 'packages: [{package: Datavault-UK/automate_dv}]',
    'models/people.sql': 'select * from crm.people',
    ...satellite("['name', 'city']"),
  };
  const found = findingsIn(workspaceOf(files, { edit: satellite(payload) }));
  expect(found.map(({ rule }) => rule).filter((rule) => rule.startsWith('column'))).toEqual(rules);
});

describe('how a value is picked', () => {
  const picking = (pick) => stage('md5(picked)', `(select *, ${pick} as picked from {{ source('crm', 'people') }}) p`);
  const findings = (before, after, adapter) =>
    hashFindingsIn(
      workspaceOf(vault('', { [STAGE]: picking(before) }), { edit: { [STAGE]: picking(after) }, adapter }),
    );

  test('IGNORE NULLS changes a hashdiff, and the message shows it', () => {
    const [finding] = findings(
      'lag(name) over (order by id)',
      'lag(name) ignore nulls over (order by id)',
      'snowflake',
    );
    expect(finding!.message).toContain(
      'from lag(people.NAME) ignore nulls over(order by people.ID asc nulls last) and not',
    );
    expect(textAt(finding!.location)).toBe('ignore nulls');
  });

  test.each([
    ['postgres', /^Making .* changes h\./],
    ['bigquery', /^$/],
    ['vertica', /^Making .* may change h\./],
  ])('NULLS FIRST is spelled out on %s', (adapter, message) => {
    const [finding] = findings('lag(name) over (order by id)', 'lag(name) over (order by id nulls first)', adapter);
    expect(finding?.message ?? '').toMatch(message);
  });

  test('try_cast loads what cast did', () => {
    expect(findings('cast(age as int)', 'try_cast(age as int)', 'snowflake')).toEqual([]);
  });

  test('a count from an outer join may be NULL, so a filler changes it', () => {
    const from = `{{ source('crm', 'people') }} p
      left join (select owner, count(*) as n from {{ source('crm', 'shops') }} group by 1) c on c.owner = p.id`;
    const staged = (hashed) => ({ [STAGE]: stage(`md5(p.name || ${hashed})`, from).replace('id::text', 'p.id::text') });
    expect(afterEdit(vault('', staged('c.n')), staged('coalesce(c.n, 0)'))).toEqual([`hashdiff-changed ${STAGE}:2`]);
  });
});

test('a comment that an earlier release wrote still accepts its recipe', () => {
  const edit = byHand({ hashed: ['name', 'city'] });
  expect(afterEdit(byHand(), edit)).toHaveLength(1);
  edit[STAGE] = `{# refresh-lens-accept customer_hashdiff c3be70e8 #}\n${edit[STAGE]}`;
  expect(afterEdit(byHand(), edit)).toEqual([]);
});

test('an edit is traced through 500 models', () => {
  const models = Array.from({ length: 500 }, (_, at) => [`models/m${at + 1}.sql`, `select * from {{ ref('m${at}') }}`]);
  const first = (name) => ({ 'models/m0.sql': `select id, ${name} as name from {{ source('crm', 'people') }}` });
  const files = vault('', {
    ...Object.fromEntries(models),
    ...first('name'),
    [STAGE]: stage('md5(name)', "{{ ref('m500') }}"),
  });
  expect(afterEdit(files, first('upper(name)'))).toEqual(['hashdiff-changed models/m0.sql:1']);
});
