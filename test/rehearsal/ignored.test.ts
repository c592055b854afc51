// A cause that an ignore comment has silenced is not told again as a failed rehearsal.
import { expect, test } from 'vitest';
import { findingOf, unexplainedFindingOf } from '../../server/src/lint/rehearsed';
import { subjectsIn } from '../../server/src/rehearsal/subjects/subjects';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';
import { findingsIn } from '../support/lint';
import { pathOf, workspaceOf } from '../support/workspace';
import { scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

const totals = (table: string, comment = '') => `insert into ${table} (shop, total, seen_at)
select shop, sum(amount), max(placed_at) from orders ${comment}
where placed_at > (select coalesce(max(seen_at), '1900-01-01') from ${table})
group by shop on conflict (shop) do update set total = excluded.total, seen_at = excluded.seen_at;
`;

/** For each load: its verdict, what the command line reports, and what the editor adds to the rules' findings. */
async function toldOf(script: string, files = {}) {
  const workspace = workspaceOf({ 'load.sql': script, ...files }, { settings: { dialect: 'postgres' } });
  const loads = [];
  for (const subject of subjectsIn(workspace, pathOf('load.sql'))) {
    const rehearsal = await rehearse(subject, { onlyExpected: true });
    const findings = [findingOf, unexplainedFindingOf].map((find) => find(subject, rehearsal, workspace)?.rule);
    loads.push([rehearsal.verdict, ...findings]);
  }
  return { warnings: findingsIn(workspace, 'partial-aggregate').length, loads };
}

const IGNORE = '-- refresh-lens-ignore partial-aggregate';
const REPORTED = ['fails', 'failed-rehearsal', undefined];
const SILENT = ['fails', undefined, undefined];

test.each([
  ['no comment', totals('a'), 1, [REPORTED]],
  ['a comment on the line', totals('a', IGNORE), 0, [SILENT]],
  ['a comment for the file', `-- refresh-lens-ignore-file partial-aggregate\n${totals('a')}`, 0, [SILENT]],
  ['a comment for another rule', totals('a', '-- refresh-lens-ignore closed-window'), 1, [REPORTED]],
  ['a comment on one of two loads', totals('a', IGNORE) + totals('b'), 1, [SILENT, REPORTED]],
])('with %s', async (_, script, warnings, loads) => {
  expect(await toldOf(script)).toEqual({ warnings, loads });
});

test('a rule that is turned off says nothing of one load, whose failure is still told', async () => {
  const { loads } = await toldOf(totals('a'), { 'refresh-lens.yml': 'rules: {partial-aggregate: off}' });
  expect(loads).toEqual([['fails', 'failed-rehearsal', 'failed-rehearsal']]);
});

test('the command line says why a failure leaves its status at 0', () => {
  const endOf = (script) => {
    const { status, stdout } = runCli(folderOf({ 'load.sql': script }).root, 'rehearse', '--dialect', 'postgres');
    return [status, stdout.trimEnd().split('\n').at(-1)];
  };
  expect(endOf(totals('a', IGNORE))).toEqual([0, '1 load: 1 fails, 0 hold, 0 not run. 1 failure is silenced.']);
  expect(endOf(totals('a'))).toEqual([1, '1 load: 1 fails, 0 hold, 0 not run.']);
});
