import { expect, test, vi } from 'vitest';
import { hashEditRules } from '../../server/src/lint/rules/edits/hash-rules';
import { parseSql } from '../../server/src/sql/parse';
import { change, workspaceOf } from '../support/workspace';
import { byHand } from './vaults';

vi.mock('../../server/src/sql/parse', { spy: true });

const OTHER = {
  'models/other.sql': "{{ config(materialized='incremental', unique_key='k') }} select md5('unrelated') as k",
};

/** The SQL that the rules about edited hashes parse, over every file. */
function parsedFor(workspace) {
  vi.mocked(parseSql).mockClear();
  for (const path of workspace.files.paths()) hashEditRules.checksIn(workspace, path);
  return vi.mocked(parseSql).mock.calls.map(([text]) => text);
}

test('with no edit, nothing is parsed', () => {
  expect(parsedFor(workspaceOf({ ...byHand(), ...OTHER }, { edit: {} }))).toEqual([]);
});

test('an edit reads only the models around it, and the next keystroke reads the baseline no more', () => {
  const stage = (delimiter) => ({ 'models/stg_customer.sql': byHand({ delimiter })['models/stg_customer.sql'] });
  const workspace = workspaceOf({ ...byHand(), ...OTHER }, { edit: stage(';') });
  const first = parsedFor(workspace);
  expect(first.join()).toContain("concat_ws('||'");
  expect(first.join()).not.toContain('unrelated');
  change(workspace, stage(';;'));
  expect(parsedFor(workspace)).toEqual([expect.stringContaining("concat_ws(';;'")]);
});
