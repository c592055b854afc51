import assert from 'node:assert/strict';
import { after, afterEach, before, describe, it } from 'mocha';
import { Workbench } from '../workbench.mjs';

const snapshot = (name) => `{% snapshot ${name} %}
{{ config(unique_key='book_id', strategy='check', check_cols='all') }}
select book_id, '${name}_mark' as mark from {{ ref('stg_books') }}
{% endsnapshot %}
`;

const files = {
  'warehouse/snapshots/pair.sql': snapshot('former') + snapshot('latter'),
  'warehouse/models/blank.sql': '',
};

describe('a first day', () => {
  let vscode;
  const line = (hasText) => vscode.page.locator('.view-line', { hasText });
  const lens = (name) => vscode.page.locator('.codelens-decoration a', { hasText: name });
  const suggestion = (hasText) => vscode.page.locator('.suggest-widget.visible .monaco-list-row', { hasText }).first();
  const closeAll = () => vscode.run('View: Close All Editor Groups');
  const type = (text) => vscode.page.keyboard.type(text, { delay: 20 });
  const press = (key) => vscode.page.keyboard.press(key);

  async function openWalkthrough() {
    await vscode.run('Welcome: Open Walkthrough');
    await vscode.page.getByPlaceholder(/walkthrough/i).waitFor();
    await vscode.pick('Get Started with Refresh Lens');
    await vscode.page.locator('[data-done-step-id$="#preview"]').waitFor();
  }

  before(async () => (vscode = await Workbench.start('warehouse/models/marts/fct_orders.sql', { files })));
  afterEach(function () {
    return vscode.photographIfFailed(this.currentTest);
  });
  after(() => vscode.stop());

  it('shows each snapshot of a file, by its lens and by the cursor', async () => {
    await vscode.openFile('pair.sql');
    await lens('Preview').nth(1).click();
    await vscode.activeTab('latter (compiled)').waitFor();
    await line(/latter_mark.*"stg_books"/).waitFor();
    await lens('Lineage').nth(1).click();
    await vscode.graph.locator('[aria-current=true]', { hasText: 'latter' }).waitFor();
    await closeAll();
    await vscode.openFile('pair.sql');
    await vscode.token('latter_mark').click();
    await vscode.run('Refresh Lens: Show Refresh Plan');
    await line(/^--\slatter:/).waitFor();
    await closeAll();
  });

  it('keeps a plan over a reload, and goes from it to the template', async () => {
    await vscode.openFile('fct_orders.sql');
    await lens('Plan').click();
    await line(/^--\sfct_orders:/).waitFor();
    await vscode.reload();
    await line(/^--\sfct_orders:/).waitFor();
    await vscode.page.locator('.monaco-editor[data-uri^="refresh-lens:"]').getByText('genre').first().click();
    await vscode.run('Refresh Lens: Go to Template');
    await vscode.page.locator('.monaco-editor.focused[data-uri$="/fct_orders.sql"]').waitFor();
    await vscode.page.locator('[id="status.editor.selection"]', { hasText: 'Ln 6,' }).waitFor();
    await closeAll();
  });

  it('refuses vars that are no mapping, and says why', async () => {
    await vscode.openFile('fct_orders.sql');
    await vscode.run('Refresh Lens: Preview Compiled SQL');
    await vscode.run('Refresh Lens: Override Vars');
    await vscode.page.locator('.quick-input-title', { hasText: 'Override Vars' }).waitFor();
    const input = vscode.page.locator('.quick-input-box input');
    for (const [typed, complaint] of [
      ['look_back_days=9', 'Write a mapping'],
      ['{look_back_days: 9', 'not valid YAML'],
    ]) {
      await input.fill(typed);
      await input.press('Enter');
      await vscode.page.locator('.quick-input-message', { hasText: complaint }).waitFor();
    }
    await input.fill('{look_back_days: 9}');
    await input.press('Enter');
    await line(/'9\sdays'/).waitFor();
    await closeAll();
  });

  it('ticks each step of the walkthrough that is done as it says', async () => {
    // A step that was once done before the walkthrough was opened must still tick.
    await vscode.openFile('fct_orders.sql');
    await lens('Plan').click();
    await vscode.activeTab('fct_orders (plan').waitFor();
    await closeAll();
    await openWalkthrough();
    await vscode.openFile('fct_orders.sql');
    await lens('Preview').click();
    await vscode.activeTab('fct_orders (incremental run)').waitFor();
    await lens('Lineage').click();
    await vscode.card('stg_orders').waitFor();
    await closeAll();

    await vscode.openFile('fct_orders.sql');
    await lens('Rehearse').click();
    await vscode.graph.locator('h1', { hasText: 'fails' }).waitFor();
    await vscode.graph.locator('details[open]').getByText('fct_orders.sql:14').click();
    await vscode.page.locator('[id="status.editor.selection"]', { hasText: 'Ln 14,' }).waitFor();
    for (let left = 'orders.updated_at'.length; left > 0; left--) await press('Delete');
    await type('greatest(orders.updated_at, books.updated_at)');
    await vscode.graph.locator('h1', { hasText: 'holds' }).waitFor();
    await vscode.run('File: Revert File');
    await closeAll();

    await vscode.openFile('stg_customers.sql');
    await vscode.token('city').click();
    await press('End');
    for (let left = ']) }} as customer_hashdiff,'.length; left > 0; left--) await press('ArrowLeft');
    await type(", 'email'");
    await vscode.page.locator('.squiggly-warning').first().waitFor();
    await vscode.run('Go to Next Problem (Error, Warning, Info)');
    await press('Control+.');
    await vscode.page.locator('.action-widget .monaco-list-row.focused', { hasText: 'new satellite' }).waitFor();
    await press('Enter');
    await vscode.page.locator('.squiggly-warning').first().waitFor({ state: 'detached' });
    await vscode.activeTab('sat_customer_email.sql').waitFor();

    await openWalkthrough();
    for (const step of ['rehearse', 'repair', 'preview', 'break', 'fix', 'lineage'])
      await vscode.page.locator(`.complete[data-done-step-id$="#${step}"]`).waitFor();
  });

  it('opens a list after config( and =, and Enter still breaks the line', async () => {
    await vscode.openFile('blank.sql');
    await type('{{ config(');
    await suggestion('new line').waitFor();
    await vscode.page.screenshot({ path: `out/list.png` });
    await press('Enter');
    await type('materialized=');
    await suggestion('incremental').waitFor();
    await type('inc');
    await vscode.page.locator('.suggest-widget .focused', { hasText: 'incremental' }).waitFor();
    await press('Enter');
    await line(/^\s+materialized='incremental'$/).waitFor();
    assert.equal(await line(/^\{\{\sconfig\($/).count(), 1);
  });

  it('opens a list after ref(, which a typed quote does not spoil', async () => {
    await press('Control+End');
    await type('\nselect 1 from {{ ref(');
    await suggestion('fct_orders').waitFor();
    await type("'stg_o");
    await vscode.page.locator('.suggest-widget .focused', { hasText: 'stg_orders' }).waitFor();
    await press('Enter');
    await line(/ref\('stg_orders'\)/).waitFor();
  });
});

describe('beside an extension that gives .sql files a language of its own', () => {
  let vscode;
  const manifest = {
    name: 'oracle-stand-in',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.91.0' },
    contributes: { languages: [{ id: 'oracle-sql', aliases: ['Oracle SQL'], extensions: ['.sql'] }] },
  };
  before(async () => {
    vscode = await Workbench.start('load_page_views.sql', {
      project: 'examples/load-scripts',
      files: { 'other/package.json': JSON.stringify(manifest) },
      settings: { 'files.associations': { '*.sql': 'oracle-sql' } },
      otherExtension: 'other',
    });
  });
  afterEach(function () {
    return vscode.photographIfFailed(this.currentTest);
  });
  after(() => vscode.stop());

  it('starts, and checks a script', async () => {
    await vscode.page.locator('[id="status.editor.mode"]', { hasText: 'Oracle SQL' }).waitFor();
    await vscode.status.getByText('script · ClickHouse').waitFor();
    await vscode.page.locator('.squiggly-warning').first().waitFor();
  });
});
