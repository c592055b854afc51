import { beforeAll, expect, test } from 'vitest';
import { failuresOf, type Rehearsal } from '../../server/src/rehearsal/result';
import { workspaceOf } from '../support/workspace';
import { filesOfLab, loadsOfLab } from './lab';
import { rehearsalsOf } from './rehearsals';

const files = filesOfLab();
const loads = loadsOfLab(files);
const labelled = (wanted: string) => loads.filter(({ label }) => label === wanted);
const rehearsals = new Map<string, Rehearsal>();

beforeAll(async () => {
  const workspace = workspaceOf(files);
  for (const label of ['wrong', 'right', 'fragile']) {
    const names = labelled(label).map(({ name }) => name);
    const found = await rehearsalsOf(workspace, names, { shrinks: 'none', onlyExpected: label !== 'fragile' });
    for (const rehearsal of found) rehearsals.set(rehearsal.name, rehearsal);
  }
}, 600_000);

test.each(labelled('wrong'))('$name fails in $scenario', ({ name, scenario }) => {
  const rehearsal = rehearsals.get(name)!;
  expect(rehearsal.verdict).toBe('fails');
  expect(failuresOf(rehearsal).map(({ name }) => name)).toContain(scenario);
});

test.each(labelled('right'))('$name holds', ({ name }) => {
  const rehearsal = rehearsals.get(name)!;
  expect(rehearsal.notRun?.reason ?? failuresOf(rehearsal)[0]?.story?.summary ?? rehearsal.verdict).toBe('holds');
});

test.each(labelled('fragile'))('$name differs in $scenario', ({ name, scenario }) => {
  expect(rehearsals.get(name)!.scenarios).toContainEqual(
    expect.objectContaining({ name: scenario, result: 'differs' }),
  );
});
