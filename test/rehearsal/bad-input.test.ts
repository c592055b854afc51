import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../../server/src/rehearsal/rehearse';
import { subjectOfNode } from '../../server/src/rehearsal/subjects/model';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { nodeOf, workspaceOf } from '../support/workspace';
import { filesOfLab, labWith } from './lab';
import { newEngine } from './rehearsals';

const LAB = filesOfLab();
const PROJECT = labWith(LAB, []);
const SOUND = LAB['models/right/watermark_renamed_repaired.sql'];
const VISITS = "{{ source('desk', 'visits') }}";
const PRIVATE_TEXT = 'kept-in-a-file';

const model = (sql: string, config = '') =>
  `{{ config(materialized='incremental', unique_key='visit_id'${config}) }}\n${sql}`;
const withHook = (hook: string) => model(`select visit_id from ${VISITS}`, `, pre_hook="${hook}"`);

const ENDLESS = model(`with recursive n as (select 1 as i union all select i + 1 from n)
  select visit_id, (select max(i) from n) as most from ${VISITS}`);

const asModels = (texts: Record<string, string>) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [`models/${name}.sql`, text]));

function loadsIn(folder, ...args: string[]) {
  const { stdout } = runCli(folder.root, 'rehearse', '--format', 'json', ...args);
  return Object.fromEntries(JSON.parse(stdout).loads.map((load) => [load.name, load]));
}

const outcomesOf = (loads) =>
  Object.fromEntries(Object.values(loads).map(({ name, verdict, notRun }) => [name, notRun?.kind ?? verdict]));

test('SQL that reaches for a file, a database or an extension is refused, and touches nothing', () => {
  const folder = folderOf({ ...PROJECT, 'private.csv': `visit_id\n${PRIVATE_TEXT}\n` });
  const [file, other] = [folder.path('private.csv'), folder.path('other.duckdb')];
  const refused = {
    reads_csv: model(`select visit_id from read_csv('${file}')`),
    reads_text: model(`select visit_id, (select max(content) from read_text('${file}')) as body from ${VISITS}`),
    reads_by_name: model(`select visit_id from '${file}'`),
    lists_files: model(`select file as visit_id from glob('${folder.path('*')}')`),
    queries_file: model(
      `{% if execute %}{% do run_query("select * from read_csv('${file}')") %}{% endif %} select visit_id from ${VISITS}`,
    ),
    copies_in: withHook(`{% if is_incremental() %} copy {{ this }} from '${file}' {% endif %}`),
    attaches: withHook(`attach '${other}' as other`),
    installs: withHook(`install '${folder.path('own.duckdb_extension')}'`),
    loads: withHook(`load '${folder.path('own.duckdb_extension')}'`),
  };
  // An export changes no row of the table, so it is passed over.
  const exports = withHook(`copy (select 1) to '${folder.path('written.csv')}'`);
  folder.write(asModels({ ...refused, exports, sound: SOUND }));
  const listing = () => readdirSync(folder.root, { recursive: true }).sort();
  const before = listing();

  const loads = loadsIn(folder);
  expect(outcomesOf(loads)).toEqual({
    ...Object.fromEntries(Object.keys(refused).map((name) => [name, 'reaches-outside'])),
    exports: 'holds',
    sound: 'holds',
  });
  expect(JSON.stringify(loads)).not.toContain(PRIVATE_TEXT);
  expect(listing()).toEqual(before);
});

test('DuckDB itself refuses files, extensions and new settings', async () => {
  const folder = folderOf({ 'private.csv': PRIVATE_TEXT });
  const engine = newEngine();
  onTestFinished(() => engine.close());
  await engine.withDatabase(async (database) => {
    for (const sql of [
      `select * from read_text('${folder.path('private.csv')}')`,
      `copy (select 1) to '${folder.path('written.csv')}'`,
      `attach '${folder.path('other.duckdb')}'`,
      `load '${folder.path('own.duckdb_extension')}'`,
      "set memory_limit = '1GB'",
    ]) {
      await expect(database.run([{ sql }]), sql).rejects.toThrow(/disabled|locked/);
    }
  });
  expect(readdirSync(folder.root)).toEqual(['private.csv']);
});

test('a load that never ends is stopped, and so is one that fills memory', () => {
  const swelling =
    model(`with recursive n as (select 'ab' as s, 1 as i union all select s || s, i + 1 from n where i < 31)
    select visit_id, (select max(i) from n where s like '%c') as most from ${VISITS}`);
  const folder = folderOf({ ...PROJECT, ...asModels({ endless: ENDLESS, swelling, then_sound: SOUND }) });
  expect(loadsIn(folder, 'endless', '--time-limit', '0.5').endless.notRun.reason).toMatch(/ran out of time/);
  const loads = loadsIn(folder, 'swelling', 'then_sound');
  expect([loads.swelling.notRun?.reason, loads.then_sound.verdict]).toEqual([
    expect.stringMatching(/ran out of memory/),
    'holds',
  ]);
});

test('a load that never ends is tried once, and the engine goes on', async () => {
  const engine = newEngine({ seconds: 0.5 });
  onTestFinished(() => engine.close());
  let attempts = 0;
  const counting = {
    withDatabase(work) {
      attempts++;
      return engine.withDatabase(work);
    },
  };
  // With a view before it, there is a second way to make up its rows.
  const workspace = workspaceOf({
    ...PROJECT,
    'models/endless.sql': ENDLESS.replace(VISITS, "{{ ref('stg_visits') }}"),
  });
  const { notRun } = await rehearse(subjectOfNode(nodeOf(workspace, 'endless')), counting);
  expect([notRun?.kind, attempts]).toEqual(['engine', 1]);
  expect(await engine.withDatabase((database) => database.run([{ sql: 'select 1' }]))).toEqual([[['1']]]);
});

test("the death of DuckDB's process costs one rehearsal", async () => {
  const folder = folderOf({
    'program.cjs': `require('fs').writeFileSync(__dirname + '/pid', String(process.pid));
      require(${JSON.stringify(resolve('dist/cli-duckdb.js'))});`,
  });
  const engine = newEngine({ program: folder.path('program.cjs') });
  onTestFinished(() => engine.close());
  const subject = subjectOfNode(nodeOf(workspaceOf({ ...PROJECT, 'models/sound.sql': SOUND }), 'sound'));
  let requests = 0;
  const dying = (database) => ({
    run(commands) {
      if (++requests === 4) process.kill(Number(readFileSync(folder.path('pid'), 'utf8')), 'SIGKILL');
      return database.run(commands);
    },
  });
  const killedMidway = { withDatabase: (work) => engine.withDatabase((database) => work(dying(database))) };
  expect((await rehearse(subject, killedMidway)).notRun?.reason).toMatch(/DuckDB stopped/);
  expect((await rehearse(subject, engine, { onlyExpected: true })).verdict).toBe('holds');
});

test('CRLF and a BOM change nothing', () => {
  const files = labWith(LAB, ['removed_rows', 'snap_creation']);
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  const clean = loadsIn(folderOf(files));
  expect(outcomesOf(clean)).toEqual({ removed_rows: 'fails', snap_creation: 'fails' });
  expect(loadsIn(folderOf(Object.fromEntries(saved)))).toEqual(clean);
});

test('a half-typed model is not run, says why, and costs no other', () => {
  const halfTyped = {
    open_tag: model(`select visit_id from ${VISITS} {% if is_incremental() %} where`),
    open_source: model("select visit_id from {{ source('desk', "),
    open_filter: model(`select visit_id from ${VISITS} {% if is_incremental() %} where entered_at > {% endif %}`),
    open_bracket: model(`select visit_id, coalesce(minutes, from ${VISITS}`),
    open_quote: model(`select visit_id, 'a from ${VISITS}`),
    no_table: model('select visit_id from'),
    no_query: model(''),
  };
  const { sound, ...others } = loadsIn(folderOf({ ...PROJECT, ...asModels({ ...halfTyped, sound: SOUND }) }));
  expect(sound.verdict).toBe('holds');
  expect(outcomesOf(others)).toEqual(
    Object.fromEntries(Object.keys(halfTyped).map((name) => [name, expect.stringMatching(/^(invalid|unread)-sql$/)])),
  );
});
