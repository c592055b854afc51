// Takes the README's pictures from the packaged extension, in real VS Code.
import { Workbench } from '../test/editor/workbench.mjs';

const settings = {
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.activityBar.location': 'hidden',
  'breadcrumbs.enabled': false,
  'editor.wordWrap': 'on',
};
const vscode = await Workbench.start('warehouse/models/marts/fct_orders.sql', { settings });
const { page } = vscode;

const resize = (height) => page.setViewportSize({ width: 1280, height });

async function save(name) {
  // The editor draws code lenses, marks and colours a moment after the text.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: `docs/images/${name}.png` });
}

try {
  await vscode.status.getByText('HEAD').waitFor();
  await vscode.run('View: Toggle Primary Side Bar Visibility');
  await resize(920);
  await vscode.run('Refresh Lens: Rehearse');
  await vscode.graph.getByText('Only in fct_orders').first().waitFor();
  await vscode.graph.locator('#progress:empty').waitFor();
  await save('rehearsal');
  await vscode.run('View: Close Editors in Other Groups');

  await vscode.run('Refresh Lens: Show Refresh Plan');
  await vscode.activeTab('plan').waitFor();
  await save('plan');
  await resize(540);

  await vscode.run('Refresh Lens: Preview Compiled SQL');
  await vscode.activeTab('(incremental run)').waitFor();
  await vscode.showHover('stg_orders');
  await vscode.hover.getByText('Children').waitFor();
  await save('preview');

  await vscode.run('View: Close All Editors');
  await vscode.openFile('stg_customers.sql');
  await vscode.token('city').dblclick();
  await page.keyboard.insertText("city', 'email");
  await page.locator('.squiggly-warning').first().waitFor();
  await vscode.run('Show or Focus Hover');
  await vscode.hover.getByText('hashdiff-changed').waitFor();
  await save('hashdiff');
  await vscode.run('File: Revert File');

  await vscode.openFile('fct_orders.sql');
  await vscode.run('Refresh Lens: Show Lineage');
  await vscode.graph.getByLabel('Column').selectOption('amount');
  await vscode.card('amount_cents').waitFor();
  await page.locator('.tab', { hasText: 'Lineage' }).click();
  await vscode.run('View: Toggle Maximize Editor Group');
  await resize(380);
  await save('lineage');
} finally {
  await vscode.stop();
}
