import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { after, afterEach, before, describe, it } from 'mocha';
import { Workbench } from '../workbench.mjs';

const files = {
  'load-scripts/sales.sql':
    '-- dialect: postgres\ncreate table analytics.sales (id int, amount int, status text, updated_at timestamp);\n',
  'warehouse/models/typed.sql': '',
  'warehouse/models/picked.sql': '',
  'warehouse/models/keyed.sql': '',
};

describe('patterns', () => {
  let vscode;
  before(async () => {
    vscode = await Workbench.start('load-scripts/sales.sql', { files });
    await vscode.status.getByText('Postgres').waitFor();
  });
  afterEach(function () {
    return vscode.photographIfFailed(this.currentTest);
  });
  after(() => vscode.stop());

  const keyboard = () => vscode.page.keyboard;
  const suggestion = (text) =>
    vscode.page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: text });
  const line = (text) => vscode.page.locator('.view-line', { hasText: text }).first();

  /** Saves every file, until this one holds the text. */
  async function expectSaved(path, pattern) {
    const text = () => readFileSync(join(vscode.sandbox.folder, path), 'utf8');
    await vscode.run('File: Save All Files');
    for (let tries = 0; tries < 300 && !pattern.test(text()); tries++) await setTimeout(100);
    assert.match(text(), pattern);
  }

  async function openList() {
    await vscode.run('Refresh Lens: Insert Refresh Pattern');
    await vscode.page.locator('.quick-input-title', { hasText: 'Insert Refresh Pattern' }).waitFor();
  }

  async function pickSource(name) {
    await vscode.page.locator('.quick-input-title', { hasText: 'Fill in the columns of' }).waitFor();
    await vscode.pick(name);
  }

  /** Types a stop's text and presses Tab once a suggestion is there to be taken. */
  async function fillPastSuggestion(text) {
    await keyboard().type(text);
    await keyboard().press('Control+Space');
    await suggestion(text).waitFor();
    await keyboard().press('Tab');
  }

  it('changes the target’s schema without the source’s, though they read the same', async () => {
    await vscode.openFile('sales.sql');
    await keyboard().press('Control+End');
    await keyboard().type('refresh-merge');
    // On a busy machine, keys that arrive all at once open no list.
    await keyboard().press('Control+Space');
    await suggestion('refresh-merge').waitFor();
    await keyboard().press('Tab');
    await line(/MERGE\sINTO/).waitFor();
    await keyboard().type('mart');
    await expectSaved('load-scripts/sales.sql', /MERGE INTO mart\.target_table t\nUSING analytics\.sales s/);
  });

  for (const [file, how] of [
    ['typed.sql', 'completion'],
    ['picked.sql', 'the list'],
  ]) {
    it(`goes to the next stop on Tab while a suggestion shows, after ${how}`, async () => {
      await vscode.openFile(file);
      if (how === 'completion') {
        await keyboard().type('refresh-table');
        await suggestion('refresh-table').waitFor();
        await keyboard().press('Enter');
      } else {
        await openList();
        await vscode.pick('Table', 'refresh-table');
        await pickSource('Example names');
      }
      await line(/SELECT\ss\.id/).waitFor();
      // The parent is named first, so that its columns are suggested.
      for (let stop = 0; stop < 4; stop++) await keyboard().press('Tab');
      await keyboard().type('stg_orders');
      for (let stop = 0; stop < 4; stop++) await keyboard().press('Shift+Tab');
      for (const name of ['order_id', 'amount', 'status']) await fillPastSuggestion(name);
      await keyboard().type('book_id');
      await expectSaved(`warehouse/models/${file}`, /SELECT s\.order_id, s\.amount, s\.status, s\.book_id\nFROM/);
    });
  }

  it('takes a key of two columns that is typed after the source', async () => {
    await vscode.openFile('keyed.sql');
    for (const part of ['refresh-merge', ':stg_orders', ':order_id', ':book_id']) {
      await keyboard().type(part, { delay: 50 });
      await suggestion(part).waitFor();
    }
    await keyboard().press('Enter');
    await expectSaved('warehouse/models/keyed.sql', /^(?![^]*refresh-)[^]*unique_key=\['order_id', 'book_id'\]/);
  });

  it('finds a pattern by the names that people know it by', async () => {
    await openList();
    for (const [typed, title] of [
      ['SCD type 2', 'Type 2: a row for each version'],
      ['slowly', 'Type 0'],
      ['retention', 'Active flag'],
      ['partition swap', 'Replace a partition'],
    ]) {
      await vscode.page.locator('.quick-input-box input').fill(typed);
      await vscode.page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
    }
    await keyboard().press('Escape');
  });

  it('takes the pattern whose name is pasted, though Enter comes before the search has answered', async () => {
    await vscode.openFile('sales.sql');
    await openList();
    await vscode.page.locator('.quick-input-list .monaco-list-row.focused').waitFor();
    await vscode.page.locator('.quick-input-box input').evaluate(async (input) => {
      input.value = 'Build aside and swap';
      input.dispatchEvent(new Event('input', { bubbles: true }));
      await Promise.resolve();
      input.dispatchEvent(
        new globalThis.KeyboardEvent('keydown', { key: 'Enter', code: 'Enter', keyCode: 13, bubbles: true }),
      );
    });
    await pickSource('Example names');
    await line(/rename\sto/i).waitFor();
  });

  it('creates the snapshot of a model for type 2, with its tab stops', async () => {
    await vscode.openFile('stg_orders.sql');
    await openList();
    await vscode.pick('Type 2: a row for each version', 'Type 2');
    await pickSource('stg_orders');
    await line(/snapshot\sstg_orders_snapshot/).waitFor();
    await keyboard().type('order_history');
    await expectSaved(
      'warehouse/snapshots/stg_orders_snapshot.sql',
      /^\{% snapshot order_history %\}[^]*unique_key='order_id'[^]*ref\('stg_orders'\)/,
    );
  });

  it('creates the macro and the hook for retention, from its prefix', async () => {
    await vscode.openFile('fct_orders.sql');
    await keyboard().press('Control+End');
    await keyboard().type('refresh-keep-by-rel');
    await suggestion('refresh-keep-by-reload').waitFor();
    await keyboard().press('Tab');
    await line(/macro\sfct_orders_retention/).waitFor();
    await expectSaved('warehouse/macros/fct_orders_retention.sql', /WHERE updated_at >= /);
    await expectSaved(
      'warehouse/models/marts/fct_orders.sql',
      /^\{\{ config\(post_hook="\{\{ fct_orders_retention\(\) \}\}"\) \}\}\n(?![^]*refresh-)/,
    );
  });
});
