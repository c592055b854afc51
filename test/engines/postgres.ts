import { PGlite, types } from '@electric-sql/pglite';
import { cellOf, type Engine } from './engine';

const asText = Object.fromEntries([types.DATE, types.TIMESTAMP, types.TIMESTAMPTZ].map((type) => [type, String]));
let server: PGlite | undefined;

/** A script is one simple query, which Postgres wraps in a transaction unless the script has its own. */
export const postgres: Engine = {
  dialect: 'postgres',
  async fresh() {
    const client = (server ??= new PGlite({ parsers: asText }));
    await client.exec('rollback');
    const schemas = await client.query<{ name: string }>(
      `select nspname as name from pg_namespace where nspname !~ '^(pg_|information_schema)'`,
    );
    for (const { name } of schemas.rows) await client.exec(`drop schema "${name}" cascade`);
    await client.exec(`create schema public; discard temp; reset all; set time zone 'UTC'`);
    return {
      run: async (script) => void (await client.exec(script)),
      rows: async (query) =>
        (await client.query<unknown[]>(query, [], { rowMode: 'array' })).rows.map((row) => row.map(cellOf)),
    };
  },
};
