// Runs an engine's query as a rehearsal would: printed as DuckDB SQL.
import { printRows } from '../../server/src/rehearsal/duckdb/statements';
import { heldAs, MACROS } from '../../server/src/rehearsal/duckdb/values';
import { loweredScript } from '../../server/src/semantic/lowered';
import { scriptOf, workspaceOf } from '../support/workspace';
import { duckdb } from './duckdb';

/** `definitions` declares the one table that queries may read, and `setUp` makes it in DuckDB as `t`. */
export async function translatorOf(dialect: string, definitions = '', setUp = '') {
  const database = await duckdb.fresh();
  await database.run(["set TimeZone = 'UTC'", 'pragma disable_optimizer', ...MACROS, setUp].join(';'));
  return async (query: string) => {
    const workspace = workspaceOf({ 'q.sql': `${definitions}${query}` }, { settings: { dialect } });
    const lowered = loweredScript(scriptOf(workspace, 'q.sql'));
    const standIns: string[] = [];
    const { sql } = printRows(
      {
        dialect: lowered.sql.dialect,
        tableOf: ({ columns }) => ({ sql: 't', types: columns.list.map(({ type }) => heldAs(type)) }),
        noteStandIn: (_, name) => standIns.push(name),
      },
      lowered.query!,
    );
    return { standIns, rows: await database.rows(sql) };
  };
}

const DIGITS = 9;

/** One spelling for what engines print in several ways. ClickHouse's truths are numbers. */
export function plainValue(value: unknown) {
  if (value === null) return null;
  if (value === 'true' || value === 'false') return value === 'true' ? '1' : '0';
  const text = String(value);
  if (/^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(text))
    return String(Number(Number(text).toPrecision(DIGITS + 3)).toFixed(DIGITS) * 1);
  return text
    .replace(/\+00$/, '')
    .replace(/\.0+$/, '')
    .replace(/ 00:00:00$/, '');
}
