import { describe, expect, it } from 'vitest';
import { planOf } from '../../server/src/plan/plan';
import { nodeOf } from '../support/workspace';
import { dbtProject } from './harness/project';

const KEY = "unique_key='id'";
const TEXT = "incremental_predicates='2 > 1'";
const BOTH = "merge_update_columns=['amount'], merge_exclude_columns=['id']";
const BATCHED = "incremental_strategy='microbatch', event_time='at_time', batch_size='day', begin='2024-05-06'";

const CONFIGS = {
  no_such_strategy: "incremental_strategy='upsert'",
  not_on_adapter: "incremental_strategy='insert_overwrite'",
  text_deleted: `${KEY}, ${TEXT}`,
  text_appended: TEXT,
  text_merged: `incremental_strategy='merge', ${KEY}, ${TEXT}`,
  text_merged_keyless: `incremental_strategy='merge', ${TEXT}`,
  text_batched: `${BATCHED}, ${KEY}, ${TEXT}`,
  text_batched_keyless: `${BATCHED}, ${TEXT}`,
  both_deleted: `${KEY}, ${BOTH}`,
  both_merged: `incremental_strategy='merge', ${KEY}, ${BOTH}`,
  both_merged_keyless: `incremental_strategy='merge', ${BOTH}`,
};

const FILES = Object.fromEntries(
  Object.entries(CONFIGS).map(([name, config]) => [
    `models/${name}.sql`,
    `{{ config(materialized='incremental', ${config}) }} select 1 as id, 2 as amount, timestamp '2024-05-06' as at_time`,
  ]),
);

describe.each(['postgres', 'duckdb'] as const)('on %s', (adapter) => {
  it('the plan has a fault where the run fails', async () => {
    const project = await dbtProject(FILES, adapter);
    const workspace = project.workspace();
    for (const run of ['first', 'incremental'] as const) {
      const { errors } = await project.attempt(
        'run',
        '--event-time-start',
        '2024-05-06',
        '--event-time-end',
        '2024-05-07',
      );
      const failed = new Set(errors.join().match(/(?<=: in model )\w+/g));
      const foretold = Object.keys(CONFIGS).filter((name) => planOf(nodeOf(workspace, name), run).fault);
      expect(new Set(foretold), run).toEqual(failed);
    }
  });
});
