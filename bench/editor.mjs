// Times the built server over the protocol, as an editor would use it.
import { setTimeout as sleep } from 'node:timers/promises';
import { Editor } from '../test/lsp/client.mjs';

export const MODEL_NAME = 'fct_a1_orders';
export const MODEL = `models/marts/a1/${MODEL_NAME}.sql`;
export const STAGE = 'models/staging/a1/stg_a1_customers.sql';
const MACRO = 'macros/audit.sql';

export const KEYSTROKE = 'keystroke to diagnostics';
export const PREVIEW = 'keystroke to preview';
export const IN_A_STAGE = 'keystroke in a stage to its finding';
export const EVERYDAY = ['hover', 'completion', KEYSTROKE];
export const DURING_REHEARSAL = 'keystroke after a pause, during a rehearsal';
export const WITHOUT_REHEARSAL = 'keystroke after a pause, with rehearsal off';
export const BUSY_STATES = ['just after an edit to a macro that every model uses', 'while the workspace is checked'];

const EVERYDAY_SAMPLES = 100;
const OTHER_SAMPLES = 40;
/** The server starts to check the whole workspace a little before this much time has passed since an edit. */
const CHECK_STARTS_MS = 250;
/** A rehearsal starts this long after an edit. */
const REHEARSAL_STARTS_MS = 500;
/** Between two actions, as when typing fast. */
const PAUSE_MS = 15;

export async function timed(action) {
  const start = performance.now();
  const result = await action();
  const ms = performance.now() - start;
  if (result === null || result?.length === 0 || result?.items?.length === 0)
    throw new Error(`${action} gave nothing.`);
  return ms;
}

export async function sample(action, count) {
  const times = [];
  while (times.length < count) {
    times.push(await timed(action));
    await sleep(PAUSE_MS);
  }
  return times;
}

async function untilIdle({ received }) {
  while (!received.findLast(({ method }) => method === 'refreshLens/changed').params.settled) await sleep(PAUSE_MS);
}

/** Each call changes the file to a text that it has not had before. */
export function typist(editor, path, anchor, textOf) {
  let [count, present] = [0, anchor];
  return () => editor.edit(path, present, (present = textOf(count++)));
}

function actionsIn(editor) {
  const uri = editor.uriOf(MODEL);
  const atRef = () => editor.at(MODEL, 'int_a1_order_totals', 3);
  const atColumn = () => editor.at(MODEL, 'orders.item_count', 'orders.'.length);
  const typeInModel = typist(editor, MODEL, 'inner join', (count) => `/* ${count} */ inner join`);
  let typedColumn;
  const typeInStage = typist(editor, STAGE, "'city', 'country'", (count) => {
    typedColumn = `extra_${count}`;
    return `'city', 'country', '${typedColumn}'`;
  });
  // The finding of the keystroke before is shown until the new one is ready, and does not count.
  const namesTypedColumn = ({ code, message }) => code === 'hashdiff-changed' && message.includes(typedColumn);
  const everyday = {
    hover: () => editor.request('textDocument/hover', atRef()),
    completion: () => editor.request('textDocument/completion', atRef()),
    [KEYSTROKE]: () => editor.diagnosticsFor(MODEL, typeInModel()),
  };
  const others = {
    [PREVIEW]: () => (typeInModel(), editor.request('refreshLens/preview', { uri, kind: 'sql' })),
    'keystroke to plan': () => (typeInModel(), editor.request('refreshLens/preview', { uri, kind: 'plan' })),
    'column hover': () => editor.request('textDocument/hover', atColumn()),
    'column completion': () => editor.request('textDocument/completion', atColumn()),
    references: () => editor.request('textDocument/references', { ...atRef(), context: { includeDeclaration: true } }),
    graph: () => editor.request('refreshLens/graph', { uri, depth: 2 }),
    rename: () => editor.request('textDocument/rename', { ...atRef(), newName: 'int_renamed' }),
    format: () =>
      editor.request('textDocument/formatting', { textDocument: { uri }, options: { tabSize: 4, insertSpaces: true } }),
    [IN_A_STAGE]: () => editor.diagnosticsFor(STAGE, typeInStage(), (found) => found.some(namesTypedColumn)),
  };
  return { everyday, others };
}

/** The times of an action in each of the busy states. */
export async function sampleWhileBusy(typeInMacro, action, count) {
  const justAfter = [];
  const whileChecked = [];
  while (justAfter.length < count) {
    typeInMacro();
    await sleep(PAUSE_MS);
    justAfter.push(await timed(action));
    await sleep(CHECK_STARTS_MS);
    whileChecked.push(await timed(action));
  }
  return { justAfter, whileChecked };
}

async function timeWhileBusy(editor, everyday, results) {
  const typeInMacro = typist(editor, MACRO, 'current_timestamp', (count) => `/* ${count} */ current_timestamp`);
  for (const [name, action] of Object.entries(everyday)) {
    const { justAfter, whileChecked } = await sampleWhileBusy(typeInMacro, action, OTHER_SAMPLES);
    results.set(`${name}, ${BUSY_STATES[0]}`, justAfter).set(`${name}, ${BUSY_STATES[1]}`, whileChecked);
  }
}

/** Each keystroke falls a little later into the rehearsal that the one before it set off. */
async function timeAfterPauses(editor, keystroke, results) {
  for (const name of [WITHOUT_REHEARSAL, DURING_REHEARSAL]) {
    editor.configure({ rehearse: name === DURING_REHEARSAL });
    const times = [];
    while (times.length < OTHER_SAMPLES) {
      await sleep(REHEARSAL_STARTS_MS + times.length * 5);
      times.push(await timed(keystroke));
    }
    results.set(name, times);
  }
}

/** Gives the editor once the whole workspace is checked, and adds the times of its start to `results`. */
async function coldStart(folder, results, { server, rehearse = true }) {
  const start = performance.now();
  function note(what) {
    const name = rehearse ? what : `${what}, with rehearsal off`;
    results.set(name, [...(results.get(name) ?? []), performance.now() - start]);
  }
  const editor = await Editor.start(folder, { server, settings: { rehearse } });
  const settled = editor.next('refreshLens/changed', ({ settled }) => settled);
  for (const path of [MACRO, STAGE, MODEL]) editor.open(path);
  await editor.diagnosticsFor(MODEL, 1);
  note('cold start to diagnostics');
  await settled;
  note('cold start to whole workspace checked');
  return editor;
}

/** The samples of each action, by its name. `server` is another build's `cli.js`. */
export async function timeEditor(folder, { alsoBusy, alsoRehearsing, starts = 1, server }) {
  const results = new Map();
  const startAndStop = async (rehearse) => (await coldStart(folder, results, { server, rehearse })).stop();
  for (let start = 1; start < starts; start++) await startAndStop(true);
  for (let start = 0; start < starts; start++) await startAndStop(false);
  const editor = await coldStart(folder, results, { server });

  const { everyday, others } = actionsIn(editor);
  for (const [name, action] of Object.entries({ ...everyday, ...others })) {
    await untilIdle(editor);
    results.set(name, await sample(action, name in everyday ? EVERYDAY_SAMPLES : OTHER_SAMPLES));
  }

  if (alsoRehearsing) await timeAfterPauses(editor, everyday[KEYSTROKE], results);
  if (alsoBusy) await timeWhileBusy(editor, everyday, results);
  const fault = editor.received.find(({ method }) => method === 'window/logMessage');
  await editor.stop();
  if (fault) throw new Error(fault.params.message);
  return results;
}
