import { describe, expect, test } from 'vitest';
import { clickhouse } from '../engines/clickhouse';
import { duckdb } from '../engines/duckdb';
import { postgres } from '../engines/postgres';
import { benchOn, SOURCE, TARGET } from './bench';
import { EXTRACTS } from './extracts';
import { accept, completionsIn, pick } from './typing';

const textsIn = (files) => new Map(completionsIn(files).map(({ label, insert }) => [label, accept(insert!)]));

describe('a key of several columns', () => {
  const LINES = { 'models/lines.sql': 'select 1 as order_id, 2 as line_no, 3 as id, 4 as amount, 5 as updated_at' };
  const KEYED = "unique_key=['order_id', 'line_no']";

  test.each([
    { 'models/lines.sql': `{{ config(materialized='incremental', ${KEYED}) }} ${LINES['models/lines.sql']}` },
    {
      'models/lines.yml':
        'models: [{name: lines, data_tests: [{dbt_utils.unique_combination_of_columns: {combination_of_columns: [ORDER_ID, line_no]}}]}]',
    },
  ])('is taken from %j', (declaration) => {
    const texts = textsIn({ ...LINES, ...declaration, 'models/a.sql': 'refresh-merge:lines‸' });
    expect(texts.get('refresh-merge:lines')).toContain(KEYED);
  });

  test('is taken from a constraint', () => {
    const script =
      'create table lines (id int, order_id int, line_no int, updated_at timestamp, primary key (order_id, line_no));\nrefresh-‸';
    expect(textsIn({ 'a.sql': script }).get('refresh-anti-join')).toContain(
      'ON t.order_id = s.order_id AND t.line_no = s.line_no',
    );
  });

  test('is completed column by column', () => {
    const texts = textsIn({ ...LINES, 'models/a.sql': 'refresh-merge:lines:order_id:‸' });
    expect([...texts.keys()].map((label) => label.split(':').at(-1))).toEqual([
      'line_no',
      'id',
      'amount',
      'updated_at',
    ]);
    expect(texts.get('refresh-merge:lines:order_id:line_no')).toContain(KEYED);
    expect(texts.get('refresh-merge:lines:order_id:updated_at')).toContain(
      'SELECT s.order_id, s.updated_at, s.line_no, s.id, s.amount\n',
    );
  });

  test('is typed for a table that no file describes', () => {
    const [text] = textsIn({ 'a.sql': 'refresh-anti-join:raw.lines:shop:code‸' }).values();
    expect(text).toMatch(/FROM raw.lines s\n.*\n +ON t.shop = s.shop AND t.code = s.code/);
    expect(textsIn({ 'a.sql': 'refresh-anti-join:raw.lines:shop:‸' }).size).toBe(0);
  });

  test('reaches a new file', () => {
    const files = pick('snapshot-timestamp', { ...LINES, 'models/a.sql': '‸' }, { source: 'lines:order_id:line_no' });
    expect(Object.values(files).join()).toContain("['order_id', 'line_no']");
  });
});

const NAMES =
  `watermark anti-join batch-insert merge upsert delete-insert hard-delete soft-delete tombstone scd1 scd2 scd4
  scd6 versions-view snapshot-diff snapshot-dimension`.split(/\s+/);

const COLUMNS = 'status varchar(20) null, name varchar(20) null, id int, high int, low int, updated_at timestamp';

/** `high` and `low` each repeat, and together they stand for the id. */
function withSplitId(row: string) {
  const [id, status, name, time] = row.split(' ');
  return [status, name, id, Math.floor(Number(id) / 2), Number(id) % 2, time].join(' ');
}

describe.each(Object.entries({ postgres, duckdb, clickhouse }))('%s', (dialect, engine) => {
  const scriptOf = (name: string, key: string[]) => {
    const typed = `create table ${SOURCE} (${COLUMNS});\nrefresh-${name}:${[SOURCE, ...key].join(':')}`;
    const completions = completionsIn({ 'a.sql': `${typed}‸` }, { settings: { dialect } });
    const insert = completions.find(({ label }) => typed.endsWith(label))?.insert;
    return insert && accept(insert);
  };

  async function rowsAfterEachExtract(name: string, key: string[]) {
    const script = scriptOf(name, key)!;
    const bench = await benchOn(engine, dialect);
    await bench.create(SOURCE, COLUMNS);
    if (!script.includes(`CREATE TABLE IF NOT EXISTS ${TARGET}`))
      await bench.create(TARGET, name === 'upsert' ? `${COLUMNS}, primary key (${key})` : COLUMNS);
    if (name === 'hard-delete') await bench.add(TARGET, EXTRACTS[0].map(withSplitId));
    const states = [];
    for (const extract of EXTRACTS) {
      await bench.fill(SOURCE, extract.map(withSplitId));
      await bench.run(script);
      for (const table of ['TARGET', SOURCE]) states.push(await bench.read(`select id, status, name from ${table}`));
    }
    return states;
  }

  test.each(NAMES.filter((name) => scriptOf(name, ['id'])))(
    '%s gives by two columns what it gives by one',
    async (name) => {
      const byId = await rowsAfterEachExtract(name, ['id']);
      expect(byId[0]).toHaveLength(3);
      expect(await rowsAfterEachExtract(name, ['high', 'low'])).toEqual(byId);
    },
  );
});
