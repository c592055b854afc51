import { expect, test } from 'vitest';
import { filesOfLab, labWith } from '../rehearsal/lab';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';

const LAB = filesOfLab();
const WRONG = 'models/wrong/creation_watermark.sql';
const RIGHT = 'models/right/creation_watermark_repaired.sql';
const PAIR = labWith(LAB, ['creation_watermark', 'creation_watermark_repaired']);
const ONLY_WRONG = labWith(LAB, ['creation_watermark']);

const rehearseIn = (files, ...args: string[]) => runCli(folderOf(files).root, 'rehearse', ...args);
const verdictsIn = ({ stdout }) => JSON.parse(stdout).loads.map(({ name, verdict }) => `${name} ${verdict}`);

test('text ends with the failure: its runs, the wrong value and the clause', () => {
  const { status, stdout } = rehearseIn(PAIR);
  const [holds, fails, tally] = stdout.trimEnd().split('\n\n');
  expect(status).toBe(1);
  expect(holds).toMatch(/^creation_watermark_repaired holds\n {2}It assumes that /);
  expect(fails).toMatch(/^creation_watermark fails when a row of loans is updated\n {2}run 1, /);
  expect(fails).toMatch(/creation_watermark has state .*; a full refresh gives /);
  expect(fails).toContain(`\n  ${WRONG}:4  `);
  expect(tally).toBe('2 loads: 1 fails, 1 holds, 0 not run.');
});

test('loads that are held back for one reason are listed under it, each with its place', () => {
  const moving = (target) =>
    `-- dialect: postgres\ninsert into ${target} (id) select id from inbox where id > last_id();`;
  const { stdout } = rehearseIn({ 'a.sql': moving('orders'), 'b.sql': moving('orders') });
  expect(stdout).toMatch(
    /^2 loads were not run\n {2}Its watermark .*\n {2}Read the .*\n {4}orders \(a\.sql:2\)\n {4}orders \(b\.sql:2\)\n\n/,
  );
  expect(rehearseIn({ 'a.sql': moving('orders') }).stdout).toMatch(/^orders was not run\n {2}Its watermark /);
});

test('assumptions take a line for each input, and none is left out', () => {
  const files = {
    'load.sql': `-- dialect: postgres
      insert into sales (id, town, sold_at) select o.id, s.town, o.sold_at from orders o join shops s on s.id = o.shop_id
      where o.sold_at > (select max(sold_at) from sales) or not exists (select 1 from sales);`,
  };
  const linesOf = (...args) => rehearseIn(files, ...args).stdout.match(/(?<=^ {2}It assumes that ).*/gm);
  expect(linesOf()).toEqual([
    'orders has no updates, deletes, late rows, duplicates or NULL sold_at.',
    'shops has no updates, deletes, duplicates or rows that arrive after those they join.',
    "no row arrives later with the watermark's own value.",
  ]);
  expect(linesOf('--stories')).toHaveLength(5 + 4 + 1);
});

test('two runs give the same JSON', () => {
  const { root } = folderOf(labWith(LAB, ['stale_join', 'snap_clock', 'late_batch']));
  const first = runCli(root, 'rehearse', '--format', 'json');
  expect(verdictsIn(first).sort()).toEqual(['late_batch fails', 'snap_clock fails', 'stale_join fails']);
  expect(runCli(root, 'rehearse', '--format', 'json').stdout).toBe(first.stdout);
});

test('SARIF and GitHub annotations point at the clause', () => {
  const [{ results }] = JSON.parse(rehearseIn(ONLY_WRONG, '--format', 'sarif').stdout).runs;
  expect(results).toMatchObject([{ ruleId: 'failed-rehearsal' }]);
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: WRONG },
    region: { startLine: 4 },
  });
  expect(rehearseIn(ONLY_WRONG, '--format', 'github').stdout).toMatch(
    /^::warning file=.*creation_watermark\.sql,line=4,.*title=failed-rehearsal::creation_watermark fails when /m,
  );
});

test.each([
  [['creation_watermark_repaired'], 0, ['creation_watermark_repaired holds']],
  [['models/wrong'], 1, ['creation_watermark fails']],
  [[WRONG, '--fail-on', 'never'], 0, ['creation_watermark fails']],
  [['--select', 'source:desk.loans+', '--exclude', 'creation_watermark'], 0, ['creation_watermark_repaired holds']],
  [['stg_visits'], 0, []],
])('%j ends with status %i', (args, status, verdicts) => {
  const result = rehearseIn(PAIR, ...args, '--format', 'json');
  expect([result.status, verdictsIn(result)]).toEqual([status, verdicts]);
});

test.each([
  [['no_such_model'], /no_such_model/],
  [['--time-limit', 'soon'], /number of seconds/],
  [['--only-new'], /git|baseline/i],
])('%j is a usage error', (args, message) => {
  const { status, stderr } = rehearseIn(PAIR, ...args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('--only-new fails for what an edit breaks, and not for what was broken', () => {
  const folder = folderOf({});
  folder.commit(PAIR);
  folder.write({ [WRONG]: `${LAB[WRONG]}-- reviewed\n` });
  const before = runCli(folder.root, 'rehearse', '--only-new');
  expect([before.status, before.stdout]).toEqual([0, expect.not.stringContaining('fails when')]);

  folder.write({ [RIGHT]: LAB[WRONG] });
  const after = runCli(folder.root, 'rehearse', '--only-new');
  expect([after.status, after.stdout.match(/^\w+ fails when/gm)]).toEqual([
    1,
    ['creation_watermark_repaired fails when'],
  ]);
});

test.each([
  ['for its file', `-- refresh-lens-ignore-file failed-rehearsal: known\n${LAB[WRONG]}`],
  ['above its clause', LAB[WRONG].replace('{% if', '-- refresh-lens-ignore failed-rehearsal: known\n{% if')],
])('an ignore comment %s keeps the verdict, and clears the status', (_, text) => {
  const result = rehearseIn({ ...ONLY_WRONG, [WRONG]: text }, '--format', 'json');
  expect([result.status, verdictsIn(result)]).toEqual([0, ['creation_watermark fails']]);
});
