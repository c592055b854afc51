// A server that has lived through a working day must answer as one that has just started.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editorOn, PROJECT } from '../lsp/editing';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';
import { answersOf } from './answers';

const INCREMENTAL = "{{ config(materialized='incremental', unique_key='id') }}\n";
const MODEL_TEXTS = [
  'select 1 as id, 2 as net',
  "select 1 as id, {{ fee() }} as fee, {{ var('rate') }} as rate",
  `${INCREMENTAL}select * from {{ ref('a') }}`,
  `${INCREMENTAL}select id, md5(net::text) as hashdiff from {{ ref('rates') }}`,
  "select net from {{ ref('b') }} join {{ source('raw', 'events') }} using (id)",
  'select {{ ref(',
];
const properties = (key) => `sources: [{name: raw, tables: [{name: events}]}]
models: [{name: b, description: By ${key}., config: {unique_key: ${key}}, columns: [{name: net, tests: [not_null]}]}]`;

/** What each file may hold. It starts with the first. */
const TEXTS = {
  'models/a.sql': MODEL_TEXTS,
  'models/b.sql': [...MODEL_TEXTS.slice(2), ...MODEL_TEXTS.slice(0, 2)],
  'models/marts/c.sql': MODEL_TEXTS.toReversed().slice(1),
  'models/properties.yml': [properties('id'), properties('net'), 'models: ['],
  'macros/fee.sql': ['{% macro fee() %}1{% endmacro %}', "{% macro fee() %}\n{{ ref('c') }}{% endmacro %}"],
  'seeds/rates.csv': ['id,net\n1,2\n', 'id,gross\n1,2\n'],
  'load/events.sql': [
    'insert into raw.events select id from landing',
    'delete from raw.events;\ninsert into raw.events select 1',
  ],
  'dbt_project.yml': ['vars: {rate: 1}', 'models: {+materialized: incremental}', 'model-paths: [models/marts]'].map(
    (rest) => PROJECT['dbt_project.yml'] + rest,
  ),
  'profiles.yml': ['postgres', 'clickhouse'].map(profileFor),
};

const MOVES = [
  ['models/a.sql', 'models/marts/a.sql'],
  ['models/b.sql', 'models/d.sql'],
  ['models/marts', 'models/core'],
  ['load/events.sql', 'models/events.sql'],
].flatMap((move) => [move, move.toReversed()]);

const path = fc.constantFrom(...Object.keys(TEXTS));
const content = path.chain((name) => fc.tuple(fc.constant(name), fc.constantFrom(...TEXTS[name])));
const step = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant('type'), content) },
  { weight: 3, arbitrary: fc.tuple(fc.constant('save'), content) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('move'), fc.constantFrom(...MOVES)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('switchTo'), fc.tuple(fc.constantFrom('main', 'one', 'two'))) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('remove'), fc.tuple(path)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('close'), fc.tuple(path)) },
);

/** What a user does, and what an editor tells the server of it. */
function actionsOn(editor, folder, buffers) {
  const write = (name, text) => {
    folder.write({ [name]: text });
    editor.touched(name);
  };
  return {
    save: write,
    remove: (name) => write(name, null),
    type(name, text) {
      if (buffers.has(name)) editor.edit(name, buffers.get(name), text);
      else editor.open(name, text);
      buffers.set(name, text);
    },
    close: (name) => buffers.delete(name) && editor.close(name),
    move(from, to) {
      if (!existsSync(folder.path(from)) || existsSync(folder.path(to))) return;
      mkdirSync(dirname(folder.path(to)), { recursive: true });
      renameSync(folder.path(from), folder.path(to));
      editor.touched(from, to);
    },
    switchTo(branch) {
      folder.commit();
      const changed = folder.git('diff', '--name-only', '--no-renames', 'HEAD', branch).split('\n').filter(Boolean);
      folder.git('checkout', branch);
      editor.touched(...changed);
    },
  };
}

test('after any edits, moves, deletions and branch switches, the answers are those of a fresh server', async () => {
  const folder = folderOf({});
  folder.commit(Object.fromEntries(Object.entries(TEXTS).map(([name, [text]]) => [name, text])));
  for (const branch of ['one', 'two']) folder.git('branch', branch);
  const editor = await editorOn(folder);
  const buffers = new Map();
  const actions = actionsOn(editor, folder, buffers);

  const afterSteps = async (steps) => {
    for (const [action, args] of steps) {
      actions[action](...args);
      // Leaves results in the server that the next step makes stale.
      await answersOf(editor, buffers.keys());
    }
    const fresh = await editorOn(folder);
    for (const [name, text] of buffers) fresh.open(name, text);
    fresh.touched('dbt_project.yml');
    await fresh.settled();
    const expected = await answersOf(fresh, buffers.keys());
    await expect.poll(() => answersOf(editor, buffers.keys()), { timeout: 20_000, interval: 200 }).toEqual(expected);
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 10 }), afterSteps), {
    numRuns: Number(process.env.HISTORY_RUNS ?? 6),
    endOnFailure: true,
  });
});
