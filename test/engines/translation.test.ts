// What a rehearsal prints for DuckDB gives the values that the engine itself gives, unless it says that it has a stand-in.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clickhouse } from './clickhouse';
import { postgres } from './postgres';
import { generatedRow, NEVER_NULL, queriesOf, TYPES } from './translated-sql';
import { plainValue, translatorOf } from './translator';

const QUERIES_OF_A_FORM = Number(process.env.TRANSLATED_QUERIES ?? 3);
const ROWS = 30;

const POSTGRES_TYPES = {
  bigint: 'int',
  double: 'double precision',
  varchar: 'text',
  date: 'date',
  timestamp: 'timestamp',
};
const CLICKHOUSE_TYPES = { bigint: 'Int64', double: 'Float64', varchar: 'String', date: 'Date', timestamp: 'DateTime' };

const columnsAs = (write: (name: string, type: string, position: number) => string) =>
  Object.entries(TYPES).map(([name, type], position) => write(name, type, position));

const TABLES = {
  postgres: `create table t (${columnsAs((name, type) => `${name} ${POSTGRES_TYPES[type]}${NEVER_NULL.includes(name) ? ' not null' : ''}`)});`,
  clickhouse: `create table t (${columnsAs((name, type) =>
    NEVER_NULL.includes(name) ? `${name} ${CLICKHOUSE_TYPES[type]}` : `${name} Nullable(${CLICKHOUSE_TYPES[type]})`,
  )}) engine = Memory;`,
};

const literal = (value: unknown) => (typeof value === 'string' ? `'${value}'` : String(value));
const plainRows = (rows: unknown[][]) => rows.map((row) => JSON.stringify(row.map(plainValue)));

test.each([postgres, clickhouse])(
  'translations give the values of $dialect',
  async (engine) => {
    const { dialect } = engine;
    const rows = fc.sample(generatedRow, { numRuns: ROWS, unbiased: true });
    const insert = `insert into t values ${rows.map((row, index) => `(${[index + 1, ...row].map(literal)})`)}`;
    const database = await engine.fresh();
    await database.run(TABLES[dialect] + insert);
    const copy = `create table t (${columnsAs((_, type, position) => `c${position} ${type}`)}); ${insert}`;
    const translate = await translatorOf(dialect, TABLES[dialect], copy);

    const differences = [];
    const neverCompared = [];
    let compared = 0;
    for (const [form, queries] of queriesOf(dialect)) {
      const before = compared;
      const sample = new Set(fc.sample(queries, { numRuns: 10 * QUERIES_OF_A_FORM, unbiased: true }));
      for (const query of sample) {
        if (compared - before === QUERIES_OF_A_FORM) break;
        // An engine refuses some mixtures of types.
        const real = await database.rows(query).catch(() => undefined);
        if (!real) continue;
        const ours = await translate(query).catch((error) => ({ standIns: [], rows: [[error.message]] }));
        if (ours.standIns.length > 0) continue;
        compared++;
        const wanted = plainRows(real);
        const given = plainRows(ours.rows);
        const place = [...wanted, undefined].findIndex((row, index) => row !== given[index]);
        if (place >= 0) differences.push(`${query}: row ${place + 1} is ${wanted[place]}, not ${given[place]}`);
      }
      if (compared === before) neverCompared.push(form);
    }
    if (process.env.TRANSLATED_QUERIES) console.log({ dialect, compared, differing: differences.length });
    expect({ differences, neverCompared }).toEqual({ differences: [], neverCompared: [] });
  },
  600_000,
);
