import assert from 'node:assert/strict';
import { after, afterEach, before, describe, it } from 'mocha';
import { Workbench } from '../workbench.mjs';

const files = {
  'warehouse/models/starred.sql': `select {{ dbt_utils.star(ref('stg_orders')) }} from {{ ref('stg_orders') }}`,
  'warehouse/models/of_starred.sql': "select amount from {{ ref('starred') }}",
  'warehouse/packages.yml': 'packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]',
  ...Object.fromEntries(
    Array.from({ length: 20 }, (_, index) => [
      `warehouse/models/many/reader_${index}.sql`,
      "select * from {{ ref('genres') }}",
    ]),
  ),
};

/** Runs in the page. The least WCAG contrast of any text on a card, with the card's opacity taken in. */
function leastContrast(canvas) {
  const styleOf = (element) => canvas.ownerDocument.defaultView.getComputedStyle(element);
  const channelsOf = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminanceOf = (channels) => {
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    return [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => sum + weight * linear(channels[at] / 255), 0);
  };
  const contrasts = [...canvas.querySelectorAll('.name, .pattern, .trail')].map((text) => {
    const card = styleOf(text.closest('.card'));
    const back = channelsOf(card.backgroundColor);
    const ink = channelsOf(styleOf(text).color);
    const opacity = Number(card.opacity) * (ink[3] ?? 1);
    const seen = back.map((value, at) => value + (ink[at] - value) * opacity);
    const [darker, lighter] = [luminanceOf(back), luminanceOf(seen)].sort((a, b) => a - b);
    return (lighter + 0.05) / (darker + 0.05);
  });
  return Math.min(...contrasts);
}

describe('the graph', () => {
  let vscode;
  const column = () => vscode.graph.getByLabel('Column');
  const centredOn = (name) => vscode.graph.locator('[aria-current=true]', { hasText: name });
  before(async () => (vscode = await Workbench.start('warehouse/models/marts/revenue_by_genre.sql', { files })));
  afterEach(function () {
    return vscode.photographIfFailed(this.currentTest);
  });
  after(() => vscode.stop());

  it('follows a trail past its depth, to the source', async () => {
    await vscode.status.getByText('bookshop').waitFor();
    await vscode.run('Refresh Lens: Show Lineage');
    await vscode.card('stg_orders').waitFor();
    assert.equal(await vscode.card('shop.orders').count(), 0);
    await column().selectOption('paid_amount');
    await vscode.card('shop.orders').getByText('amount_cents').waitFor();
  });

  for (const kind of ['dark', 'light']) {
    it(`keeps the cards off the trail readable in a ${kind} theme`, async () => {
      await vscode.run('Toggle between Light/Dark Themes');
      await vscode.graph.locator(`body.vscode-${kind} .card:not(.lit)`).first().waitFor();
      await vscode.page.screenshot({ path: `out/graph-${kind}.png` });
      const contrast = await vscode.graph.locator('#canvas').evaluate(leastContrast);
      assert.ok(contrast >= 4.5, `The contrast is ${contrast}.`);
    });
  }

  it('keeps the column when a card is opened, under its name there', async () => {
    await vscode.card('fct_orders').click();
    await centredOn('fct_orders').waitFor();
    await vscode
      .card('shop.orders')
      .getByText(/status|amount_cents/)
      .waitFor();
    await column().selectOption('amount');
    await vscode.card('shop.orders').getByText('amount_cents').waitFor();
    await vscode.card('shop.orders').focus();
    await vscode.page.keyboard.press('Enter');
    await centredOn('shop.orders').waitFor();
    assert.equal(await column().inputValue(), 'amount_cents');
  });

  it('keeps the status bar while it has the focus', async () => {
    await vscode.graph.locator('#viewport').click({ position: { x: 5, y: 5 } });
    await vscode.page.locator('.editor-group-container.active .tab.active', { hasText: 'Lineage' }).waitFor();
    await vscode.status.getByText('bookshop · dev').click();
    await vscode.page.locator('.quick-input-list').getByText('Baseline').waitFor();
    await vscode.page.keyboard.press('Escape');
  });

  it('outlives a reload, with its column', async () => {
    await vscode.openFile('fct_orders.sql');
    await centredOn('fct_orders').waitFor();
    await column().selectOption('amount');
    await vscode.card('shop.orders').getByText('amount_cents').waitFor();
    await vscode.reload();
    await centredOn('fct_orders').waitFor();
    await vscode.card('shop.orders').getByText('amount_cents').waitFor();
  });

  it('says why a trail stops at a macro, and what to do', async () => {
    await vscode.openFile('of_starred.sql');
    await centredOn('of_starred').waitFor();
    await column().selectOption('amount');
    await vscode.graph.getByText(/What dbt_utils.star gives in starred is unknown.*Run dbt deps/).waitFor();
    await vscode.page.screenshot({ path: `out/graph-note.png` });
  });

  it('has the keyboard again after a pick from the list of more nodes', async () => {
    await vscode.openFile('genres.csv');
    await vscode.card('9 more').focus();
    await vscode.page.keyboard.press('Enter');
    await vscode.page.locator('.quick-input-title', { hasText: 'more children' }).waitFor();
    await vscode.pick('reader_9');
    await centredOn('reader_9').and(vscode.graph.locator(':focus')).waitFor();
    await vscode.page.keyboard.press('ArrowLeft');
    await vscode.page.keyboard.press('Enter');
    await centredOn('genres').waitFor();
  });
});
