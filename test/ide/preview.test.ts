import { describe, expect, it } from 'vitest';
import { lensesIn, nodeIdAt } from '../../server/src/ide/code-lenses';
import { originsOf, previewOf } from '../../server/src/ide/preview/preview';
import { pathOf, workspaceOf } from '../support/workspace';
import { placeOf } from './cursor';

const MODEL = pathOf('models/a.sql');
const preview = (text, options = {}) =>
  previewOf(workspaceOf({ 'models/a.sql': text }), MODEL, { kind: 'sql', ...options });
const marked = ({ text, marks }) => marks.map(({ kind, start, end }) => `${kind}: ${text.slice(start, end)}`);

const incremental =
  "{{ config(materialized='incremental') }}select 1{% if is_incremental() %} from {{ this }}{% endif %}";

describe('the preview', () => {
  it('shows either run of an incremental model', () => {
    expect(preview(incremental)).toEqual({ text: 'select 1', marks: [], runs: ['first', 'incremental'] });
    expect(preview(incremental, { run: 'incremental' }).text).toBe('select 1 from "dw"."main"."a"');
    expect(preview('select 1').runs).toEqual([]);
  });

  it.each([false, true])('marks an unknown in place with its reason (formatted: %s)', (formatted) => {
    const shown = preview("select 1,\r\n{{ env_var('TENANT') }} as t", { formatted });
    expect(marked(shown)).toEqual(['unknown: «unknown: env_var TENANT»']);
    expect(shown.marks[0].message).toContain('TENANT');
    expect(shown.text).not.toContain('\r');
  });

  it('formats', () => {
    expect(preview('select a, b from t', { formatted: true }).text).toBe('select\n  a,\n  b\nfrom\n  t\n');
  });

  it('leads with what is wrong and what was assumed', () => {
    expect(marked(preview("select 1\nfrom {{ ref('gone') }}"))).toContain(
      'error: -- Error at a.sql:2: gone is missing.',
    );
    expect(preview("select 1 {% if run_query('select 1') %}, 2{% endif %}").text).toMatch(/^-- Assumed at a.sql:1: /);
  });

  it('shows the committed file, under its earlier name', () => {
    const edit = { 'models/old.sql': null, 'models/a.sql': 'select 2', 'models/new.sql': 'select 3' };
    const workspace = workspaceOf(
      { 'models/old.sql': 'select 1' },
      { edit, renames: { 'models/a.sql': 'models/old.sql' } },
    );
    const committed = (path) => previewOf(workspace, path, { kind: 'sql' }, workspace.baseline.get()).text;
    expect(committed(MODEL)).toBe('select 1');
    expect(committed(pathOf('models/new.sql'))).toContain('not in the last commit');
  });

  it('shows the plan of each run', () => {
    const { text, runs } = preview(incremental, { kind: 'plan', run: 'incremental' });
    expect(text).toContain('insert into "dw"."main"."a"');
    expect(runs).toEqual(['first', 'incremental', 'full-refresh']);
  });
});

describe.each([false, true])('a jump from the preview (formatted: %s)', (formatted) => {
  const workspace = workspaceOf({
    'models/a.sql': "select   id,\r\n{{ half('cost') }}\r\nfrom {{ ref('gone') }}",
    'macros/half.sql': '{% macro half(column) %}\n{{ column }} / 2{% endmacro %}',
  });
  const options = { kind: 'sql', formatted } as const;
  const originsAt = (text) =>
    originsOf(workspace, MODEL, options, previewOf(workspace, MODEL, options).text.lastIndexOf(text)).map(placeOf);

  it('leads to the template', () => expect(originsAt('id,')).toEqual(['models/a.sql:1 i']));

  it('leads to the macro, and then to its call', () => {
    expect(originsAt('/ 2')).toEqual(['macros/half.sql:2 /', "models/a.sql:2 half('cost')"]);
  });

  it('leads from an error to its place', () => expect(originsAt('Error')).toEqual(["models/a.sql:3 'gone'"]));
});

describe.each(['postgres', 'snowflake', 'bigquery'])('a jump from the plan on %s', (adapter) => {
  const model = `{{ config(materialized='incremental', unique_key='id', post_hook='{{ tidy() }}') }}\r
select id, {{ half('cost') }} as cost\r
from t {% if is_incremental() %}where fresh{% endif %}`;
  const macros = '{% macro half(c) %}{{ c }} / 2{% endmacro %}\n{% macro tidy() %}vacuum it{% endmacro %}';
  const workspace = workspaceOf({ 'models/a.sql': model, 'macros/m.sql': macros }, { adapter });
  const options = { kind: 'plan', run: 'incremental' } as const;
  const originAt = (text) =>
    placeOf(originsOf(workspace, MODEL, options, previewOf(workspace, MODEL, options).text.lastIndexOf(text))[0]);

  it.each([
    ['fresh', 'models/a.sql:3 f'],
    ['/ 2', 'macros/m.sql:1 /'],
    ['vacuum', 'macros/m.sql:2 v'],
    ['insert', 'models/a.sql:1'],
  ])('leads from %s to %s', (text, place) => expect(originAt(text)).toBe(place));
});

const SNAPSHOT_CONFIG = "unique_key='id', strategy='check', check_cols='all'";
const block = (name) =>
  `{% snapshot ${name} %}{{ config(${SNAPSHOT_CONFIG}) }}\nselect id from {{ ref('${name}_rows') }}\n{% endsnapshot %}\n`;
const entry = (name) =>
  `- name: ${name}\n  relation: ref('${name}_rows')\n  config: {unique_key: id, strategy: check, check_cols: all}\n`;

it.each([
  ['snapshots/s.sql', block('one') + block('two'), block('two')],
  ['snapshots/s.yml', `snapshots:\n${entry('one')}${entry('two')}`, entry('two')],
])('each snapshot in %s has its own preview and plan', (name, text, second) => {
  const rows = 'select 1 as id';
  const workspace = workspaceOf({ [name]: text, 'models/one_rows.sql': rows, 'models/two_rows.sql': rows });
  const path = pathOf(name);
  const [, lens] = lensesIn(workspace, path);
  expect(lens).toMatchObject({ views: ['preview', 'plan', 'lineage'], focus: 'snapshot.shop.two' });
  const idAt = (offset) => nodeIdAt(workspace, path, offset);
  expect([0, text.indexOf(second) - 1, text.indexOf(second), text.length].map(idAt)).toEqual(
    ['one', 'one', 'two', 'two'].map((each) => `snapshot.shop.${each}`),
  );
  for (const kind of ['sql', 'plan'] as const)
    expect(previewOf(workspace, path, { kind, node: lens.focus }).text).toContain('"two_rows"');
  expect(previewOf(workspace, path, { kind: 'sql', node: 'snapshot.shop.gone' }).isEmpty).toBe(true);
});
