import { describe, expect, test } from 'vitest';
import { clickhouse } from '../engines/clickhouse';
import { duckdb } from '../engines/duckdb';
import { postgres } from '../engines/postgres';
import { benchOn, COLUMNS, SOURCE, TARGET } from './bench';
import { SCENARIOS } from './scenarios';
import { snippetsFor } from './typing';

describe.each(Object.entries({ postgres, duckdb, clickhouse, generic: duckdb }))('%s', (dialect, engine) => {
  test.each([...snippetsFor(dialect).keys()])('%s gives the rows that it promises', async (name) => {
    await SCENARIOS[name]!(await benchOn(engine, dialect), name);
  });

  test.each(['anti-join', 'delete-insert', 'hard-delete'])('%s is not misled by a NULL key', async (name) => {
    const bench = await benchOn(engine, dialect);
    for (const table of [SOURCE, TARGET]) await bench.create(table, COLUMNS.replace('id int', 'id int null'));
    await bench.add(SOURCE, ['- new Ann d1', '0 new Bo d1']);
    await bench.add(TARGET, name === 'hard-delete' ? ['0 new Bo d1', '1 new Cy d1'] : ['0 new Bo d1']);
    await bench.snippet(name);
    await bench.snippet(name);
    expect(await bench.read('select * from TARGET')).toEqual(['0 new Bo d1']);
  });
});
