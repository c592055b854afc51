// The rules about inputs that change, and rehearsal, check each other.
import { describe, expect, test } from 'vitest';
import { textAt } from '../../server/src/base/source-file';
import { unexplainedFindingOf } from '../../server/src/lint/rehearsed';
import { failuresOf } from '../../server/src/rehearsal/result';
import { subjectsIn } from '../../server/src/rehearsal/subjects/subjects';
import { INPUT_CASES } from '../lint/input-cases';
import { applyFix, findingsIn, workspaceOfExample } from '../support/lint';
import { pathOf } from '../support/workspace';
import { scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

const loadIn = (workspace, files) => subjectsIn(workspace, pathOf(files['load.sql'] ? 'load.sql' : 'models/m.sql'))[0];

describe.each(Object.entries(INPUT_CASES))('%s', (rule, cases) => {
  test.for(cases)('%s', async ([, files, expected, engine]) => {
    const workspace = workspaceOfExample({ files, engine });
    const load = loadIn(workspace, files);
    const rehearsal = await rehearse(load);
    expect(rehearsal.verdict).toBe(expected === 'fixed' || expected === 'warning' ? 'fails' : 'holds');
    expect(unexplainedFindingOf(load, rehearsal, workspace)).toBeUndefined();
    if (expected !== 'fixed') return;
    applyFix(workspace, findingsIn(workspace, rule)[0]);
    expect((await rehearse(loadIn(workspace, files))).verdict).toBe('holds');
  });
});

test.for([
  ['watermark-misses-updates', 'an id', /^id > /, 'This filter goes by id, which an update leaves as it is.'],
  [
    'late-rows-missed',
    'too short a look-back',
    /^ordered_at >= /,
    'This filter goes by ordered_at, not by arrival, and looks back 1 day.',
  ],
  [
    'shared-watermark',
    'a filter after the union',
    /^ordered_at >= /,
    'orders and receipts share this watermark, so the faster moves it past the slower.',
  ],
  [
    'watermark-converted',
    'a zone to the east',
    /^ordered_at >= /,
    "The stored ts is up to 9 hours ahead of the source's time.",
  ],
  [
    'filtered-rows-stay',
    'a status',
    /^status = 'open'$/,
    'This drops the changed row, so nothing replaces the stored one.',
  ],
  [
    'filtered-rows-stay',
    'deletes in a log',
    /^op <> 'd'$/,
    'This drops the latest entry for the key, so nothing replaces the earlier one.',
  ],
  [
    'changing-key',
    'a surrogate key',
    /^/,
    'The key depends on status, so a changed row does not replace its old self.',
  ],
  ['repeated-key', 'a log', /journal/, 'Nothing folds the rows of journal with one account_id into one.'],
  ['dedup-within-batch', 'the first row', /^row_number/, 'This drops duplicates only among the rows of one run.'],
  ['or-escapes-filter', 'an append', /^status = 'a'$/, "This arm of the OR lets a row past the increment's filter."],
] as const)('the story of %s, for %s, names the cause', async ([rule, title, place, message]) => {
  const [, files, , engine] = INPUT_CASES[rule].find(([each]) => each === title);
  const [{ story }] = failuresOf(await rehearse(loadIn(workspaceOfExample({ files, engine }), files)));
  expect([textAt(story.cause.location), story.cause.message]).toEqual([expect.stringMatching(place), message]);
});

test("among a script's loads, a finding explains the failure of just the statement that it is in", async () => {
  const copy = (target, id) => `insert into ${target} select ${id}, updated_at from orders
where updated_at > (select coalesce(max(updated_at), '1900-01-01') from ${target});`;
  // The second fails for its numbering, of which no rule may tell.
  const files = {
    'load.sql': `${copy('first_copy', 'id')}\n${copy('second_copy', 'row_number() over (order by id) as id')}`,
    'refresh-lens.yml': 'tables: {orders: {deletes: true}}\nrules: {window-over-increment: off}',
  };
  const workspace = workspaceOfExample({ files });
  const unexplained = [];
  for (const load of subjectsIn(workspace, pathOf('load.sql')))
    unexplained.push(unexplainedFindingOf(load, await rehearse(load), workspace)?.rule);
  expect(unexplained).toEqual([undefined, 'failed-rehearsal']);
});
