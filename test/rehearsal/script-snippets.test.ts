// No script that we offer may fail its own rehearsal.
import { expect, test } from 'vitest';
import { accept, snippetsFor } from '../snippets/typing';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

test.each(['postgres', 'clickhouse', 'sqlserver', 'spark'])('the scripts for %s', async (dialect) => {
  const failures = [];
  let holding = 0;
  for (const [name, snippet] of snippetsFor(dialect)) {
    for (const load of loadsIn(dialect, accept(snippet))) {
      const rehearsal = await rehearse(load);
      if (rehearsal.verdict === 'holds') holding++;
      if (rehearsal.verdict === 'fails') failures.push(`${name} ${load.name} ${outcomeOf(rehearsal)}`);
      if (rehearsal.verdict !== 'holds')
        require('fs').appendFileSync(
          '/tmp/ls/snip.log',
          `${dialect} ${name} ${load.name} ${outcomeOf(rehearsal)} ${rehearsal.scenarios.find((s) => s.isExpected && s.story)?.story.summary}\n`,
        ); // DEBUG
    }
  }
  expect(failures).toEqual([]);
  expect(holding).toBeGreaterThan(15);
});
