import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { searchPatterns } from '../../client/src/pattern-search';
import { PATTERNS } from '../../server/src/analysis/patterns/pattern';
import { configOf } from '../../server/src/compile/config';
import { allSnippets, snippetNamed } from '../../server/src/snippets/catalog';
import { snippetChoices } from '../../server/src/snippets/choices';
import { SNIPPET_FILES } from '../../server/src/snippets/files';
import { field, withTabStops } from '../../server/src/snippets/tab-stops';
import { cursorIn, nodeOf, onEngine, workspaceOf } from '../support/workspace';
import { accept, completionsIn, snippetsFor } from './typing';

const on = (dialect: string) => ({ settings: { dialect } });
const labelsIn = (files, options?) => completionsIn(files, options).map(({ label }) => label);
const textOf = (label: string, files, options?) =>
  accept(completionsIn(files, options).find((each) => each.label === label)!.insert!);

test('every file of snippets/ is listed, every pattern has one, and each alternative exists', () => {
  const files = readdirSync('snippets', { recursive: true }).flatMap(
    (path) => /^(?!shared|actions)\w+[/\\](.+)\.njk$/.exec(path)?.[1] ?? [],
  );
  expect(Object.keys(SNIPPET_FILES).sort()).toEqual(files.sort());
  expect(Object.keys(PATTERNS).filter((id) => !snippetNamed(id))).toEqual([]);
  expect(allSnippets().flatMap(({ instead = [] }) => instead.filter((name) => !snippetNamed(name)))).toEqual([]);
});

describe('completion', () => {
  test('offers the form for the dialect, and nothing that the engine cannot do', () => {
    expect(textOf('refresh-swap', { 'a.sql': 'refresh-sw‸' }, on('clickhouse'))).toContain('EXCHANGE TABLES');
    expect(textOf('refresh-swap', { 'a.sql': 'refresh-sw‸' }, on('snowflake'))).toContain('SWAP WITH');
    expect(labelsIn({ 'a.sql': 'refresh-m‸' }, on('clickhouse'))).not.toContain('refresh-merge');
  });

  test('replaces all that was typed', () => {
    expect(completionsIn({ 'a.sql': 'select 1;\r\n  Refresh-me‸' })[0].span).toEqual({ start: 13, end: 23 });
  });

  test('takes a bare name only where a statement starts', () => {
    expect(labelsIn({ 'a.sql': 'select 1; -- one\r\n\r\n-- next\r\nscd2‸' })).toEqual(['refresh-scd2']);
    expect(labelsIn({ 'a.sql': 'select a,\n  scd2‸' })).toEqual([]);
    expect(labelsIn({ 'a.sql': 'select refresh‸' })).toEqual([]);
  });

  test('follows the kind of dbt file', () => {
    expect(labelsIn({ 'snapshots/a.sql': '‸' })).toEqual(['refresh-snapshot-timestamp', 'refresh-snapshot-check']);
    expect(labelsIn({ 'macros/a.sql': 'refresh-‸' })).toEqual([]);
    expect(labelsIn({ 'models/a.py': 'refresh-‸' })).toEqual([]);
  });

  test('does not repeat a key that the YAML file has', () => {
    expect(textOf('refresh-source', { 'models/a.yml': 'version: 2\nrefresh-‸' })).toMatch(/^sources:\n {2}- name/);
    expect(textOf('refresh-source', { 'models/a.yml': 'sources:\n  refresh-‸' })).toMatch(
      /^- name: staging\n {2}tables:/,
    );
  });
});

describe('tab stops', () => {
  test('a table and a key are each typed once', () => {
    const text = accept(snippetsFor('postgres').get('scd2')!, { target_table: 'dim_user', id: 'user_key' });
    expect(text).not.toMatch(/target_table|\bid\b/);
    expect(text).toContain('ON t.user_key = s.user_key');
  });

  test('two that happen to read the same are typed apart', () => {
    const script = 'create table analytics.target_table (id int, plan text, updated_at timestamp);\nrefresh-‸';
    const { insert } = completionsIn({ 'a.sql': script }, on('postgres')).find(
      ({ label }) => label === 'refresh-merge',
    )!;
    const typed = insert!.replace('${1:analytics}', '${1:mart}').replace('${2:target_table}', '${2:plans}');
    expect(accept(typed)).toContain('MERGE INTO mart.plans t\nUSING analytics.target_table s');
  });

  test('a column is not linked with a value of the same name', () => {
    const files = { 'seeds/open.csv': 'id,closed\n1,2\n', 'models/a.sql': 'refresh-pivot:open‸' };
    const typed = completionsIn(files)[0].insert!.replace(':open}', ':new}').replace(':closed}', ':paid}');
    expect(accept(typed)).toMatch(/\['new', 'paid'\][^]*WHEN closed =[^]*ref\('open'\)/);
  });

  test('dollar signs and braces stay as they are', () => {
    expect(accept(snippetsFor('postgres').get('change-trigger')!)).toContain('AS $$\nBEGIN');
    expect(accept(snippetsFor('postgres', 'model').get('watermark')!)).toContain("FROM {{ ref('source_table') }} s");
    const text = fc.string({ unit: fc.constantFrom(...'${}\\1:a ') });
    fc.assert(
      fc.property(text, text, (around, example) => {
        expect(accept(withTabStops(around + field(example) + around))).toBe(around + example + around);
      }),
    );
  });
});

describe('known columns', () => {
  const USERS = {
    'models/users.sql':
      'select 1 as team_id, 2 as user_id, 3 as "Full Name", 4 as "order", 5 as plan, 6 as modified_at',
    'models/users.yml': 'models: [{name: users, columns: [{name: user_id, data_tests: [unique]}]}]',
  };

  test('come from the table that a script creates before the cursor', () => {
    const script =
      'create table raw.users (email text, code int primary key, plan text, synced_at timestamp);\nrefresh-‸';
    expect(textOf('refresh-merge', { 'a.sql': script }, on('postgres')))
      .toContain(`USING raw.users s ON (t.code = s.code)
WHEN MATCHED AND s.synced_at >= t.synced_at THEN
  UPDATE SET email = s.email,
    plan = s.plan,
    synced_at = s.synced_at`);
    expect(textOf('refresh-scd2', { 'a.sql': script }, on('postgres'))).toContain(
      '(t.email IS DISTINCT FROM s.email\n    OR t.plan IS DISTINCT FROM s.plan)',
    );
  });

  test('come from the model that is named after a colon, quoted where they must be', () => {
    const text = textOf('refresh-stage:users', { ...USERS, 'models/a.sql': 'refresh-stage:us‸' });
    expect([...text.matchAll(/CAST\(s\.(.*?) AS/g)].map(([, name]) => name)).toEqual([
      'user_id',
      'team_id',
      '"Full Name"',
      '"order"',
      'plan',
    ]);
    expect(text).toContain("s.modified_at AS load_date,\n  'crm' AS record_source\nFROM {{ ref('users') }} s");
  });

  test('give way to the columns that the snippet makes', () => {
    const script = 'create table log (id int, plan text, operation text, is_deleted boolean, change_id int);\n‸';
    expect(textOf('refresh-change-log', { 'a.sql': script })).toContain(
      'target_table (id, plan, is_deleted, change_id)',
    );
    expect(textOf('refresh-soft-delete', { 'a.sql': script })).toContain(
      'INSERT (id, plan, operation, change_id, is_deleted)',
    );
  });

  test('leave hashes and load metadata out of a payload', () => {
    const stage =
      'select 1 as id, 2 as plan, 3 as updated_at, 4 as user_hk, 5 as hashdiff, 6 as load_date, 7 as record_source';
    expect(textOf('refresh-satellite:stage', { 'models/stage.sql': stage, 'models/a.sql': 'satellite:‸' })).toContain(
      'SELECT s.user_hk, s.hashdiff, s.plan, s.load_date, s.record_source\n',
    );
  });

  test('come from a dbt source', () => {
    const sources = 'sources: [{name: app, tables: [{name: users, columns: [{name: id}, {name: plan}]}]}]';
    expect(textOf('refresh-view:app.users', { 'models/s.yml': sources, 'models/a.sql': 'view:app.‸' })).toContain(
      "SELECT s.id, s.plan\nFROM {{ source('app', 'users') }} s",
    );
  });

  test('are the only ones that any snippet reads, and a part that none plays is a blank', () => {
    const NAMES = ['order_id', 'customer_id', 'amount', 'note', 'ordered_at', 'synced_at', 'order_hk', 'ldts'];
    const EXAMPLES = /\b(id|status|name|updated_at|event_date|parent_id|tier|region|s\.loaded_at)\b(?!')/;
    const VAULT_EXAMPLES = /\b(entity_hk|link_hk|parent_hk|load_date|record_source)\b/;
    const engine = fc.constantFrom('postgres', 'bigquery', 'spark', 'clickhouse');
    const file = fc.constantFrom('load.sql', 'models/a.sql');
    fc.assert(
      fc.property(fc.subarray(NAMES, { minLength: 1 }), engine, file, (names, engine, file) => {
        const create = `create table orders (${names.map((name) => `${name} int`).join()});\n`;
        const files = { 'seeds/orders.csv': `${names.join()}\n`, [file]: `${file === 'load.sql' ? create : ''}‸` };
        const { workspace, path, offset } = cursorIn(files, onEngine(engine));
        for (const { name, insert } of snippetChoices(workspace, path, offset, 'orders')) {
          const text = accept(insert).replace(/--.*/g, '');
          expect(text, name).not.toMatch(EXAMPLES);
          if (!name.includes('stage')) expect(text, name).not.toMatch(VAULT_EXAMPLES);
        }
      }),
      { numRuns: 20 },
    );
  });

  test('give no key that is named after another table', () => {
    const keyOf = (table, header) =>
      /unique_key='(.*?)'/.exec(
        textOf(`refresh-merge:${table}`, { [`seeds/${table}.csv`]: header, 'models/a.sql': 'merge:‸' }),
      )![1];
    expect(keyOf('stg_orders', 'customer_id,order_id\n')).toBe('order_id');
    expect(keyOf('companies', 'owner_id,company_id\n')).toBe('company_id');
    expect(keyOf('orders', 'customer_id,amount\n')).toBe('<key column>');
  });

  test.each([
    ["'url'", "'url'"],
    ["['url', 'day']", "['url', 'day']"],
    ["['url', 'lower(day)']", "'<key column>'"],
  ])('go by a parent’s unique_key of %s, and not by the name id', (declared, key) => {
    const posts = `{{ config(materialized='incremental', unique_key=${declared}) }} select 1 as id, 'a' as url, 2 as day`;
    expect(textOf('refresh-merge:posts', { 'models/posts.sql': posts, 'models/a.sql': 'merge:‸' })).toContain(
      `unique_key=${key}`,
    );
  });

  test.each([
    ['order_date', 'date'],
    ['ordered_at', 'timestamp'],
  ])('give BigQuery’s microbatch a partition for each day of %s', (column, type) => {
    const files = { 'seeds/orders.csv': `id,updated_at,${column}\n` };
    const text = textOf(
      'refresh-microbatch:orders',
      { ...files, 'models/a.sql': 'microbatch:‸' },
      onEngine('bigquery'),
    );
    const config = configOf(nodeOf(workspaceOf({ ...files, 'models/a.sql': text }, onEngine('bigquery')), 'a'));
    // The adapter refuses a granularity that is missing, or other than the batch's size.
    expect(config.get('batch_size')).toBe('day');
    expect(Object.fromEntries(config.get('partition_by'))).toEqual({
      field: column,
      data_type: type,
      granularity: 'day',
    });
    expect(text).toContain(`SELECT id, updated_at, ${column}\n`);
  });

  test('are left out when a name could be taken for a template', () => {
    const files = { 'seeds/odd.csv': 'id,{{ boom }}\n1,2\n', 'models/a.sql': 'refresh-view:odd‸' };
    expect(textOf('refresh-view:odd', files)).toContain(
      "SELECT s.id, s.status, s.name, s.updated_at\nFROM {{ ref('odd') }}",
    );
  });
});

describe('the list', () => {
  function choicesIn(files, options?, source?: string) {
    const { workspace, path, offset } = cursorIn(files, options);
    return snippetChoices(workspace, path, offset, source);
  }

  test('keeps each job together', () => {
    const groups = choicesIn({ 'models/a.sql': '‸' }).map(({ group }) => group);
    expect(groups.filter((group, index) => group !== groups[index - 1])).toEqual([...new Set(groups)]);
  });

  test('offers the nearest pattern in place of one that the engine cannot do', () => {
    const merge = choicesIn({ 'a.sql': '‸' }, on('mysql')).find(({ title }) => title === 'Merge')!;
    expect(merge.description).toBe('Not on MySQL. Inserts instead: Upsert');
    expect(merge.detail).toMatch(/^Rows change, and the table itself enforces the key\. Cost: /);
    expect(merge.insert).toContain('ON DUPLICATE KEY UPDATE');
  });

  test.each([
    ['SCD type 2', 'scd2'],
    ['scd2', 'scd2'],
    ['slowly', 'scd0'],
    ['slowly changing dimensions type 6', 'scd6'],
    ['retention', 'active-flag'],
    ['partition swap', 'partition-replace'],
    ['Swap partitions', 'partition-replace'],
    ['cdc', 'watermark-table'],
    ['data vault sat', 'satellite'],
  ])('finds %s', (typed, name) => {
    for (const file of ['a.sql', 'models/a.sql'])
      expect(searchPatterns(choicesIn({ [file]: '‸' }, on('postgres')), typed)[0].name).toBe(name);
  });

  test('finds nothing for a word that no pattern has', () => {
    expect(searchPatterns(choicesIn({ 'a.sql': '‸' }), 'type banana')).toEqual([]);
  });

  test('fills in the source that was picked', () => {
    const choices = choicesIn({ 'models/a.sql': '‸', 'seeds/plans.csv': 'id,price\n1,2\n' }, {}, 'plans');
    expect(accept(choices.find(({ title }) => title === 'Table')!.insert)).toContain('SELECT s.id, s.price\n');
  });
});
