// The counts are false satellite rows among 20 keys, measured with dbt-core 1.11 on Postgres 15, with AutomateDV
// 0.11.5 and datavault4dbt 2.0.0: the keys were loaded, the edit was made, and the same data was loaded again.
import { describe, expect, test } from 'vitest';
import { afterEdit, automateDv, datavault4dbt, STYLES } from './vaults';

const columnsWith = (name, expression) =>
  ['id', 'name', 'city', 'score', 'born', 'passport', 'shop']
    .map((each) => (each === name ? expression : each))
    .join(', ');
const redefined = (name, expression) => ({ columns: columnsWith(name, `${expression} as ${name}`) });
const renamed = (to) => ({ columns: columnsWith('name', `name as ${to}`), hashed: [to, 'city', 'score', 'born'] });
const HASHED = ['name', 'city', 'score', 'born'];
const NULL_LAST = { columns: columnsWith('shop', 'shop, null::text as zip'), hashed: [...HASHED, 'zip'] };

const [STAGE, UPSTREAM] = ['models/stg_customer.sql', 'models/customers.sql'];

const CELLS = [
  ['add a column', { hashed: [...HASHED, 'passport'] }, STAGE, [20, 20, 20]],
  ['add an all-NULL column last', NULL_LAST, STAGE, [20, 20, 0]],
  ['remove a column', { hashed: ['name', 'city', 'born'] }, STAGE, [20, 20, 20]],
  ['reorder the columns', { hashed: ['city', 'name', 'score', 'born'] }, STAGE, [0, 20, 20]],
  ['rename, changing the sort position', renamed('alias'), STAGE, [20, 0, 0]],
  ['rename, keeping the sort position', renamed('nickname'), STAGE, [0, 0, 0]],
  ['change the case of a name', { hashed: ['NAME', 'city', 'Score', 'born'] }, STAGE, [0, 0, 0]],
  ['cast an integer to a decimal', redefined('score', 'score::numeric(10, 2)'), UPSTREAM, [20, 20, 20]],
  ['cast an integer to bigint', redefined('score', 'score::bigint'), UPSTREAM, [0, 0, 0]],
  ['cast a date to a timestamp', redefined('born', 'cast(born as timestamp)'), UPSTREAM, [20, 20, 20]],
  ['add trim', redefined('name', 'trim(name)'), UPSTREAM, [0, 0, 3]],
  ['add upper', redefined('name', 'upper(name)'), UPSTREAM, [0, 0, 20]],
  ["add coalesce(…, '')", redefined('city', "coalesce(city, '')"), UPSTREAM, [0, 5, 5]],
] as const;

const withoutLines = (findings) => findings.map((finding) => finding.replace(/:\d+$/, ''));

describe.each(Object.entries(STYLES).map(([name, style], index) => ({ name, style, index })))(
  '$name',
  ({ style, index }) => {
    test.each(CELLS)('%s', (_, edit, file, counts) => {
      expect(withoutLines(afterEdit(style(), style(edit)))).toEqual(
        counts[index]! > 0 ? [`hashdiff-changed ${file}`] : [],
      );
    });

    test('change the delimiter', () => {
      expect(withoutLines(afterEdit(style(), style({ delimiter: ';' })))).toEqual([
        style === STYLES.byHand ? `hashdiff-changed ${STAGE}` : 'hash-settings-changed dbt_project.yml',
      ]);
    });

    test('reorder a composite hub key', () => {
      const findings = afterEdit(style({ key: ['id', 'shop'] }), style({ key: ['shop', 'id'] }));
      expect(withoutLines(findings)).toEqual([`business-key-changed ${STAGE}`]);
    });

    test.each([[['shop', 'id']], [['id', 'shop', 'city']]])("a link's keys become %j", (link) => {
      expect(withoutLines(afterEdit(style(), style({ link })))).toEqual([`link-keys-changed ${STAGE}`]);
    });
  },
);

describe('settings', () => {
  const SETTING = ['hash-settings-changed dbt_project.yml:5'];

  test.each([
    [automateDv, { hash: 'SHA' }, SETTING],
    [automateDv, { hash: 'md5' }, []],
    [automateDv, { null_placeholder_string: '##' }, SETTING],
    [automateDv, { hash_content_casing: 'DISABLED' }, SETTING],
    [datavault4dbt, { 'datavault4dbt.hash': 'SHA1' }, SETTING],
    [datavault4dbt, { 'datavault4dbt.hashdiff_input_case_sensitive': true }, SETTING],
    [datavault4dbt, { 'datavault4dbt.hashdiff_input_case_sensitive': false }, []],
    [datavault4dbt, { 'datavault4dbt.hashdiff_use_trim': false }, SETTING],
  ])('%#: %2$j', (style, vars, expected) => {
    expect(afterEdit(style(), style({ vars }))).toEqual(expected);
  });

  test.each([
    [automateDv, { vars: { hash_content_casing: 'disabled' } }, 'upper(name)'],
    [datavault4dbt, { vars: { 'datavault4dbt.hashdiff_input_case_sensitive': true } }, 'upper(name)'],
    [datavault4dbt, { options: 'use_trim: false' }, 'trim(name)'],
  ])('%#: a setting turns a harmless edit into a change', (style, settings, expression) => {
    const edit = style({ ...settings, ...redefined('name', expression) });
    expect(afterEdit(style(settings), edit)).toEqual([`hashdiff-changed ${UPSTREAM}:1`]);
  });

  test('use_rtrim absorbs an all-NULL column, and no other', () => {
    const options = 'use_rtrim: true';
    expect(afterEdit(datavault4dbt({ options }), datavault4dbt({ options, ...NULL_LAST }))).toEqual([]);
    expect(afterEdit(datavault4dbt({ options }), datavault4dbt({ options, hashed: [...HASHED, 'shop'] }))).toHaveLength(
      1,
    );
  });

  test('the load date is put in the hashdiff', () => {
    expect(afterEdit(automateDv(), automateDv({ hashed: [...HASHED, 'load_ts'] }))).toEqual([
      `hashdiff-changed ${STAGE}:14`,
    ]);
  });

  describe('exclude_columns', () => {
    const excluding = { options: 'exclude_columns: true', hashed: ['id'] };

    test.each([automateDv, datavault4dbt])('takes in a new column of the source model', (style) => {
      const edit = style({ ...excluding, columns: columnsWith('shop', 'shop,\nlength(name) as size') });
      expect(afterEdit(style(excluding), edit)).toEqual([`hashdiff-changed ${UPSTREAM}:2`]);
    });

    test('leaves out a new derived column', () => {
      expect(afterEdit(automateDv(excluding), automateDv({ ...excluding, derived: ', size: length(name)' }))).toEqual(
        [],
      );
    });
  });
});

describe('a snapshot with the check strategy', () => {
  const snapshot = (columns, checked = "'all'") => ({
    'seeds/extract.csv': 'id,name,city,score\n1,Ada,Turin,7\n',
    'snapshots/history.sql': `{% snapshot history %}
{{ config(unique_key='id', strategy='check', check_cols=${checked}) }}
select ${columns} from {{ ref('extract') }}
{% endsnapshot %}`,
  });

  test.each([
    ['id, name, city, score', 20],
    ['id, name as full_name, city', 20],
    ['id, upper(name) as name, city', 20],
    ['id, name', 0],
    ['id, city, name', 0],
  ])('select %s', (columns, count) => {
    expect(afterEdit(snapshot('id, name, city'), snapshot(columns))).toEqual(
      count > 0 ? ['hashdiff-changed snapshots/history.sql:3'] : [],
    );
  });

  test('a new column that is not checked changes nothing', () => {
    expect(afterEdit(snapshot('id, name', "['name']"), snapshot('id, name, city', "['name']"))).toEqual([]);
  });
});
