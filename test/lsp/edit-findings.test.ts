// Findings about edits follow a file's own, and keep their place meanwhile.
import { expect, it } from 'vitest';
import { folderOf } from '../support/folder';
import { editorOn, problemsOf, PROJECT } from './editing';

const MODEL = 'models/m.sql';
const loaded = (sql) => `{{ config(materialized='incremental', unique_key='a') }}\n${sql}`;

async function editingCommitted(files) {
  const folder = folderOf({ ...PROJECT, ...files });
  folder.commit();
  const editor = await editorOn(folder);
  editor.open(MODEL);
  return editor;
}

/** Each list of diagnostics that the model gets after an edit, as `line rule`. */
async function publishedAfter(editor, before, text) {
  const version = editor.edit(MODEL, before, text);
  await editor.settled();
  return editor.received
    .filter(({ method, params }) => method === 'textDocument/publishDiagnostics' && params.version === version)
    .map(({ params }) => params.diagnostics.map(({ range, code }) => `${range.start.line + 1} ${code}`));
}

it("publishes a file's own findings before those about its edit", async () => {
  const editor = await editingCommitted({ [MODEL]: loaded('select 1 as a, 2 as b') });
  expect(await publishedAfter(editor, "'a'", "'c'")).toEqual([
    ['1 key-not-in-output'],
    ['1 key-not-in-output', '1 unique-key-changed'],
  ]);
});

it.each([
  ['unique-key-changed', 1, "'a'", "'b'"],
  ['full-refresh-needed', 2, '2 as b', '3 as b'],
])('moves %s with its text, with no flicker, until the edit is undone', async (rule, line, before, after) => {
  const editor = await editingCommitted({ [MODEL]: loaded('select 1 as a, 2 as b') });
  expect((await publishedAfter(editor, before, after)).at(-1)).toEqual([`${line} ${rule}`]);
  const whileMoved = await publishedAfter(editor, '{{', '\n\n{{');
  expect(new Set(whileMoved.map(String))).toEqual(new Set([`${line + 2} ${rule}`]));
  expect((await publishedAfter(editor, after, before)).at(-1)).toEqual([]);
});

it('finds a loaded table behind any number of views', async () => {
  const views = Array.from({ length: 60 }, (_, index) => [
    `models/v${index}.sql`,
    `select * from {{ ref('${index === 0 ? 'm' : `v${index - 1}`}') }}`,
  ]);
  const editor = await editingCommitted({
    ...Object.fromEntries(views),
    [MODEL]: 'select 1 as a, 2 as b',
    'models/z.sql': loaded("select * from {{ ref('v59') }}"),
  });
  await publishedAfter(editor, '2 as b', '3 as b');
  expect(problemsOf(editor)).toContain('models/m.sql:1 full-refresh-needed');
});

it('publishes the findings in the callers of an edited macro before its impact', async () => {
  const macro = 'macros/columns.sql';
  const callers = Array.from({ length: 30 }, (_, index) => [`models/c${index}.sql`, loaded('select {{ columns() }}')]);
  const editor = await editingCommitted({
    ...Object.fromEntries(callers),
    [MODEL]: 'select 1 as a',
    [macro]: '{% macro columns() %}1 as a, 2 as b{% endmacro %}',
    'models/keyed.sql': "{{ config(materialized='incremental', unique_key='b') }} select {{ columns() }}",
  });
  editor.open(macro);
  editor.edit(macro, '1 as a, 2 as b', '3 as a');
  await editor.settled();
  const rules = editor.received.flatMap(({ params }) => params?.diagnostics ?? []).map(({ code }) => code);
  const order = [...new Set(rules)].filter((rule) => ['key-not-in-output', 'full-refresh-needed'].includes(rule));
  expect(order).toEqual(['key-not-in-output', 'full-refresh-needed']);
});
