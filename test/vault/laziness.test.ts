import { expect, test, vi } from 'vitest';
import { hashEditRules } from '../../server/src/lint/rules/edits';
import { change, pathOf, workspaceOf } from '../support/workspace';
import { byHand } from './vaults';

const [STAGE, OTHER] = ['models/stg_customer.sql', 'models/other.sql'];
const FILES = { ...byHand(), [OTHER]: "{{ config(materialized='incremental', unique_key='k') }} select md5('a') as k" };

/** The files of the baseline that the rules about edited hashes read, once it is known which files differ. */
function baselineReads(workspace) {
  const baseline = workspace.baseline.get();
  baseline.changedPaths();
  const get = vi.spyOn(baseline.workspace.files, 'get');
  for (const path of workspace.files.paths()) hashEditRules.checksIn(workspace, path);
  const paths = get.mock.calls.map(([path]) => path);
  get.mockRestore();
  return paths;
}

test('with no edit, the baseline is not read', () => {
  expect(baselineReads(workspaceOf(FILES, { edit: {} }))).toEqual([]);
});

test('an edit reads only the models around it, and the next keystroke no other model', () => {
  const stage = (delimiter) => ({ [STAGE]: byHand({ delimiter })[STAGE] });
  const workspace = workspaceOf(FILES, { edit: stage(';') });
  const first = baselineReads(workspace);
  expect(first).toContain(pathOf('models/sat_customer.sql'));
  expect(first).not.toContain(pathOf(OTHER));
  change(workspace, stage(';;'));
  expect(new Set(baselineReads(workspace).filter((path) => path.endsWith('.sql')))).toEqual(new Set([pathOf(STAGE)]));
});
