import type { Database } from '../engines/engine';

const STATEMENT = /(?:\$\$[^]*?\$\$|--.*|[^;])+;/g;

/**
 * Sends one statement at a time, as the engine's own client does, and gives the errors. psql and DuckDB's shell go on
 * after one, and clickhouse-client stops.
 */
export async function sendInTurn(database: Pick<Database, 'run'>, dialect: string, script: string) {
  const errors: string[] = [];
  for (const statement of script.match(STATEMENT) ?? []) {
    await database.run(statement).catch((error) => errors.push(String(error)));
    if (errors.length > 0 && dialect === 'clickhouse') break;
  }
  return errors;
}
