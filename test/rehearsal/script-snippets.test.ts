// No script that we offer may fail its own rehearsal.
import { expect, test } from 'vitest';
import { accept, snippetsFor } from '../snippets/typing';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

test.each(['postgres', 'clickhouse'])('the scripts for %s', async (dialect) => {
  const failures = [];
  let holding = 0;
  for (const [name, snippet] of snippetsFor(dialect)) {
    for (const load of loadsIn(dialect, accept(snippet))) {
      const rehearsal = await rehearse(load);
      if (rehearsal.verdict === 'holds') holding++;
      if (rehearsal.verdict === 'fails') failures.push(`${name} ${load.name} ${outcomeOf(rehearsal)}`);
    }
  }
  expect(failures).toEqual([]);
  expect(holding).toBeGreaterThan(15);
});
