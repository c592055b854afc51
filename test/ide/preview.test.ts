import { describe, expect, it } from 'vitest';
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
