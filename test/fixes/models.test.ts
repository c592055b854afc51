import { expect, test } from 'vitest';
import { applyEdits } from '../../server/src/base/edit';
import { refactoringsAt } from '../../server/src/ide/refactorings';
import { benchOf } from '../engines/refresh-scenarios';
import { workspaceOfExample } from '../support/lint';
import { change, pathOf, workspaceOf } from '../support/workspace';
import { failingFirst, refusedInsert } from './failing-loads';
import { applyTitled } from './titled-fix';
import { MODEL_TRIALS } from './model-trials';

test.each(MODEL_TRIALS)('$rule: $title', async ({ rule, title, table, example, before, after, observe, fault }) => {
  const workspace = workspaceOfExample(example);
  expect(await observe(await benchOf(workspace, example.engine))).toEqual(before);

  applyTitled(workspace, rule, title);
  const { around, seen } = failingFirst(table, fault ?? refusedInsert(table, example.engine));
  expect(await observe(await benchOf(workspace, example.engine, around))).toEqual(after);
  expect(seen.failures).toBeGreaterThan(0);
});

test('a model that is made incremental holds what the table would, after changes and a failed run', async () => {
  const text =
    "{{ config(materialized='table') }}\nselect id, amount * 2 as doubled, updated_at from {{ source('shop', 'orders') }}";
  const workspace = workspaceOf({
    'models/m.sql': text,
    'models/sources.yml': 'sources: [{name: shop, tables: [{name: orders}]}]',
  });
  async function rowsAfterChanges(around?) {
    const { add, run, dbt, rows } = await benchOf(workspace, 'postgres', around);
    await add(1, 1);
    await add(2, 2);
    await dbt('first');
    await run("update shop.orders set amount = 7, updated_at = '2024-05-03' where id = 1");
    await add(3, 2);
    await add(4, 'null');
    await dbt('incremental');
    return rows('select id, doubled from main.m order by id');
  }
  const rebuilt = await rowsAfterChanges();
  expect(rebuilt).toEqual([
    [1, 14],
    [2, 20],
    [3, 20],
    [4, 20],
  ]);

  const [action] = refactoringsAt(workspace, pathOf('models/m.sql'), 0);
  change(workspace, { 'models/m.sql': applyEdits(text, action.changes[0].edits) });
  const { around, seen } = failingFirst('main.m');
  expect(await rowsAfterChanges(around)).toEqual(rebuilt);
  expect(seen.failures).toBe(1);
});
