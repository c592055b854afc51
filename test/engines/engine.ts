/** Text as the engine prints it, so that one expectation serves every engine. Whole numbers are numbers. */
type Cell = string | number | null;

export interface Database {
  /** Runs any number of statements, each as a client would send it. Rejects with the engine's own error. */
  run(script: string): Promise<void>;
  rows(query: string): Promise<Cell[][]>;
}

export interface Engine {
  readonly dialect: 'postgres' | 'duckdb' | 'clickhouse';
  /** An empty database. It replaces the one before, so the tests of a process take turns. */
  fresh(): Promise<Database>;
}

export function cellOf(value: unknown): Cell {
  if (value === null) return null;
  const text = String(value);
  return /^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text;
}
