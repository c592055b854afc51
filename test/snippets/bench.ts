// A database with the tables that the snippets name, whatever the engine.
import type { Database, Engine } from '../engines/engine';
import { rowsOf, valuesOf } from './extracts';
import { accept, snippetsFor, type Typed } from './typing';

export const SOURCE = 'staging.source_table';
export const TARGET = 'analytics.target_table';
export const COLUMNS = 'id int, status varchar(20) null, name varchar(20) null, updated_at timestamp';

export async function benchOn(engine: Engine, dialect: string) {
  const database: Database = await engine.fresh();
  const isClickHouse = engine.dialect === 'clickhouse';
  const schema = isClickHouse ? 'database' : 'schema';
  await database.run(`create ${schema} staging; create ${schema} analytics`);
  const add = (table: string, rows: readonly string[]) => database.run(`insert into ${table} values ${valuesOf(rows)}`);
  return {
    isClickHouse,
    add,
    run: database.run,
    rows: database.rows,
    create: (table: string, columns = COLUMNS, storage = 'order by tuple()') =>
      database.run(`create table ${table} (${columns}) ${isClickHouse ? storage : ''}`),
    async fill(table: string, rows: readonly string[]) {
      await database.run(`truncate table ${table}`);
      await add(table, rows);
    },
    snippet: (name: string, typed?: Typed) => database.run(accept(snippetsFor(dialect).get(name)!, typed)),
    read: async (query: string) =>
      rowsOf(await database.rows(query.replace('TARGET', TARGET) + (isClickHouse ? ' settings final = 1' : ''))),
  };
}

export type Bench = Awaited<ReturnType<typeof benchOn>>;
