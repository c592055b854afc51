// For each script snippet, the loads that it is put through and the rows that must come of them.
import { expect } from 'vitest';
import { COLUMNS, SOURCE, TARGET, type Bench } from './bench';
import * as rows from './extracts';
import type { Typed } from './typing';

type Scenario = (bench: Bench, name: string) => Promise<void>;

interface Loads {
  /** The columns of a target that the snippet expects to exist. */
  target?: string;
  typed?: Typed;
  /** Runs before the snippet, on each load. */
  before?: (bench: Bench) => Promise<void>;
}

/** Loads each extract twice, and checks the promises after every run from the second extract on. */
const extracts =
  (promises: rows.Promised[], { target, typed, before }: Loads = {}): Scenario =>
  async (bench, name) => {
    await bench.create(SOURCE);
    if (target) await bench.create(TARGET, target);
    for (const [index, extract] of rows.EXTRACTS.entries()) {
      for (const run of index === 0 ? ['load'] : ['load', 'rerun']) {
        await bench.fill(SOURCE, extract);
        await before?.(bench);
        await bench.snippet(name, typed);
        for (const { query, second, third } of index === 0 ? [] : promises) {
          expect(await bench.read(query), `${run} ${index + 1}`).toEqual(index === 1 ? second : third);
        }
      }
    }
  };

const INTO_A_TABLE = { target: COLUMNS };

const ARRIVAL = { loaded_at: 'updated_at' };

const staged = (stage: string, typed: Typed = {}, stageTyped: Typed = {}): Loads => ({
  typed: { staging: 'analytics', source_table: 'stage', ...typed },
  before: (bench) => bench.snippet(stage, { ...ARRIVAL, target_table: 'stage', ...stageTyped }),
});

const DAILY = 'id int, status varchar(20) null, name varchar(20) null, event_date date';
const DAYS = ['1 new Ann d1', '2 new - d2', '3 new Cy d2', '4 new Di d3'];
const OTHER_DAYS = ['1 new Ann d1', '4 new Di d3'];
const SECOND_DAY = { '2024-01-31': '2024-01-02', '2024-02-01': '2024-01-03', '20240131': '20240102' };

async function partitioned(bench: Bench, table: string, days: number[]) {
  if (bench.isClickHouse) return bench.create(table, DAILY, 'partition by event_date order by id');
  await bench.run(`create table ${table} (${DAILY}) partition by range (event_date)`);
  for (const day of days) {
    const bounds = `from ('2024-01-0${day}') to ('2024-01-0${day + 1}')`;
    await bench.run(`create table ${table}_2024010${day} partition of ${table} for values ${bounds}`);
  }
}

const onSecondDay =
  (check: (bench: Bench) => Promise<void>): Scenario =>
  async (bench, name) => {
    await partitioned(bench, TARGET, [1, 2, 3]);
    await partitioned(bench, `${TARGET}_archive`, []);
    await bench.add(TARGET, DAYS);
    if (name === 'partition-attach') await bench.snippet('partition-detach', SECOND_DAY);
    await bench.snippet(name, SECOND_DAY);
    await check(bench);
  };

const holds =
  (expected: string[], table = 'TARGET') =>
  async (bench: Bench) =>
    expect(await bench.read(`select * from ${table}`)).toEqual(expected.toSorted());

const reloadsSecondDay =
  (createTarget: (bench: Bench) => Promise<void>): Scenario =>
  async (bench, name) => {
    await createTarget(bench);
    await bench.add(TARGET, DAYS);
    await bench.create(SOURCE, DAILY);
    // On that day 2 changes, 3 is deleted and 5 is late. The other days differ too, and must be left alone.
    await bench.add(SOURCE, ['1 paid Ann d1', '2 - Bo d2', '5 late Ed d2', '6 new Flo d3']);
    for (let run = 0; run < 2; run++) {
      await bench.snippet(name, SECOND_DAY);
      await holds([...OTHER_DAYS, '2 - Bo d2', '5 late Ed d2'])(bench);
    }
  };

/** Row 1 is old, 2 is recent, and 3 has no time. */
const retires =
  (view = '', flag = ''): Scenario =>
  async (bench, name) => {
    const columns = `id int, updated_at timestamp null${flag && ', is_active boolean'}`;
    await bench.create(TARGET, columns, 'engine = ReplacingMergeTree order by id');
    const daysAgo = (days: number) => `'${new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10)}'`;
    await bench.run(
      `insert into ${TARGET} values (1, ${daysAgo(92)}${flag}), (2, ${daysAgo(88)}${flag}), (3, null${flag})`,
    );
    for (let run = 0; run < 2; run++) {
      await bench.snippet(name);
      expect(await bench.read(`select id from TARGET${view}`)).toEqual(['2', '3']);
    }
    if (view) expect(await bench.read('select id from TARGET')).toEqual(['1', '2', '3']);
  };

export const SCENARIOS: Record<string, Scenario> = {
  'truncate-reload': extracts([rows.COPY], INTO_A_TABLE),
  'drop-recreate': extracts([rows.COPY]),
  async swap(bench, name) {
    await bench.create(`${TARGET}__new`);
    await extracts([rows.COPY], INTO_A_TABLE)(bench, name);
  },
  watermark: extracts([rows.FIRST_PAST_THE_WATERMARK], INTO_A_TABLE),
  'anti-join': extracts([rows.FIRST_SEEN], INTO_A_TABLE),
  'versions-view': extracts([rows.EVERY_VERSION, rows.inTable(rows.NEWEST_OF_EACH_KEY, '_latest')]),
  'versions-materialized': extracts([rows.EVERY_VERSION, rows.inTable(rows.NEWEST_OF_EACH_KEY, '_latest')]),
  'batch-insert': extracts(
    [rows.FIRST_SEEN, { query: `select * from ${SOURCE}`, second: [], third: [] }],
    INTO_A_TABLE,
  ),
  merge: extracts([rows.NEWEST_OF_EACH_KEY], INTO_A_TABLE),
  upsert: (bench, name) =>
    extracts([rows.NEWEST_OF_EACH_KEY], bench.isClickHouse ? {} : { target: `${COLUMNS}, primary key (id)` })(
      bench,
      name,
    ),
  'delete-insert': extracts([rows.LAST_SEEN], INTO_A_TABLE),
  microbatch: reloadsSecondDay((bench) => bench.create(TARGET, DAILY)),
  'hard-delete': extracts([rows.COPY], { ...INTO_A_TABLE, before: (bench) => bench.snippet('delete-insert') }),
  'soft-delete': extracts([rows.flagged(['1 paid false'])]),
  tombstone: extracts([rows.TOMBSTONES]),
  'partition-replace': reloadsSecondDay((bench) => partitioned(bench, TARGET, [1, 2, 3])),
  'partition-detach': onSecondDay(holds(OTHER_DAYS)),
  'partition-attach': onSecondDay(holds(DAYS)),
  'partition-move': onSecondDay(async (bench) => {
    await holds(OTHER_DAYS)(bench);
    await holds(['2 new - d2', '3 new Cy d2'], 'TARGET_archive')(bench);
  }),
  'partition-drop': onSecondDay(holds(OTHER_DAYS)),
  scd0: extracts([rows.TYPE_0]),
  scd1: extracts([rows.NEWEST_OF_EACH_KEY]),
  scd2: extracts([rows.periods('valid_from', 'valid_to'), rows.CURRENT_ROWS]),
  scd3: extracts([rows.TYPE_3]),
  scd4: extracts([rows.NEWEST_OF_EACH_KEY, rows.HISTORY]),
  scd6: extracts([rows.periods('valid_from', 'valid_to'), rows.TYPE_6]),
  'watermark-table': extracts([
    rows.NEWEST_PAST_THE_WATERMARK,
    { query: 'select max(loaded_until) from TARGET_watermarks', second: ['d3'], third: ['d4'] },
  ]),
  'snapshot-diff': extracts([rows.DIFFS]),
  async 'change-trigger'(bench, name) {
    await bench.create(SOURCE);
    await bench.snippet(name);
    await bench.add(SOURCE, ['1 new Ann d1', '2 new - d1']);
    await bench.run(`update ${SOURCE} set status = null where id = 1; delete from ${SOURCE} where id = 2`);
    await bench.run(`update ${SOURCE} set id = 7`);
    expect(await bench.read('select change_id, operation, id, status, name from TARGET')).toEqual([
      ...['1 I 1 new Ann', '2 I 2 new -', '3 U 1 - Ann', '4 D 2 new -'],
      ...['5 D 1 - Ann', '6 U 7 - Ann'],
    ]);
  },
  async 'change-log'(bench, name) {
    const columns = COLUMNS.replace('updated_at timestamp', 'change_id int');
    await bench.create(TARGET, columns);
    await bench.create(SOURCE, `${columns}, operation varchar(1)`);
    const { query, second, third } = rows.LOG_APPLIED;
    for (const [index, expected] of [['1 paid Ann', '2 new -'], second, third].entries()) {
      await bench.add(SOURCE, rows.LOG_BATCHES[index]!);
      for (let run = 0; run < 2; run++) {
        await bench.snippet(name);
        expect(await bench.read(query)).toEqual(expected);
      }
    }
  },
  'active-flag': retires('_active', ', true'),
  async 'snapshot-dimension'(bench, name) {
    await bench.create(SOURCE);
    for (const [index, extract] of rows.EXTRACTS.entries()) {
      const day = `date '2024-01-0${index + 1}'`;
      await bench.fill(SOURCE, extract);
      for (let run = 0; run < 2; run++) {
        await bench.snippet(name, { CURRENT_DATE: day, 'today()': day });
        expect(await bench.read(rows.inTable(rows.COPY, '_current').query)).toEqual(extract);
      }
    }
    expect(await bench.read(rows.COPY.query)).toEqual(rows.EXTRACTS.flat().sort());
  },
  'keep-by-reload': retires(),
  'keep-by-rename': retires(),
  async stage(bench, name) {
    await bench.create(SOURCE);
    // Joined without a delimiter, or with NULLs skipped, each pair would have one hashdiff.
    await bench.add(SOURCE, ['1 ab c d1', '2 a bc d1', '3 a - d1', '4 - a d1', '5 - - d1', '5 - - d2']);
    await bench.snippet(name, ARRIVAL);
    expect(await bench.read('select count(distinct entity_hk), count(distinct hashdiff) from TARGET')).toEqual(['5 5']);
    expect(await bench.read('select lower(entity_hk), load_date, record_source from TARGET where id = 1')).toEqual([
      'c4ca4238a0b923820dcc509a6f75849b d1 crm',
    ]);
  },
  async 'link-stage'(bench, name) {
    await bench.create(SOURCE, 'id int, parent_id int null, updated_at timestamp');
    await bench.add(SOURCE, ['1 11 d1', '11 1 d1', '11 1 d2', '1 - d1']);
    await bench.snippet(name, ARRIVAL);
    expect(await bench.read('select count(distinct link_hk), count(parent_hk) from TARGET')).toEqual(['3 3']);
  },
  hub: extracts([rows.HUB], staged('stage')),
  link: extracts([rows.LINK], staged('link-stage', {}, { parent_id: 'name' })),
  satellite: extracts([rows.SATELLITE], staged('stage')),
  // The stage's own hashdiff is of the key alone, so only the satellite's can see a change.
  'new-satellite': extracts(
    [rows.SATELLITE],
    staged('stage', { tier: 'status', region: 'name' }, { status: 'id', name: 'id' }),
  ),
  async 'multi-source-hub'(bench, name) {
    await bench.create('staging.erp');
    await bench.add('staging.erp', ['1 new Ann d2', '9 new Ivy d2', '9 new Ivy d1']);
    await bench.snippet('stage', { ...ARRIVAL, source_table: 'erp', target_table: 'other_stage', crm: 'erp' });
    const [second, third] = [rows.HUB.second, rows.HUB.third].map((hub) => [
      ...hub.map((row) => `${row} crm`),
      '9 d1 erp',
    ]);
    const query = 'select id, load_date, record_source from TARGET';
    await extracts([{ query, second: second!, third: third! }], staged('stage'))(bench, name);
  },
};
