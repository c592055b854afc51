import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, describe, it } from 'mocha';
import { Workbench } from '../workbench.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';

const files = {
  'warehouse/models/shelves.sql': "{{ config(materialized='table') }} select 1 as id, 'top' as place",
  [`warehouse/models/${MARKUP}.sql`]: `{{ config(materialized='incremental', unique_key='id') }}
select id, place as "${MARKUP}" from {{ ref('shelves') }}
{% if is_incremental() %} where id not in (select id from {{ this }}) {% endif %}`,
  'warehouse/models/broken.sql': "{{ config(materialized='incremental') }} select {{ nothing() }}",
};

describe('rehearsal in the installed extension', () => {
  let vscode;
  const lens = (hasText) => vscode.page.locator('.codelens-decoration a', { hasText });
  const headline = (hasText) => vscode.graph.locator('h1', { hasText });
  const isSettled = () => vscode.graph.locator('#progress:empty').waitFor();
  const hasFocus = (hasText) => vscode.graph.locator(':focus', { hasText }).waitFor();
  const saved = (path) => readFileSync(join(vscode.sandbox.folder, 'warehouse', path), 'utf8');

  before(async () => (vscode = await Workbench.start('warehouse/models/marts/fct_orders.sql', { files })));
  afterEach(function () {
    return vscode.photographIfFailed(this.currentTest);
  });
  after(() => vscode.stop());

  it('shows the verdict above the model, and the wrong cell on the page', async () => {
    await lens('Fails: Update').click();
    await headline('fct_orders fails when a row of books is updated').waitFor();
    await isSettled();
    const [stored, expected] = await vscode.graph.locator('details[open] .ending mark').allTextContents();
    assert.match(`${stored} ${expected}`, /^'\w' '\w'$/);
    assert.notEqual(stored, expected);
    await vscode.page.locator('.squiggly-warning').first().waitFor();
  });

  it('goes from the grid to a story and on to its cause, by keyboard', async () => {
    const { keyboard } = vscode.page;
    await vscode.graph.getByRole('button', { name: 'books, Update: fails' }).focus();
    await keyboard.press('ArrowRight');
    await keyboard.press('Enter');
    await hasFocus('It assumes that no row of books is deleted');
    for (const next of ['never deleted', 'They are', 'fct_orders.sql:14']) {
      await keyboard.press('Tab');
      await hasFocus(next);
    }
    await keyboard.press('Enter');
    await vscode.page
      .locator('.statusbar')
      .getByText(/^Ln 14,/)
      .waitFor();
  });

  it('follows the repair as it is typed', async () => {
    const { keyboard } = vscode.page;
    for (let left = 'orders.updated_at'.length; left > 0; left--) await keyboard.press('Delete');
    await keyboard.insertText(/```sql\n(.*)\n```/.exec(readFileSync('client/walkthrough/repair.md', 'utf8'))[1]);
    await headline('fct_orders holds').waitFor();
    await lens('Holds').waitFor();
    await vscode.page.locator('.squiggly-warning').waitFor({ state: 'detached' });
  });

  it('declares what an assumption takes for granted, and saves it', async () => {
    await vscode.graph.getByRole('button', { name: 'Rows of books are never deleted' }).click();
    await vscode.graph.getByRole('status').getByText('sources.yml').waitFor();
    assert.match(saved('models/staging/sources.yml'), /title\], deletes: false \}/);
    await vscode.graph.getByText('no row of books is deleted').waitFor({ state: 'detached' });

    await vscode.graph.getByRole('button', { name: 'orders, Late row: assumed' }).click();
    await vscode.graph.getByRole('button', { name: 'They are later…' }).click();
    const input = vscode.page.locator('.quick-input-box input');
    await input.fill('10 days');
    await input.press('Enter');
    await headline('fails when a row of orders arrives 10 days late').waitFor();
  });

  it('follows the active file, keeps its names as text, and creates a properties file', async () => {
    await vscode.run('View: Focus First Editor Group');
    await vscode.openPalette();
    await vscode.pick(MARKUP, 'onerror');
    await headline(`${MARKUP} holds`).waitFor();
    await vscode.graph.getByRole('button', { name: 'shelves, Update: assumed' }).click();
    await vscode.graph.locator('details[open] th', { hasText: MARKUP }).first().waitFor();
    assert.equal(await vscode.graph.locator('img').count(), 0);
    await vscode.graph.getByRole('button', { name: 'They do' }).click();
    await headline('fails when a row of shelves is updated').waitFor();
    assert.match(saved('models/shelves.yml'), /name: shelves[^]*updates: true/);
  });

  it('comes back after a reload of the window', async () => {
    await vscode.reload();
    await headline('fails when a row of shelves is updated').waitFor();
  });

  it('says why a load was not run', async () => {
    await vscode.openFile('broken.sql');
    await headline('broken was not run').waitFor();
    await vscode.graph.getByText('To let it run').waitFor();
  });
});
