// Plays a story's runs of a script on real Postgres.
import type { Story } from '../../server/src/rehearsal/result';
import { postgres } from '../engines/postgres';
import { insertsAt, tableOfInput } from './replay';

const DAY = 86_400_000;

/** The script as Airflow sends it at that time: for the last day that has ended. */
function scheduled(script: string, clock: string) {
  const today = Date.parse(clock.slice(0, 10));
  const dayText = (time: number) => new Date(time).toISOString().slice(0, 10);
  return script.replaceAll('{{ ds }}', dayText(today - DAY)).replaceAll('{{ next_ds }}', dayText(today));
}

/** Gives the database after the last run, or after the first that is an error. */
export async function playOnPostgres(definitions: string, script: string, story: Story) {
  const database = await postgres.fresh();
  await database.run(definitions);
  const inputs = new Set(story.runs.flatMap(({ changes }) => changes.map(({ input }) => tableOfInput(input))));
  for (const [run, { clock, due = clock }] of story.runs.entries()) {
    for (const input of inputs) await database.run(`delete from ${input}`);
    for (const insert of insertsAt(story, run, 'public')) await database.run(insert);
    try {
      await database.run(scheduled(script, due));
    } catch (error) {
      return { database, error: { run, message: error.message } };
    }
  }
  return { database, error: undefined };
}
