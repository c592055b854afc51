import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { folderOf } from '../support/folder';
import { Editor } from './client.mjs';
import { editing, editorOn, problemsOf, PROJECT } from './editing';

const MODEL = 'models/fct.sql';
const SOURCES = 'models/sources.yml';
const STALE_JOIN = `{{ config(materialized='incremental', unique_key='order_id') }}
select orders.order_id, books.genre, orders.updated_at
from {{ source('shop', 'orders') }} as orders
join {{ source('shop', 'books') }} as books on books.book_id = orders.book_id
{% if is_incremental() %}
where orders.updated_at >= (select max(updated_at) - interval '3 days' from {{ this }})
{% endif %}
`;
const sourcesWith = (declaration) => `sources:
  - name: shop
    tables:
      - name: orders
      - name: books
        config: {meta: {refresh_lens: {${declaration}}}}
`;
/** The rule that explains the failure is off, so that the failure is the finding. */
const CHANGING_BOOKS = {
  [MODEL]: STALE_JOIN,
  [SOURCES]: sourcesWith('updates: [genre]'),
  'refresh-lens.yml': 'rules: {unwatched-input: off}',
};
const FAILS = '✗ Fails: Update';
const HOLDS = expect.stringMatching(/^✓ Holds/);
const LINKS = ['Preview', 'Plan', 'Lineage', 'Rehearse'];
const IN_VS_CODE = { settings: {}, options: { hasCommands: true } };

const eventually = (assertions) => vi.waitFor(assertions, { timeout: 100_000, interval: 100 });

const lensesOf = async (editor, path = MODEL) =>
  (await editor.request('textDocument/codeLens', { textDocument: { uri: editor.uriOf(path) } })).map(
    ({ command }) => command.title,
  );

const showsVerdict = (editor, verdict, path = MODEL) =>
  eventually(async () => expect((await lensesOf(editor, path))[0]).toEqual(verdict));

const pageOf = (editor, path = MODEL) =>
  eventually(async () => {
    const page = await editor.request('refreshLens/rehearsal', { uri: editor.uriOf(path) });
    expect(page.progress).toBeUndefined();
    return page;
  });

async function opened(files, options = IN_VS_CODE) {
  const { editor, folder } = await editing(files, options);
  editor.open(MODEL);
  return { editor, folder };
}

function childrenOf({ pid }) {
  const table = execFileSync('ps', ['-A', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' });
  const rows = table.split('\n').map((row) => row.trim().split(/\s+/));
  return rows
    .filter((row) => row[0] === String(pid) && row.at(-1).endsWith('cli-duckdb.js'))
    .map((row) => Number(row[1]));
}

const rehearsalsSoFar = (editor) => editor.received.filter(({ method }) => method === 'refreshLens/rehearsed').length;

/** Longer than the pause after which a rehearsal starts. */
const waitOutThePause = () => setTimeout(1500);

it('shows the verdict in a lens and on the filter, and follows edits of the model and of its inputs', async () => {
  const { editor } = await opened(CHANGING_BOOKS);
  await showsVerdict(editor, FAILS);
  await eventually(() => expect(problemsOf(editor)).toContain(`${MODEL}:6 failed-rehearsal`));
  expect((await lensesOf(editor)).slice(2)).toEqual(LINKS);
  const { textDocument, position } = editor.at(MODEL, 'orders.updated_at >=', 1);
  const range = { start: position, end: position };
  const actions = await editor.request('textDocument/codeAction', {
    textDocument,
    range,
    context: { diagnostics: [] },
  });
  expect(actions.map(({ title }) => title)).toEqual(
    expect.arrayContaining(['Show the rows that go wrong', 'Silence failed-rehearsal for this line']),
  );

  const version = editor.edit(MODEL, 'where orders.updated_at', 'where greatest(orders.updated_at, books.updated_at)');
  const { diagnostics } = await editor.diagnosticsFor(MODEL, version);
  expect(diagnostics.map(({ code }) => code)).not.toContain('failed-rehearsal');
  expect(await lensesOf(editor)).not.toContain(FAILS);
  await showsVerdict(editor, HOLDS);

  editor.edit(MODEL, 'greatest(orders.updated_at, books.updated_at)', 'orders.updated_at');
  await showsVerdict(editor, FAILS);
  editor.open(SOURCES);
  editor.edit(SOURCES, '[genre]', 'false');
  await showsVerdict(editor, HOLDS);
  expect(problemsOf(editor).join()).not.toContain('failed-rehearsal');
});

it('keeps a verdict while its inputs stay the same, and drops it for a macro that only a rehearsal reaches', async () => {
  const { editor } = await opened({
    ...CHANGING_BOOKS,
    [MODEL]: STALE_JOIN.replace(
      'where orders.updated_at',
      'where {% if run_started_at.year == 2024 %}{{ changed_at() }}{% else %}orders.updated_at{% endif %}',
    ),
    'macros/changed_at.sql': '{% macro changed_at() %}orders.updated_at{% endmacro %}',
    'models/other.sql': 'select 1 as one',
  });
  await showsVerdict(editor, FAILS);
  const before = rehearsalsSoFar(editor);
  editor.open('models/other.sql');
  editor.edit('models/other.sql', '1', '2');
  editor.close(MODEL);
  await waitOutThePause();
  editor.open(MODEL);
  await waitOutThePause();
  expect((await lensesOf(editor))[0]).toBe(FAILS);
  expect(rehearsalsSoFar(editor)).toBe(before);

  editor.open('macros/changed_at.sql');
  editor.edit('macros/changed_at.sql', 'orders.updated_at', 'current_timestamp');
  await showsVerdict(editor, HOLDS);
});

it('ends with the answer of a fresh server, whenever edits fall within a rehearsal', async () => {
  const { editor } = await opened(CHANGING_BOOKS);
  const fresh = await pageOf(editor);
  editor.open(SOURCES);
  for (const delay of [520, 560, 620, 700, 850]) {
    editor.edit(MODEL, 'books.genre', 'books.title, books.genre');
    await setTimeout(delay);
    editor.edit(SOURCES, 'name: books', 'name: titles');
    editor.edit(MODEL, 'books.title, ', '');
    await setTimeout(delay);
    editor.edit(SOURCES, 'name: titles', 'name: books');
  }
  expect(await pageOf(editor)).toEqual(fresh);
});

it('leaves a failure to the rule that explains it, but not to any other', async () => {
  const appends = STALE_JOIN.replace(", unique_key='order_id'", '');
  const { editor } = await opened({ ...CHANGING_BOOKS, [MODEL]: appends });
  await showsVerdict(editor, expect.stringMatching(/^✗/));
  await waitOutThePause();
  expect(problemsOf(editor).join()).toContain('watermark-overlap');
  expect(problemsOf(editor).join()).not.toContain('failed-rehearsal');

  const other = await opened({
    ...CHANGING_BOOKS,
    'refresh-lens.yml': 'rules: {null-watermark: warning, unwatched-input: off}',
  });
  await eventually(() => expect(problemsOf(other.editor).join()).toMatch(/failed-rehearsal.*null-watermark/));
});

it('gives the page a grid, the rows of each story and its cause', async () => {
  const { editor } = await opened(CHANGING_BOOKS);
  const { report } = await pageOf(editor);
  const [, { scenarios, rows }] = report.grids;
  const update = scenarios.findIndex(({ title }) => title === 'Update');
  const [failure] = report.differences;
  expect(rows.find(({ name }) => name === 'books').cells[update]).toEqual({ outcome: 'fails', difference: failure.id });
  expect(failure.cause).toMatchObject({ label: 'fct.sql:6', uri: editor.uriOf(MODEL), line: 5 });

  const markedIn = ({ columns, rows: [{ cells }] }) =>
    cells.flatMap(({ text, isMarked }, index) => (isMarked ? `${columns[index]} ${text}` : []));
  const updated = failure.runs.at(-1).tables.find(({ title }) => title === 'books');
  const [stored, expected] = failure.ending.map(markedIn);
  expect(expected).toEqual([expect.stringMatching(/^genre /)]);
  expect(markedIn(updated)).toEqual(expected);
  expect(stored).not.toEqual(expected);
});

it.each([
  ['Rows of books never change', 'holds', 'ruled-out'],
  ['They do', 'fails', 'fails'],
])('declares "%s", after which the load %s', async (title, verdict, outcome) => {
  const { editor, folder } = await opened({ [MODEL]: STALE_JOIN, [SOURCES]: sourcesWith('') });
  const { differences } = (await pageOf(editor)).report;
  const { actions } = differences.find((each) => each.title === 'It assumes that the rows of books never change');
  const { declaration } = actions.find((action) => action.title === title);
  const { edit } = await editor.request('refreshLens/declare', { ...declaration, uri: editor.uriOf(MODEL) });
  const document = TextDocument.create('', 'yaml', 1, readFileSync(folder.path(SOURCES), 'utf8'));
  editor.open(SOURCES, TextDocument.applyEdits(document, edit.documentChanges[0].edits));
  await eventually(async () => {
    const { report } = await pageOf(editor);
    const [, { scenarios, rows }] = report.grids;
    const cell = rows.find(({ name }) => name === 'books').cells[
      scenarios.findIndex((each) => each.title === 'Update')
    ];
    expect([report.verdict, cell.outcome]).toEqual([verdict, outcome]);
  });
});

it('rehearses each load of a script, and declares its tables in a new refresh-lens.yml', async () => {
  const load = (target) => `insert into ${target} select id, amount, created_at from raw.orders
where created_at > (select coalesce(max(created_at), '1900-01-01') from ${target});\n`;
  const folder = folderOf({ 'load.sql': load('dw.orders') + load('dw.copies') });
  const editor = await editorOn(folder, { ...IN_VS_CODE, settings: { dialect: 'postgres' } });
  const uri = editor.uriOf('load.sql');
  editor.open('load.sql');
  const verdicts = async () => (await lensesOf(editor, 'load.sql')).filter((title) => /^[✓✗]/.test(title));
  await eventually(async () => expect(await verdicts()).toEqual([HOLDS, HOLDS]));

  const { name, loads, report } = await editor.request('refreshLens/rehearsal', { uri, line: 3 });
  expect([name, loads.length]).toEqual(['dw.copies', 2]);
  const { declaration } = report.differences
    .flatMap(({ actions }) => actions)
    .find((action) => action.declaration.key === 'deletes' && action.declaration.value);
  const [created] = (await editor.request('refreshLens/declare', { ...declaration, uri })).newFiles;
  folder.write({ [editor.pathOf(created.uri)]: created.text });
  editor.touched('refresh-lens.yml');
  const fails = '✗ Fails: Delete';
  await eventually(async () => expect(await verdicts()).toEqual([fails, fails]));
  await eventually(() => expect(problemsOf(editor).filter((each) => /deleted-rows-stay/.test(each))).toHaveLength(2));
  expect(problemsOf(editor).join()).not.toContain('failed-rehearsal');
});

it('gives the reason and the remedy for a half-typed model', async () => {
  const { editor } = await opened({ ...CHANGING_BOOKS, [MODEL]: STALE_JOIN.replace('books.genre', '{{ nothing() }}') });
  await showsVerdict(editor, 'Not run');
  const reason = expect.stringMatching(/^The template does not render/);
  expect((await pageOf(editor)).report.notRun).toEqual({ reason, remedy: 'Correct it.' });
});

it('rehearses nothing in an untrusted workspace, even on request', async () => {
  const { editor } = await opened(CHANGING_BOOKS, { settings: {}, options: { hasCommands: true, trusted: false } });
  expect((await pageOf(editor)).report.notRun.remedy).toBe('Trust the workspace.');
  await waitOutThePause();
  expect((await lensesOf(editor)).slice(1)).toEqual(LINKS);
  expect(childrenOf(editor.process)).toEqual([]);
});

it('says so where DuckDB cannot load, and does all else', async () => {
  const installation = folderOf({});
  cpSync('dist', installation.root, {
    recursive: true,
    filter: (path) => !/node_modules|code-cache|\.map$/.test(path),
  });
  const { editor } = await opened(CHANGING_BOOKS, { ...IN_VS_CODE, server: installation.path('cli.js') });
  await showsVerdict(editor, 'Not run');
  expect((await pageOf(editor)).report.notRun.reason).toMatch(/^DuckDB cannot be loaded here/);
  const { diagnostics } = await editor.diagnosticsFor(MODEL, editor.edit(MODEL, "'books'", "'boks'"));
  expect(diagnostics.map(({ code }) => code)).toContain('unknown-source');
});

it('answers while a query has no end, and recovers once the model is mended', async () => {
  const endless = '(with recursive r(n) as (select 1 union all select n from r) select count(*) from r)';
  const { editor } = await opened({
    ...CHANGING_BOOKS,
    [MODEL]: STALE_JOIN.replace('books.genre', `${endless} as n, books.genre`),
  });
  await eventually(() => expect(childrenOf(editor.process)).toHaveLength(1));
  await setTimeout(4000);
  expect((await lensesOf(editor))[0]).toBe('Rehearsing…');
  editor.edit(MODEL, `${endless} as n, `, '');
  await showsVerdict(editor, FAILS);
});

it('rehearses only on request when the setting is off', async () => {
  const { editor } = await opened(CHANGING_BOOKS, { ...IN_VS_CODE, settings: { rehearse: false } });
  await waitOutThePause();
  expect((await lensesOf(editor)).slice(1)).toEqual(LINKS);
  expect(childrenOf(editor.process)).toEqual([]);

  expect((await pageOf(editor)).report.verdict).toBe('fails');
  editor.notify('refreshLens/rehearsalClosed');
  await eventually(async () => expect((await lensesOf(editor)).slice(1)).toEqual(LINKS));
  await eventually(() => expect(problemsOf(editor).join()).not.toContain('failed-rehearsal'));
  editor.configure({});
  await showsVerdict(editor, FAILS);
});

it('ends DuckDB when it is idle, and when the server ends', async () => {
  const editor = await Editor.start(folderOf({ ...PROJECT, ...CHANGING_BOOKS }).root);
  editor.open(MODEL);
  await showsVerdict(editor, FAILS);
  expect(childrenOf(editor.process)).toHaveLength(1);
  await eventually(() => expect(childrenOf(editor.process)).toEqual([]));

  editor.edit(MODEL, 'books.genre', 'books.title, books.genre');
  await showsVerdict(editor, FAILS);
  const [duckdb] = childrenOf(editor.process);
  await editor.stop();
  // An orphan that nothing has reaped yet is listed with no arguments.
  await eventually(() =>
    expect(execFileSync('ps', ['-A', '-o', 'pid=,args='], { encoding: 'utf8' })).not.toMatch(
      new RegExp(`^ *${duckdb} .*cli-duckdb`, 'm'),
    ),
  );
});

it('finds the example’s one stale join, which the walkthrough’s repair mends', async () => {
  const folder = folderOf({});
  cpSync('examples/warehouse', folder.root, { recursive: true });
  const editor = await editorOn(folder, IN_VS_CODE);
  const path = 'models/marts/fct_orders.sql';
  editor.open(path);
  await showsVerdict(editor, FAILS, path);
  const [, repair] = /```sql\n(.*)\n```/.exec(readFileSync('client/walkthrough/repair.md', 'utf8'));
  editor.edit(path, 'where orders.updated_at', `where ${repair}`);
  for (const other of [
    path,
    'models/vault/hub_customer.sql',
    'models/vault/sat_customer.sql',
    'snapshots/book_prices.sql',
  ]) {
    if (other !== path) editor.open(other);
    await showsVerdict(editor, HOLDS, other);
  }
});
