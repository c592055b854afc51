import { expect, test } from 'vitest';
import { applyFix, findingsIn } from '../support/lint';
import { pathOf, workspaceOf } from '../support/workspace';
import { automateDv, byHand, datavault4dbt, STYLES } from './vaults';

const [STAGE, SATELLITE, NEW] = ['stg_customer', 'sat_customer', 'sat_customer_passport'].map(
  (name) => `models/${name}.sql`,
) as [string, string, string];
const HASHED = ['name', 'city', 'score', 'born'];

/** The files after the fix, which must leave nothing about hashdiffs to report. */
function fixed(files, edit) {
  const workspace = workspaceOf(files, { edit });
  const [finding] = findingsIn(workspace, 'hashdiff-changed');
  expect(finding!.fixes![0]!.title).toBe('Move the new attributes to a new satellite');
  applyFix(workspace, finding);
  expect(
    findingsIn(workspace).filter(({ rule, severity }) => rule.includes('hashdiff') || severity === 'error'),
  ).toEqual([]);
  return (name) => workspace.files.get(pathOf(name))!.text;
}

test.each(Object.entries(STYLES))('%s: the satellite is as it was, and its copy has the new attribute', (_, style) => {
  const files = style();
  const text = fixed(files, style({ hashed: [...HASHED, 'passport'], payload: ['city', 'passport'] }));
  expect(text(SATELLITE)).toBe(files[SATELLITE]);
  expect(text(NEW)).toBe(
    style({ payload: ['passport'] })[SATELLITE].replaceAll('customer_hashdiff', 'customer_hashdiff_passport'),
  );
});

test.each([automateDv, datavault4dbt])('a package stage gains an entry', (style) => {
  const text = fixed(style(), style({ hashed: ['passport', ...HASHED] }));
  const entry = "customer_hashdiff_passport:\n    is_hashdiff: true\n    columns: ['passport']\n  ";
  expect(text(STAGE)).toBe(style()[STAGE].replace('customer_hashdiff:', `${entry}$&`));
});

test('a hand-written stage gains a hashdiff and the attribute', () => {
  const text = fixed(byHand(), byHand({ hashed: [...HASHED, 'passport'] }));
  const items = "\n  md5(concat_ws('||', passport)) as customer_hashdiff_passport,\n  passport,";
  expect(text(STAGE)).toBe(byHand()[STAGE].replace('as customer_hashdiff,', `$&${items}`));
});

test('with exclude_columns, the new column is excluded', () => {
  const vault = (columns) => automateDv({ options: 'exclude_columns: true', hashed: ['id'], columns });
  expect(fixed(vault('id, shop, city'), vault('id, shop, city, passport'))(STAGE)).toContain('- passport\n      - id');
});

test.each([
  (columns) =>
    `select md5(id::text) as customer_hk, {{ hash(${columns}) }} as customer_hashdiff, city, now() as load_ts from {{ ref('customers') }}`,
  (columns) => `{% set tracked = ${columns} %}
with hashed as (select *, md5(id::text) as customer_hk, {{ hash(tracked) }} as customer_hashdiff from {{ ref('customers') }})
select h.customer_hk, h.customer_hashdiff, h.city, now() as load_ts from hashed h`,
  (columns) => `{{ automate_dv.stage(source_model='customers', derived_columns={'load_ts': 'now()'},
  hashed_columns={'customer_hk': 'id', 'customer_hashdiff': {'is_hashdiff': true, 'columns': ${columns}}}) }}`,
])('a stage that lists its inputs in Jinja: %#', (stage) => {
  const files = {
    ...automateDv(),
    [SATELLITE]: byHand()[SATELLITE],
    'macros/hash.sql':
      "{% macro hash(names) %}md5({% for n in names %}coalesce({{ n }}, ''){{ \" || '|' || \" if not loop.last }}{% endfor %}){% endmacro %}",
    [STAGE]: stage("['name', 'city']"),
  };
  const text = fixed(files, { [STAGE]: stage("['name', 'passport', 'city']") });
  expect(text(STAGE)).toContain("['name', 'city']");
  expect(text(STAGE)).toContain('customer_hashdiff_passport');
  expect(text(NEW)).toContain('s.passport');
});

test('a satellite that makes its own hashdiff', () => {
  const model = (columns) => `{{ config(materialized='incremental') }}
with s as (select md5(id::text) as k, md5(concat_ws('|', ${columns})) as h, ${columns} from {{ ref('customers') }})
select * from s {% if is_incremental() %}where (k, h) not in (select k, h from {{ this }}){% endif %}`;
  const text = fixed({ ...byHand(), [SATELLITE]: model('name, city') }, { [SATELLITE]: model('name, city, passport') });
  expect([text(SATELLITE), text(NEW)]).toEqual([model('name, city'), model('passport')]);
});

test('an empty file that an undo left behind is filled', () => {
  const edit = byHand({ hashed: [...HASHED, 'passport'] });
  expect(fixed(byHand(), { ...edit, [NEW]: '' })(NEW)).toBe(fixed(byHand(), edit)(NEW));
});

test('it is not offered for any other change', () => {
  const [finding] = findingsIn(
    workspaceOf(byHand(), { edit: byHand({ hashed: ['city', 'passport'] }) }),
    'hashdiff-changed',
  );
  expect(finding!.fixes!.map(({ title }) => title)).toEqual(['Accept this change']);
});
