import { describe, expect, test } from 'vitest';
import { lint } from '../support/lint';
import { automateDv, byHand, STYLES } from './vaults';

const SATELLITE = 'models/sat_customer.sql';
const filesOf = (files, rule) => lint(files, { rule }).map((finding) => finding.split(/[ :]/)[1]);

describe.each(Object.entries(STYLES))('%s', (_, style) => {
  const materialized = (config) => ({
    ...style(),
    [SATELLITE]: style()[SATELLITE].replace(/config\(.*\)/, `config(${config})`),
  });

  test('a payload column that is not hashed', () => {
    expect(filesOf(style(), 'payload-not-in-hashdiff')).toEqual([]);
    expect(filesOf(style({ payload: ['id', 'city'] }), 'payload-not-in-hashdiff')).toEqual([]);
    expect(filesOf(style({ hashed: ['name', 'born'] }), 'payload-not-in-hashdiff')).toEqual([SATELLITE]);
  });

  test('the clock in the hashdiff, and a business key', () => {
    const columns = 'id, city, shop, current_timestamp as read_on';
    expect(filesOf(style({ columns, hashed: ['city', 'read_on'] }), 'hashdiff-extra-column')).toEqual([
      'models/stg_customer.sql',
    ]);
    expect(filesOf(style({ columns, hashed: ['city', 'id'] }), 'hashdiff-extra-column')).toEqual([]);
  });

  test.each(['table', 'view'])('a satellite as a %s', (kind) => {
    expect(lint(materialized(`materialized='${kind}'`), { rule: 'satellite-loses-history' })).toEqual([
      expect.stringContaining(`${SATELLITE}:1:`),
    ]);
  });

  test('satellites that a full refresh would empty are one finding', () => {
    const files = materialized("materialized='incremental'");
    expect(filesOf({ ...files, 'models/sat_second.sql': files[SATELLITE] }, 'satellite-full-refresh')).toHaveLength(1);
    expect(filesOf(style(), 'satellite-full-refresh')).toEqual([]);
  });
});

test('a rebuilt satellite whose incremental branch is in a macro, or gone', () => {
  const [, ...lines] = byHand()[SATELLITE].split('\n');
  const inMacro = {
    [SATELLITE]: null,
    'models/versions.sql': '{{ load() }}',
    'macros/load.sql': `{% macro load() %}${lines.join('\n')}{% endmacro %}`,
  };
  expect(filesOf({ ...byHand(), ...inMacro }, 'satellite-loses-history')).toEqual(['models/versions.sql']);
  expect(filesOf({ ...byHand(), [SATELLITE]: lines.slice(0, 2).join('\n') }, 'satellite-loses-history')).toEqual([
    SATELLITE,
  ]);
});

test.each([
  ['now()', 1],
  ['changed_at', 0],
])('a snapshot is dated by %s', (expression, count) => {
  const snapshot = `{% snapshot history %}{{ config(unique_key='id', strategy='timestamp', updated_at='at') }}
    select id, ${expression} as at from raw.people{% endsnapshot %}`;
  expect(lint({ 'snapshots/history.sql': snapshot }, { rule: 'snapshot-volatile' })).toHaveLength(count);
});

test('a view of the latest versions is no satellite', () => {
  const files = {
    ...byHand(),
    'models/sat_customer_current.sql': "select distinct on (customer_hk) * from {{ ref('sat_customer') }}",
  };
  expect(filesOf(files, 'satellite-loses-history')).toEqual([]);
});

test("a package's hashes are safe", () => {
  expect(lint(automateDv()).filter((finding) => finding.startsWith('hash-'))).toEqual([]);
});

describe('how inputs are joined', () => {
  const rulesFor = (text, adapter = 'postgres') =>
    lint(
      {
        'models/sources.yml': `sources: [{name: crm, tables: [{name: people, columns: [
          {name: id, tests: [not_null]}, {name: shop, tests: [not_null]}, {name: born, data_type: date, tests: [not_null]}]}]}]`,
        'models/stg.sql': `select md5(${text}) as person_hk from {{ source('crm', 'people') }}`,
      },
      { adapter },
    ).map((finding) => finding.split(' ')[0]);

  test.each([
    ['name', []],
    ["md5(concat_ws('|', coalesce(name, ''), coalesce(city, ''))) || md5(coalesce(name, ''))", []],
    ["string_agg(name || '|' || city, ';')", []],
    ['from_hex(name) || from_hex(city)', []],
    ['chr(1) || current_user() || name', []],
    ['row(name, city)::text', []],
    ["id || '|' || shop", []],
    ['id || shop', ['hash-no-delimiter']],
    ['upper(concat(name, city))', ['hash-no-delimiter']],
    ["concat_ws('', id, shop)", ['hash-no-delimiter']],
    ['born::text || shop', []],
    ['md5(id) || md5(shop)', []],
    ["id || '|' || name", ['hash-null-unsafe']],
    ["concat_ws('|', name, city)", ['hash-null-unsafe']],
    ["concat_ws('|', id, city)", []],
    ["concat(name, '|', city)", []],
    ["nullif(concat_ws('|', coalesce(name, '^'), coalesce(city, '^')), '^|^')", []],
  ])('md5(%s)', (text, rules) => {
    expect(rulesFor(text)).toEqual(rules);
  });

  test('a plain surrogate key that skips NULLs is left alone, unless one is certain', () => {
    const model = (second) => ({ 'models/a.sql': `select md5(concat_ws('|', a, ${second})) as id from raw.events` });
    expect(lint(model('b'))).toEqual([]);
    expect(lint(model('nullif(b, 0)'))).toEqual(['hash-null-unsafe models/a.sql:1:8']);
  });

  test("a not_null test on the model's own column counts", () => {
    const files = {
      'models/a.sql': "select md5(a || '|' || b) as a_hk, a, b from raw.events",
      'models/a.yml': 'models: [{name: a, columns: [{name: a, tests: [not_null]}, {name: b, tests: [not_null]}]}]',
    };
    expect(lint(files)).toEqual([]);
  });

  test("Snowflake's concat gives NULL for the whole", () => {
    expect(rulesFor("concat(name, '|', city)", 'snowflake')).toEqual(['hash-null-unsafe']);
  });
});

test.each([
  ['now()', 1],
  ["'{{ run_started_at }}'::timestamp", 1],
  ["'{{ invocation_id }}'", 1],
  ['md5(random()::text)', 1],
  ['coalesce(born, now())', 0],
  ['case when born < now() then 1 else 0 end', 0],
])('a snapshot checks %s', (expression, count) => {
  const files = {
    'models/people.sql': `select id, ${expression} as extra from raw.people`,
    'snapshots/history.sql': `{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }}
      select * from {{ ref('people') }}{% endsnapshot %}`,
  };
  expect(lint(files, { rule: 'snapshot-volatile' })).toHaveLength(count);
});
