// Each story of a rehearsal happens with real dbt too. REHEARSAL_LAB names the folder of another lab to replay on DuckDB.
import { beforeAll, describe, expect, test } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { filesOfLab, loadsOfLab } from '../rehearsal/lab';
import { rehearsalsOf } from '../rehearsal/rehearsals';
import { expectSameEnding } from '../rehearsal/replay';
import { workspaceOf } from '../support/workspace';
import type { TestedAdapter } from './harness/project';
import { replayWithDbt, type ToldLoad } from './harness/replay';

/** These are valid there, and do not ask the server for the time. */
const ON_POSTGRES = [
  'children_filtered',
  'stale_join',
  'null_key',
  'watermark_renamed',
  'lifetime_total',
  'previous_row',
  'hub_member',
  'snap_filter',
];

function filesOnPostgres() {
  const files = filesOfLab();
  return {
    ...files,
    'profiles.yml': files['profiles.yml'].replace('duckdb, path: library.duckdb', 'postgres, dbname: dw'),
  };
}

const LABS: [TestedAdapter, Record<string, string>, (load) => boolean][] = [
  ['duckdb', filesOfLab(process.env.REHEARSAL_LAB), ({ label }) => label !== 'right'],
  ['postgres', filesOnPostgres(), ({ name }) => ON_POSTGRES.includes(name)],
];

describe.each(LABS)('on %s', (adapter, files, isReplayed) => {
  const loads = loadsOfLab(files).filter(isReplayed);
  const told = new Map<string, ToldLoad>();
  let replay: Awaited<ReturnType<typeof replayWithDbt>>;

  beforeAll(async () => {
    const workspace = workspaceOf(files);
    const namesOf = (wanted: string) => loads.filter(({ label }) => label === wanted).map(({ name }) => name);
    const rehearsals = [
      ...(await rehearsalsOf(workspace, namesOf('wrong'), { onlyExpected: true })),
      ...(await rehearsalsOf(workspace, namesOf('fragile'))),
    ];
    for (const { name, path, label, scenario } of loads) {
      const rehearsal = rehearsals.find((each) => each.name === name)!;
      const { scenarios, inputs } = rehearsal;
      const shown =
        label === 'wrong' ? failuresOf(rehearsal)[0] : scenarios.find((each) => each.name === scenario && each.story);
      if (shown?.story) told.set(name, { name, path, story: shown.story, inputs: inputs.map(({ id }) => id) });
    }
    replay = await replayWithDbt(files, [...told.values()], adapter);
  }, 1_200_000);

  test.each(loads)('$name ends as its story does', async ({ name }) => {
    expect([...told.keys()]).toContain(name);
    const { ending } = told.get(name)!.story;
    if (ending.kind === 'error') {
      expect(replay.errorsOf(name)).toEqual([{ run: ending.run, message: expect.stringMatching(/aggregate|merge/i) }]);
      return;
    }
    expect(replay.errorsOf(name)).toEqual([]);
    expectSameEnding(ending, await replay.tableOf(name), await replay.rebuiltOf(name));
  });
});
