import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  command,
  eventually,
  extension,
  FCT_ORDERS,
  hoverText,
  open,
  previewEditor,
  previewText,
  rangeOf,
  replace,
  STG_CUSTOMERS,
} from './driving';

const previewShows = (pattern) => eventually(() => assert.match(previewText(), pattern));

async function preview(path, name = 'refreshLens.preview') {
  const editor = await open(path);
  await command(name);
  return editor;
}

async function onlyRightSideHolds(text) {
  await eventually(async () => {
    const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
    const sides = await Promise.all([original, modified].map((uri) => vscode.workspace.openTextDocument(uri)));
    assert.deepEqual(
      sides.map((side) => side.getText().includes(text)),
      [false, true],
    );
  });
}

describe('the preview', () => {
  it('opens beside the model, and follows typing', async () => {
    const editor = await preview(FCT_ORDERS);
    await previewShows(/from "warehouse"\."analytics"\."stg_orders"[^]*interval '3 days'/);
    assert.equal(previewEditor().viewColumn, vscode.ViewColumn.Two);
    await replace(editor, 'orders.status', '{{ 6 * 7 }} as answer');
    await previewShows(/42 as answer/);
  });

  it('switches run and formatting in one tab', async () => {
    await preview(FCT_ORDERS);
    await command('refreshLens.switchRun');
    await previewShows(/books\.book_id = orders\.book_id\s*$/);
    await command('refreshLens.toggleFormatted');
    await previewShows(/\nfrom\n +"warehouse"/);
    assert.deepEqual(
      vscode.window.tabGroups.all[1].tabs.map(({ label }) => label),
      ['fct_orders (first run, formatted).sql'],
    );
  });

  it('follows the user to another model in the same tab, but not to a macro', async () => {
    await preview(FCT_ORDERS);
    await previewShows(/interval '3 days'/);
    await open(STG_CUSTOMERS);
    await previewShows(/concat_ws/);
    await replace(await open('warehouse/macros/hash_columns.sql'), 'concat_ws', 'concat_all');
    await previewShows(/concat_all[^]*customer_hashdiff/);
    assert.equal(vscode.window.tabGroups.all[1].tabs.length, 1);
  });

  it('gives the reason for an unknown', async () => {
    const editor = await preview(FCT_ORDERS);
    await replace(editor, 'orders.status', "{{ env_var('NOT_SET_ANYWHERE') }}");
    await eventually(async () =>
      assert.match(await hoverText(previewEditor().document, '«unknown'), /NOT_SET_ANYWHERE/),
    );
  });

  it('jumps to the macro that wrote a line', async () => {
    await preview(STG_CUSTOMERS);
    await previewShows(/concat_ws/);
    const { document, viewColumn } = previewEditor();
    await vscode.window.showTextDocument(document, { viewColumn, selection: rangeOf(document, 'concat') });
    await command('refreshLens.goToTemplate');
    await eventually(() => {
      const { document: macro, selection } = vscode.window.activeTextEditor;
      assert.match(macro.fileName, /hash_columns\.sql$/);
      assert.match(macro.lineAt(selection.start).text, /concat_ws/);
    });
  });

  it('takes up overridden vars', async () => {
    await preview(FCT_ORDERS);
    const settings = vscode.workspace.getConfiguration('refreshLens');
    await settings.update('vars', '{look_back_days: 30}', true);
    await previewShows(/'30 days'/).finally(() => settings.update('vars', undefined, true));
    await previewShows(/'3 days'/);
  });

  it('shows the refresh plan', async () => {
    await preview(FCT_ORDERS, 'refreshLens.showPlan');
    await previewShows(/create temporary table[^]*delete from[^]*insert into/i);
  });

  it('compares the two runs', async () => {
    await open(FCT_ORDERS);
    await command('refreshLens.compareRuns');
    await onlyRightSideHolds('where');
  });

  it('compares the working copy with HEAD', async () => {
    await replace(await open(FCT_ORDERS), 'orders.status', 'orders.state');
    await command('refreshLens.compareWithHead');
    await onlyRightSideHolds('orders.state');
  });

  it('recovers when the server dies', async () => {
    const editor = await preview(FCT_ORDERS);
    await previewShows(/orders\.status/);
    const { client } = extension().exports;
    const { pid } = client.serverProcess;
    client.serverProcess.kill('SIGKILL');
    await eventually(() => assert.notEqual(client.serverProcess.pid, pid));
    await replace(editor, 'orders.status', "'back' as again");
    await previewShows(/'back' as again/);
  });
});
