// Where we state a column's exact type, the engine gives that type.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loweredScript } from '../../server/src/semantic/lowered';
import { scriptOf, workspaceOf } from '../support/workspace';
import { duckdb } from './duckdb';
import type { Database } from './engine';
import { postgres } from './postgres';
import { TABLE, typedQuery } from './typed-sql';

const QUERIES = Number(process.env.TYPED_QUERIES ?? 1500);

async function typeInDuckdb(database: Database, query: string) {
  const [[, type]] = await database.rows(`describe ${query}`);
  return type;
}

async function typeInPostgres(database: Database, query: string) {
  await database.run(`drop view if exists typed; create view typed as ${query}`);
  const [[type]] = await database.rows(
    "select format_type(atttypid, atttypmod) from pg_attribute where attrelid = 'typed'::regclass and attnum = 1",
  );
  return type;
}

function statedType(dialect: string, query: string) {
  const workspace = workspaceOf({ 'q.sql': `${TABLE}; ${query}` }, { settings: { dialect } });
  return loweredScript(scriptOf(workspace, 'q.sql')).query?.columns.list[0]?.type?.name;
}

describe.each([
  ['duckdb', duckdb, typeInDuckdb],
  ['postgres', postgres, typeInPostgres],
])('on %s', (dialect, engine, typeOf) => {
  test('the type that we state for a generated query is the engine’s, and we state most', async () => {
    const database = await engine.fresh();
    await database.run(TABLE);
    // The engine itself reads our name for the type, so no table of spellings stands between the two.
    const spellings = new Map();
    const differences = [];
    let valid = 0;
    let stated = 0;
    for (const query of new Set(fc.sample(typedQuery, { numRuns: QUERIES, unbiased: true }))) {
      const actual = await typeOf(database, query).catch(() => undefined);
      if (actual === undefined) continue;
      valid++;
      const ours = statedType(dialect, query);
      if (ours === undefined) continue;
      stated++;
      if (!spellings.has(ours)) spellings.set(ours, await typeOf(database, `select cast(null as ${ours}) as y`));
      if (spellings.get(ours) !== actual) differences.push(`${query}: ${actual}, not ${ours}`);
    }
    if (process.env.TYPED_QUERIES) {
      console.log(differences.join('\n'), { dialect, valid, stated, equal: stated - differences.length });
    }
    expect(valid).toBeGreaterThan(QUERIES / 4);
    expect(stated / valid).toBeGreaterThan(0.7);
    expect(differences.length / stated, differences.join('\n')).toBeLessThanOrEqual(0.01);
  }, 600_000);
});
