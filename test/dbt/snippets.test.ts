// The dbt snippets under real dbt, through the same extracts as the scripts.
import { describe, expect, test } from 'vitest';
import * as rows from '../snippets/extracts';
import { accept, snippetsFor, snippetsWithTwoKeys, type Typed } from '../snippets/typing';
import { dbtProject } from './harness/project';

const on = (parent: string, typed: Typed = {}) => ({ source_table: parent, ...typed });

/** By snippet: what it promises, and what is typed into it. */
const MODELS: Record<string, [rows.Promised, Typed?]> = {
  'truncate-reload': [rows.COPY],
  watermark: [rows.FIRST_PAST_THE_WATERMARK],
  'anti-join': [rows.FIRST_SEEN],
  'versions-view': [rows.NEWEST_OF_EACH_KEY, on('versions')],
  'versions-materialized': [rows.NEWEST_OF_EACH_KEY, on('versions')],
  merge: [rows.NEWEST_PAST_THE_WATERMARK],
  'delete-insert': [rows.NEWEST_PAST_THE_WATERMARK],
  incremental: [rows.NEWEST_PAST_THE_WATERMARK],
  // The later runs load days 3 and 4. Postgres merges each batch by key, and DuckDB replaces its day.
  microbatch: [
    {
      query: "select id, status, name from TARGET where updated_at >= '2024-01-04' or id > 3",
      second: ['4 - Di'],
      third: ['2 new -', '3 back Cy', '4 - Di', '6 tie Flo'],
    },
    { event_date: 'updated_at' },
  ],
  'hard-delete': [{ ...rows.NEWEST_PAST_THE_WATERMARK, second: rows.COPY.second }],
  'soft-delete': [rows.flagged(['1 stale false'])],
  tombstone: [rows.TOMBSTONES],
  scd0: [rows.TYPE_0],
  scd1: [rows.NEWEST_OF_EACH_KEY],
  scd3: [rows.TYPE_3],
  scd6: [rows.TYPE_6],
  'watermark-table': [rows.NEWEST_PAST_THE_WATERMARK],
  'snapshot-diff': [rows.DIFFS],
  'change-log': [rows.LOG_APPLIED, on('changes')],
  stage: [{ ...rows.COPY, query: 'select id, status, name, load_date from TARGET where length(hashdiff) = 32' }],
  'link-stage': [
    { query: 'select count(distinct link_hk), count(parent_hk) from TARGET', second: ['3 3'], third: ['6 5'] },
    { parent_id: 'name' },
  ],
  hub: [rows.HUB, on('stage')],
  link: [rows.LINK, on('link_stage')],
  satellite: [rows.SATELLITE, on('stage')],
  'new-satellite': [rows.SATELLITE, on('link_stage', { tier: 'status', region: 'name' })],
  'multi-source-hub': [rows.HUB, on('stage', { other_stage: 'link_stage' })],
  table: [rows.COPY, on('ephemeral')],
  view: [rows.COPY],
  ephemeral: [{ ...rows.COPY, query: rows.COPY.query.replace('TARGET', 'main.m_table') }],
  pivot: [
    {
      query: 'select id, new_total, paid_total from TARGET where id < 3',
      second: ['1 0 1', '2 1 0'],
      third: ['1 0 0', '2 1 0'],
    },
    { open: 'new', closed: 'paid' },
  ],
};

const SNAPSHOTS = {
  'snapshot-timestamp': rows.periods('dbt_valid_from', 'dbt_valid_to'),
  'snapshot-check': rows.CHECKED,
};

const LOADS_BY_KEY = `watermark anti-join merge delete-insert incremental hard-delete soft-delete tombstone
  scd0 scd1 scd3 scd6 snapshot-diff`.split(/\s+/);
const PARTS = [1, 2];

const nameOf = (snippet: string) => `m_${snippet.replaceAll('-', '_')}`;

/** A parent that is itself a snippet goes by that snippet's model. */
const withParents = (typed: Typed = {}) =>
  Object.fromEntries(
    Object.entries(typed).map(([example, name]) => [example, /stage|ephemeral/.test(name) ? nameOf(name) : name]),
  );

describe.each(['postgres', 'duckdb'] as const)('on %s', (adapter) => {
  test('each snippet gives the rows that it promises', { timeout: 600_000 }, async () => {
    const models = [...snippetsFor(adapter, 'model')].filter(([name]) => !/automatedv|datavault4dbt/.test(name));
    const yaml = snippetsFor(adapter, 'yaml');
    const promises = new Map(models.map(([name]) => [nameOf(name), MODELS[name]![0]]));
    const files = Object.fromEntries(
      models.map(([name, text]) => [
        `models/${nameOf(name)}.sql`,
        accept(text, { loaded_at: 'updated_at', ...withParents(MODELS[name]![1]) }),
      ]),
    );
    for (const [name, promised] of Object.entries(SNAPSHOTS)) {
      const [inSql, inYaml] = [nameOf(name), `${nameOf(name)}_yaml`];
      files[`snapshots/${inSql}.sql`] = accept(snippetsFor(adapter, 'snapshot').get(name)!, { target_table: inSql });
      files[`snapshots/${inYaml}.yml`] = accept(yaml.get(name)!, { target_table: inYaml });
      promises.set(inSql, promised).set(inYaml, promised);
    }
    const project = await dbtProject(
      {
        ...files,
        'models/sources.yml': accept(yaml.get('source')!, { source_table: 'extract' }),
        'models/properties.yml': accept(yaml.get('properties')!, { target_table: 'm_view' }),
        'seeds/seeds.yml': accept(yaml.get('seed')!),
        'seeds/country_codes.csv': 'code\n007\n',
        'models/source_table.sql': `{{ config(materialized='table', event_time='updated_at') }} select * from {{ source('staging', 'extract') }}`,
        'models/changes.sql': `{{ config(materialized='table') }} select * from staging.log`,
        'models/versions.sql': `{{ config(materialized='incremental') }} select * from {{ ref('source_table') }}`,
      },
      adapter,
    );
    await project.query(`
      create schema staging;
      create table staging.extract (id int, status text, name text, updated_at timestamp);
      create table staging.log (id int, status text, name text, change_id int, operation text)`);
    const read = async (query: string) => rows.rowsOf((await project.query(query)).rows);

    for (const [index, extract] of rows.EXTRACTS.entries()) {
      await project.query(`
        delete from staging.extract;
        insert into staging.extract values ${rows.valuesOf(extract)};
        insert into staging.log values ${rows.valuesOf(rows.LOG_BATCHES[index]!)}`);
      for (const run of index === 1 ? ['load', 'rerun'] : ['load']) {
        const [start, end] = index === 0 ? ['2024-01-01', '2024-01-02'] : ['2024-01-03', '2024-01-05'];
        await project.dbt('build', '--event-time-start', start, '--event-time-end', end);
        for (const [table, { query, second, third }] of index === 0 ? [] : promises) {
          const found = await read(query.replace('TARGET', `main.${table}`));
          expect.soft(found, `${table} after ${run} ${index + 1}`).toEqual(index === 1 ? second : third);
        }
      }
    }
    expect(await read('select loaded_until from main.m_watermark_table_watermark')).toEqual(['d4']);
    const type6 = rows.periods('valid_from', 'valid_to');
    expect(await read(type6.query.replace('TARGET', 'main.m_scd6'))).toEqual(type6.third);
    expect(await read('select code from main.country_codes')).toEqual(['007']);
    const { nodes, sources } = project.manifest();
    expect(sources['source.shop.staging.extract'].freshness.warn_after).toEqual({ count: 24, period: 'hour' });
    expect(Object.keys(nodes).filter((id) => /^test\..*m_view/.test(id))).toHaveLength(2);
  });

  test('with a key of two columns, rows that share an id keep the promise apart', async () => {
    const models = snippetsWithTwoKeys(adapter, 'model');
    const snapshots = snippetsWithTwoKeys(adapter, 'snapshot');
    const promises = new Map();
    const files = {
      'models/sources.yml': 'sources: [{name: staging, tables: [{name: extract}]}]',
      'models/source_table.sql': `{{ config(materialized='table') }} select * from {{ source('staging', 'extract') }}`,
    };
    for (const name of LOADS_BY_KEY) {
      files[`models/${nameOf(name)}.sql`] = accept(models.get(name)!, { loaded_at: 'updated_at' });
      promises.set(nameOf(name), MODELS[name]![0]);
    }
    for (const [name, promised] of Object.entries(SNAPSHOTS)) {
      files[`snapshots/${nameOf(name)}.sql`] = accept(snapshots.get(name)!, { target_table: nameOf(name) });
      promises.set(nameOf(name), promised);
    }
    const project = await dbtProject(files, adapter);
    await project.query(`
      create schema staging;
      create table staging.extract (part int, id int, status text, name text, updated_at timestamp)`);

    for (const [index, extract] of rows.EXTRACTS.entries()) {
      const inEachPart = PARTS.flatMap((part) => extract.map((row) => `${part} ${row}`));
      await project.query(
        `delete from staging.extract; insert into staging.extract values ${rows.valuesOf(inEachPart)}`,
      );
      await project.dbt('build');
      for (const [table, { query, second, third }] of index === 0 ? [] : promises) {
        for (const part of PARTS) {
          const ofPart = query.replace('TARGET', `(select * from main.${table} where part = ${part}) loaded`);
          const found = rows.rowsOf((await project.query(ofPart)).rows);
          expect.soft(found, `part ${part} of ${table} after load ${index + 1}`).toEqual(index === 1 ? second : third);
        }
      }
    }
  });
});
