// Each snippet that keeps rows from run to run holds, in each dialect and on each adapter.
import { afterAll, expect, test } from 'vitest';
import { ADAPTERS } from '../../server/src/dialects/adapters/adapters';
import { dialects } from '../../server/src/dialects/engines';
import { rehearse } from '../../server/src/rehearsal/rehearse';
import { subjectsIn } from '../../server/src/rehearsal/subjects/subjects';
import { accept, snippetsFor, snippetsWithTwoKeys } from '../snippets/typing';
import { pathOf, workspaceOf } from '../support/workspace';
import { newEngine } from './rehearsals';
import { rememberingEngine } from './remembering-engine';
import { loadsIn, outcomeOf } from './script-harness';

const duckdb = newEngine({ seconds: 100 });
afterAll(() => duckdb.close());
// Many dialects have the same translation.
const engine = rememberingEngine(duckdb);

const NO_ROWS = /^No made-up row got through/;

/** By snippet, why a load of it may be `not-run`. `test/snippets` and `test/dbt` run these on real engines. */
const EXCUSES: [RegExp, RegExp][] = [
  [/^partition-/, /^This change of partitions has no translation/],
  [/-(automatedv|datavault4dbt)$/, /'(automate_dv|datavault4dbt)' is undefined/],
  // Each has a table that takes its rows from the target, and none from an input.
  [/^(scd4|snapshot-dimension|keep-by-reload)$/, NO_ROWS],
  [/^upsert$/, /^The unique key of .* is not known/],
  [/^watermark-table$/, /only in some runs/],
];

async function expectToHold(loads: readonly [name: string, load: unknown][], leastHolding: number) {
  const others = [];
  let holding = 0;
  for (const [name, load] of loads) {
    const outcome = outcomeOf(await rehearse(load, engine, { shrinks: 'none', onlyExpected: true }));
    if (outcome === 'holds') holding++;
    else if (!EXCUSES.some(([snippet, reason]) => snippet.test(name) && reason.test(outcome)))
      others.push(`${name}: ${outcome}`);
  }
  expect(others).toEqual([]);
  expect(holding).toBeGreaterThanOrEqual(leastHolding);
}

/** Between them, these have each form of an update, a merge and an anti-join. */
const WITH_TWO_KEYS = ['postgres', 'snowflake', 'clickhouse', 'sqlserver', 'mysql', 'oracle', 'hive'];

/** A scheduler gives the day of a script that loads one. */
const SCHEDULED = { '2024-01-31': '{{ ds }}', '2024-02-01': '{{ macros.ds_add(ds, 1) }}' };

test.each(Object.keys(dialects))('the scripts for %s', async (dialect) => {
  const loads = [
    ...snippetsFor(dialect),
    ...(WITH_TWO_KEYS.includes(dialect) ? snippetsWithTwoKeys(dialect) : []),
  ].flatMap(([name, snippet]) => {
    const typed = name === 'microbatch' || name === 'partition-overwrite' ? SCHEDULED : {};
    return loadsIn(dialect, accept(snippet, typed)).map((load) => [name, load]);
  });
  await expectToHold(loads, 15);
});

/** Over tables that copy a source each. */
function dbtLoadsIn(adapter: string, path: string, text: string) {
  const parents = [...new Set([...text.matchAll(/ref\('(\w+)'\)/g)].map(([, name]) => name))];
  const copyOf = (name: string) =>
    `{{ config(materialized='table', event_time='event_date') }} select * from {{ source('raw', '${name}') }}`;
  const files = {
    ...Object.fromEntries(parents.map((name) => [`models/${name}.sql`, copyOf(name)])),
    'models/sources.yml': `sources: [{name: raw, tables: [${parents.map((name) => `{name: ${name}}`)}]}]`,
    [path]: text,
  };
  return subjectsIn(workspaceOf(files, { adapter }), pathOf(path));
}

test.each(ADAPTERS.map(({ name }) => name))('the models and snapshots for %s', async (adapter) => {
  const loads = (['model', 'snapshot'] as const).flatMap((kind) =>
    [
      ...snippetsFor(adapter, kind),
      ...(WITH_TWO_KEYS.includes(adapter) ? snippetsWithTwoKeys(adapter, kind) : []),
    ].flatMap(([name, snippet]) => dbtLoadsIn(adapter, `${kind}s/m.sql`, accept(snippet)).map((load) => [name, load])),
  );
  await expectToHold(loads, 8);
});
