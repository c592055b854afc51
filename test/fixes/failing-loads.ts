import { expect } from 'vitest';

/** How to give a table a key and a default, how to make a load into it fail, and how to mend that. */
interface Fault {
  readonly prepare?: string;
  readonly cause: string;
  readonly mend: string;
  readonly error: RegExp;
}

/** The load fails at its insert, which is after any delete. On ClickHouse, the key is the table's ORDER BY. */
export function refusedInsert(table: string, dialect = 'postgres'): Fault {
  const isPostgres = dialect === 'postgres';
  const columns = isPostgres
    ? "add column row_no serial primary key, add column origin text not null default 'load'"
    : "add column origin String materialized 'load'";
  return {
    prepare: `alter table ${table} ${columns}`,
    cause: `alter table ${table} add constraint refuses_rows check (origin = '') ${isPostgres ? 'not valid' : ''}`,
    mend: `alter table ${table} drop constraint refuses_rows`,
    error: /refuses_rows/,
  };
}

/** Stands around each load into a table: has it fail once, checks that the rows are as they were, and lets it run. */
export function failingFirst(table: string, { prepare, cause, mend, error } = refusedInsert(table)) {
  const seen = { loads: 0, failures: 0 };
  async function around(load, { run, rows }) {
    const contents = async () => (await rows(`select * from ${table}`)).map(String).sort();
    const exists = await contents().catch(() => false);
    if (!exists) return load();
    if (prepare && seen.loads++ === 0) await run(prepare);

    const before = await contents();
    await run(cause);
    await load().catch((thrown) => {
      expect(String(thrown)).toMatch(error);
      seen.failures++;
    });
    // As the client would on leaving. ClickHouse has no session to end.
    await run('rollback; discard temp').catch(() => {});
    expect(await contents()).toEqual(before);
    await run(mend);

    await load();
    if (prepare) expect(await rows(`select count(*) from ${table} where origin <> 'load'`)).toEqual([[0]]);
  }
  return { around, seen };
}
