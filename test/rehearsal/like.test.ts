// Made-up rows pass a LIKE on Postgres too, so the story of a load with one happens there.
import { expect, test } from 'vitest';
import { failuresOf } from '../../server/src/rehearsal/result';
import { playOnPostgres } from './postgres-runs';
import { expectSameEnding } from './replay';
import { loadsIn, outcomeOf, scriptRehearser } from './script-harness';

const rehearse = scriptRehearser();

const TABLES = `create table games (code text primary key, note text, home int, away int, played_at timestamp);
  create table copies (code text, played_at timestamp);`;

/** With `>=` it stores its last row again in each run. */
const loadOf = (condition: string, operator: string) => `insert into copies select code, played_at from games
  where ${condition} and played_at ${operator} (select coalesce(max(played_at), '1900-01-01') from copies)`;

const rehearsalOf = (script: string) =>
  rehearse(loadsIn('postgres', script, { 'tables.sql': TABLES })[0], { onlyExpected: true });

test.each([
  "code like 'A%'",
  "upper(code) like 'A-%-Z'",
  "substr(code, 1, 2) like 'A%'",
  "trim(note) like '% %'",
  "coalesce(note, '') like 'a\\_%'",
  "lower(note) like '%a!%%' escape '!'",
  "case when home > away then 'home' when home < away then 'away' else 'tie' end <> 'tie'",
  "case note when 'won' then 'decided' else 'open' end not in ('open', 'void')",
])('%s', async (condition) => {
  expect(outcomeOf(await rehearsalOf(loadOf(condition, '>')))).toBe('holds');

  const script = loadOf(condition, '>=');
  const rehearsal = await rehearsalOf(script);
  expect([rehearsal.verdict, rehearsal.waived]).toEqual(['fails', []]);
  const { story } = failuresOf(rehearsal)[0];
  const { database } = await playOnPostgres(TABLES, script, story);
  const contents = async () => ({ columns: ['code', 'played_at'], rows: await database.rows('select * from copies') });
  const table = await contents();
  await database.run(`delete from copies; ${script}`);
  expectSameEnding(story.ending, table, await contents());
});
