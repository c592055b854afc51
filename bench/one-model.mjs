// A rehearsal, a unit test, rows and an impact for one model, by command and over the protocol, as its project grows.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Editor } from '../test/lsp/client.mjs';
import { MODEL, MODEL_NAME, sample, typist } from './editor.mjs';
import { ours, reporting, timeInTurn } from './process.mjs';
import { writeFiles } from './project.mjs';
import { duration, median, printTable } from './statistics.mjs';

const EDITS = 5;
const TEST_FILE = 'models/unit_test.yml';
const UNIT_TEST = `unit_tests:
  - name: joins_the_customer
    model: ${MODEL_NAME}
    overrides: {macros: {is_incremental: false}}
    given:
      - {input: "ref('int_a1_order_totals')", rows: [{order_id: 1, customer_id: 2}]}
      - {input: "ref('int_a1_customers')", rows: [{customer_id: 2, country: Peru}]}
    expect:
      rows: [{order_id: 1, country: Peru}]
`;

function confirm(isDone, what, answer) {
  if (!isDone) throw new Error(`${what}:\n${JSON.stringify(answer).slice(0, 2000)}`);
}

function confirmVerdict(text) {
  const { loads } = JSON.parse(text);
  confirm(loads.length === 1 && loads[0].verdict !== 'not-run', 'The model was not rehearsed', loads);
}

const confirmPass = (tests) => confirm(tests[0]?.status === 'pass', 'The test did not pass', tests);

const COMMANDS = [
  { ...reporting(ours('rehearse', MODEL_NAME, '--format', 'json')), name: '`rehearse`', read: confirmVerdict },
  { ...ours('test', '--format', 'json'), name: '`test`', read: (text) => confirmPass(JSON.parse(text).tests) },
  { ...ours('show', MODEL_NAME), name: '`show`' },
];

async function verdictIn(editor) {
  for (;;) {
    const announced = editor.next('refreshLens/rehearsed');
    const [lens] = await editor.request('textDocument/codeLens', { textDocument: { uri: editor.uriOf(MODEL) } });
    if (/^(✓ Holds|✗ Fails)/.test(lens.command.title)) return;
    await announced;
  }
}

/** Each sample gives the model other SQL first, so no result can be remembered. */
async function timeInEditor(folder) {
  const editor = await Editor.start(folder, { options: { hasCommands: true, showsImpact: true } });
  const settled = editor.next('refreshLens/changed', (params) => params.settled);
  editor.open(MODEL);
  await settled;
  const [{ key }] = await editor.request('refreshLens/unitTests', {});
  // The new column's name tells the impact of this edit from that of the one before.
  let column;
  const type = typist(
    editor,
    MODEL,
    'orders.amount,',
    (count) => `orders.amount, 1 as ${(column = `extra_${count}`)},`,
  );
  const actions = {
    "Edit to the rehearsal's verdict": () => verdictIn(editor),
    'Edit to the Impact view': () => editor.next('refreshLens/impact', (view) => JSON.stringify(view).includes(column)),
    'Edit to the result of a unit test': async () =>
      confirmPass(await editor.request('refreshLens/runUnitTests', { keys: [key] })),
    async 'Edit to *Show Rows*'() {
      const page = await editor.request('refreshLens/rows', { uri: editor.uriOf(MODEL) });
      confirm(page.rows?.rows.length > 0, 'There were no rows', page);
    },
  };
  const results = [];
  for (const [name, action] of Object.entries(actions))
    results.push({ name, ms: median(await sample(() => (type(), action()), EDITS)) });
  await editor.stop();
  return results;
}

export async function printOneModelTable(projects, runs) {
  const columns = [];
  for (const { folder } of projects) {
    writeFiles(folder, { [TEST_FILE]: UNIT_TEST });
    columns.push([...timeInTurn(COMMANDS, folder, runs), ...(await timeInEditor(folder))]);
    rmSync(join(folder, TEST_FILE));
  }
  printTable(
    'One model, as its project grows',
    ['Work', ...projects.map(({ label }) => label)],
    columns[0].map(({ name }, row) => [name, ...columns.map((column) => duration(column[row].ms))]),
  );
}
