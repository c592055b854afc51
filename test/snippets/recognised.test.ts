// Every snippet, on every engine and adapter, must be named as its own pattern and pass every rule.
import { describe, expect, test } from 'vitest';
import { patternOfNode } from '../../server/src/analysis/patterns/of-node';
import { patternsOfScript } from '../../server/src/analysis/patterns/of-script';
import { sqlOfScript } from '../../server/src/semantic/sql';
import { ADAPTERS } from '../../server/src/dialects/adapters/adapters';
import { dialects } from '../../server/src/dialects/engines';
import { snippetNamed } from '../../server/src/snippets/catalog';
import { findingsIn } from '../support/lint';
import { nodeOf, scriptOf, workspaceOf } from '../support/workspace';
import { accept, completionsIn, KEYS, pick, snippetsFor } from './typing';

/** The stage that a vault snippet reads. Only its SQL shows that a column is a hash. */
function stageFor(name: string) {
  const [, table, pkg = ''] =
    /^(link|(?:multi-source-)?hub|(?:new-)?satellite)(-automatedv|-datavault4dbt)?$/.exec(name) ?? [];
  return table && `${table === 'link' ? 'link-' : ''}stage${pkg}`;
}

const problemsIn = (workspace) =>
  findingsIn(workspace)
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ rule, at }) => `${rule} ${at}`);

const expected = (name: string) => ({ pattern: snippetNamed(name)!.pattern.id, problems: [] });

const byName = (names: Iterable<string>, describe: (name: string) => unknown) =>
  Object.fromEntries([...names].map((name) => [name, describe(name)]));

const withEachKey = (engines: string[]) => engines.flatMap((engine) => Object.keys(KEYS).map((key) => [engine, key]));

test.each(withEachKey(Object.keys(dialects)))('the scripts for %s, with a key of %s', (dialect, key) => {
  const snippets = KEYS[key](dialect);
  const found = byName(snippets.keys(), (name) => {
    const stages = (stageFor(name) ? ['source_table', 'other_stage'] : []).map((table) =>
      accept(snippets.get(stageFor(name)!)!, { analytics: 'staging', target_table: table, source_table: 'raw' }),
    );
    const workspace = workspaceOf(
      { 'load.sql': [...stages, accept(snippets.get(name)!)].join('\n') },
      { settings: { dialect } },
    );
    const script = scriptOf(workspace, 'load.sql');
    const { sql, tree } = sqlOfScript(script);
    const uses = patternsOfScript(script).filter(({ table }) => table === 'analytics.target_table');
    return {
      pattern: [...new Set(uses.map(({ pattern }) => pattern.id))].join(),
      problems: [
        ...problemsIn(workspace),
        ...tree.opaque.map(({ start }) => `unread: ${sql.slice(start, start + 30)}`),
      ],
    };
  });
  expect(found).toEqual(byName(snippets.keys(), expected));
});

const VERSIONS = `{{ config(materialized='incremental', incremental_strategy=STRATEGY, event_time='event_date') }}
select id, part, parent_id, status, name, tier, region, updated_at, loaded_at, event_date, change_id, operation from {{ source('app', 'events') }}
where event_date = '{{ var("day", "2024-01-01") }}'`;

describe.each(ADAPTERS.map(({ name }) => name))('dbt on %s', (adapter) => {
  const models = snippetsFor(adapter, 'model');
  const strategy = /incremental_strategy=('append')/.exec(models.get('anti-join')!)?.[1] ?? 'none';

  function check(name: string, files: Record<string, string>, node = 'target_table', stages = models) {
    const stage =
      stageFor(name) &&
      accept(stages.get(stageFor(name)!)!, {
        source_table: 'versions',
        ...(name.startsWith('new-satellite-') && { status: 'tier', name: 'region' }),
      });
    const versions = VERSIONS.replace('STRATEGY', strategy);
    const parents = stage
      ? { 'models/versions.sql': versions, 'models/source_table.sql': stage, 'models/other_stage.sql': stage }
      : { 'models/source_table.sql': versions };
    const sources = { 'models/sources.yml': 'sources: [{name: app, tables: [{name: events}]}]' };
    const packages = {
      'packages.yml': 'packages: [{package: Datavault-UK/automate_dv}, {package: ScalefreeCOM/datavault4dbt}]',
    };
    const workspace = workspaceOf({ ...sources, ...packages, ...parents, ...files }, { adapter });
    return { pattern: patternOfNode(nodeOf(workspace, node))?.id, problems: problemsIn(workspace) };
  }

  test.each(Object.keys(KEYS))('models with a key of %s', (key) => {
    const snippets = KEYS[key](adapter, 'model');
    const found = byName(snippets.keys(), (name) =>
      check(name, { 'models/target_table.sql': accept(snippets.get(name)!) }, undefined, snippets),
    );
    // Two are named by the strategy that the adapter gives them. A diff that is kept in one table has tombstones.
    const keyed = { pattern: expect.stringMatching(/^(merge|delete-insert|upsert)$/), problems: [] };
    const otherwise = { incremental: keyed, 'watermark-table': keyed, 'snapshot-diff': expected('tombstone') };
    expect(found).toEqual(byName(snippets.keys(), (name) => otherwise[name] ?? expected(name)));
  });

  test('the files that a model gains', () => {
    const open = { 'models/target_table.sql': `${accept(models.get('watermark')!)}‸` };
    const names = completionsIn({ 'models/a.sql': '‸' }, { adapter }).flatMap(({ pattern }) => pattern?.name ?? []);
    const found = byName(names, (name) => {
      const files = name === 'snapshot-dimension' ? { 'models/target_table.sql': '‸' } : open;
      const typed = { staging: 'app', ...(name === 'change-trigger' && { source_table: 'events' }) };
      const seed = { 'seeds/country_codes.csv': 'code\n007\n' };
      return check(name, { ...seed, ...pick(name, files, { adapter, typed }) }).problems;
    });
    expect(found).toEqual(byName(names, () => []));
  });

  test.each(Object.keys(KEYS))('snapshots with a key of %s', (key) => {
    const snapshots = KEYS[key](adapter, 'snapshot');
    const found = byName(snapshots.keys(), (name) => check(name, { 'snapshots/a.sql': accept(snapshots.get(name)!) }));
    expect(found).toEqual(byName(['snapshot-timestamp', 'snapshot-check'], expected));
  });

  test('properties', () => {
    const entries = snippetsFor(adapter, 'yaml');
    const described = {
      source: [{}, 'source.shop.staging.source_table'],
      seed: [{ 'seeds/country_codes.csv': 'code\n007\n' }, 'country_codes'],
      properties: [{ 'models/target_table.sql': accept(models.get('view')!) }],
    };
    const found = byName(entries.keys(), (name) => {
      const [files, node] = described[name] ?? [];
      return check(name, { ...files, 'models/a.yml': accept(entries.get(name)!) }, node);
    });
    expect(found).toEqual(byName(['snapshot-timestamp', 'snapshot-check', ...Object.keys(described)], expected));
  });
});
