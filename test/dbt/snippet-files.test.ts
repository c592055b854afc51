// The files and hooks that Insert Refresh Pattern creates beside a model, under real dbt.
import { describe, expect, test } from 'vitest';
import * as rows from '../snippets/extracts';
import { pick } from '../snippets/typing';
import { dbtProject } from './harness/project';

const SOURCES = { 'models/sources.yml': 'sources: [{name: staging, tables: [{name: extract}]}]' };
const COPY = "select id, status, name, updated_at from {{ source('staging', 'extract') }}";
const EXTRACT =
  'create schema staging; create table staging.extract (id int, status text, name text, updated_at timestamp)';

const reader = (project) => async (query: string) => rows.rowsOf((await project.query(query)).rows);

describe.each(['postgres', 'duckdb'] as const)('on %s', (adapter) => {
  /** The model, with the files that the pattern adds. */
  const modelWith = (name, model, text, options = {}) =>
    pick(name, { ...SOURCES, [`models/${model}.sql`]: `${text}‸` }, { adapter, ...options });

  test('type 2 keeps each version of the model, and a snapshot dimension shows its last day', async () => {
    const typed = { CURRENT_DATE: "date '{{ var('day') }}'" };
    const project = await dbtProject(
      {
        ...SOURCES,
        ...modelWith('scd2', 'users', COPY, { source: 'users' }),
        ...modelWith('properties', 'users', COPY),
        ...modelWith('snapshot-dimension', 'daily', '', { typed: { ...typed, source_table: 'users' } }),
      },
      adapter,
    );
    const read = reader(project);
    await project.query(EXTRACT);
    for (const [index, extract] of rows.EXTRACTS.entries()) {
      await project.query(`delete from staging.extract; insert into staging.extract values ${rows.valuesOf(extract)}`);
      await project.dbt('build', '--vars', `day: 2024-01-0${index + 1}`);
      expect(await read(rows.COPY.query.replace('TARGET', 'main.daily_current'))).toEqual(extract);
    }
    await project.dbt('run', '--vars', 'day: 2024-01-03');
    expect(await read(rows.COPY.query.replace('TARGET', 'main.daily'))).toEqual(rows.EXTRACTS.flat().sort());
    expect(await read(rows.CHECKED.query.replace('TARGET', 'main.users_snapshot'))).toEqual(rows.CHECKED.third);
    expect(Object.keys(project.manifest().nodes).filter((id) => /^test\..*users_id/.test(id))).toHaveLength(2);
  });

  test('retention keeps the recent rows and those with no time, beside the model’s own hook', async () => {
    // DuckDB cannot copy a table's keys, so it has no pattern that renames a copy.
    const renames = adapter !== 'duckdb';
    // A name in capitals is another table unless it is quoted.
    const model = (materialized) =>
      `{{ config(materialized='${materialized}', unique_key='id', post_hook="update {{ this }} set name = 'seen'") }}\n${COPY}`;
    const project = await dbtProject(
      {
        ...SOURCES,
        ...modelWith('keep-by-reload', 'Reloaded', model('incremental')),
        ...modelWith(renames ? 'keep-by-rename' : 'keep-by-reload', 'Renamed', model('incremental')),
        ...modelWith('keep-by-reload', 'rebuilt', model('table')),
        ...modelWith('active-flag', 'whole', model('table')),
      },
      adapter,
    );
    const read = reader(project);
    await project.query(`${EXTRACT}; insert into staging.extract (id, updated_at) values
      (1, current_date - interval '92' day), (2, current_date - interval '88' day), (3, null)`);
    for (let run = 0; run < 2; run++) {
      await project.dbt('run');
      if (renames) await project.dbt('run-operation', 'Renamed_keep_by_rename');
      for (const table of ['"Reloaded"', '"Renamed"', 'rebuilt', 'whole_active'])
        expect(await read(`select id, name from main.${table}`), table).toEqual(['2 seen', '3 seen']);
    }
    expect(await read('select id from main.whole')).toEqual(['1', '2', '3']);
  });

  test('a retention hook that fails after it has emptied the table leaves every row', async () => {
    const model = `{{ config(materialized='incremental', unique_key='id') }}\n${COPY}`;
    const project = await dbtProject({ ...SOURCES, 'models/events.sql': model }, adapter);
    await project.query(`${EXTRACT}; insert into staging.extract (id, updated_at) values (1, '2000-01-01'), (2, null)`);
    await project.dbt('run');
    const files = modelWith('keep-by-reload', 'events', model);
    const macro = 'macros/events_retention.sql';
    project.write({
      ...files,
      [macro]: files[macro].replace('INSERT INTO {{ relation }}', 'INSERT INTO no_such_table'),
    });
    await project.query('delete from staging.extract');
    expect((await project.attempt('run')).errors.join()).toContain('no_such_table');
    expect(await reader(project)('select id from main.events')).toEqual(['1', '2']);
  });
});

test('the operations on a partition detach, attach, move and drop one day', async () => {
  const typed = (day) => ({
    '2024-01-31': `2024-01-0${day}`,
    '2024-02-01': `2024-01-0${day + 1}`,
    20240131: `2024010${day}`,
  });
  const open = { 'models/events.sql': "{{ config(materialized='incremental') }} select 1 as id, current_date as day‸" };
  const days = { detach: 1, attach: 1, move: 2, drop: 3 };
  const files = Object.entries(days).map(([name, day]) => pick(`partition-${name}`, open, { typed: typed(day) }));
  const project = await dbtProject(Object.assign({}, ...files));
  const read = reader(project);
  const partitions = [1, 2, 3].map(
    (day) => `create table main.events_2024010${day} partition of main.events
      for values from ('2024-01-0${day}') to ('2024-01-0${day + 1}');
      insert into main.events values (${day}, '2024-01-0${day}');`,
  );
  await project.query(`create schema main;
    create table main.events (id int, day date) partition by range (day);
    create table main.events_archive (id int, day date) partition by range (day);
    ${partitions.join('')}`);

  for (const [name, left] of Object.entries({ detach: '2,3', attach: '1,2,3', move: '1,3', drop: '1' })) {
    await project.dbt('run-operation', `events_partition_${name}`);
    expect((await read('select id from main.events')).join(), name).toBe(left);
  }
  expect(await read('select id from main.events_archive')).toEqual(['2']);
});

test('the operation for a trigger logs each change to a source', async () => {
  const open = { ...SOURCES, 'models/users.sql': `${COPY}‸` };
  const project = await dbtProject({ ...SOURCES, ...pick('change-trigger', open, { source: 'staging.extract' }) });
  await project.query(EXTRACT);
  await project.dbt('run-operation', 'users_changes');
  await project.query(`insert into staging.extract values (1, 'new', 'Ann', null);
    update staging.extract set status = 'paid'; delete from staging.extract`);
  expect(await reader(project)('select change_id, operation, status from staging.extract_changes')).toEqual([
    '1 I new',
    '2 U paid',
    '3 D paid',
  ]);
});
