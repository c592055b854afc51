// The real adapters of four warehouses build each model and hook, on a connection that only records their SQL.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accept, pick, snippetsFor } from '../snippets/typing';
import { COLUMNS, RECORDINGS } from './fixtures/warehouses';
import { newProjectFolder, writeFiles } from './harness/project';
import { runPython } from './harness/python';

const RUN = 'run --event-time-start 2024-05-06 --event-time-end 2024-05-07'.split(' ');
const PARENT = `{{ config(event_time='at_time') }} select ${COLUMNS.map((name) => `1 as ${name}`).join(', ')}`;

/** The recorder knows tables and views alone, and no package is installed. */
const NOT_RECORDED = /versions-materialized|ephemeral|automatedv|datavault4dbt/;

test.each(Object.keys(RECORDINGS))('dbt-%s refuses no snippet', (adapter) => {
  const [{ target }] = Object.values(RECORDINGS[adapter]);
  const dev = { type: adapter, database: 'dw', schema: 'main', threads: 1, ...target };
  const parents = { 'models/source_table.sql': PARENT, 'models/other_stage.sql': PARENT };
  const models = [...snippetsFor(adapter, 'model')]
    .filter(([name]) => !NOT_RECORDED.test(name))
    .map(([name, text]) => [`models/m_${name.replaceAll('-', '_')}.sql`, accept(text, { event_date: 'at_time' })]);
  const retained = { 'models/retained.sql': "{{ config(materialized='table') }} select 1 as updated_at‸" };
  const folder = newProjectFolder();
  writeFiles(folder, {
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': JSON.stringify({ shop: { target: 'dev', outputs: { dev } } }),
    ...parents,
    ...Object.fromEntries(models),
    ...pick('microbatch', { ...parents, 'models/filled.sql': '‸' }, { adapter, source: 'source_table' }),
    ...pick('keep-by-reload', retained, { adapter }),
  });

  const runs = [false, true].map((tablesExist) => ({ folder, args: RUN, tablesExist }));
  for (const results of runPython(join(import.meta.dirname, 'harness/recorder.py'), {
    adapter,
    columns: COLUMNS,
    runs,
  })) {
    expect(Object.entries(results).filter(([, { error }]) => error !== null)).toEqual([]);
    expect(results.filled.statements.join()).toContain('at_time');
    expect(results.retained.statements.join()).toMatch(/DROP TABLE \S*retained__kept/);
  }
});
