import { after, afterEach, before, describe, it } from 'mocha';
import { Workbench } from '../workbench.mjs';

describe('in Restricted Mode', () => {
  let vscode;
  const files = { 'warehouse/models/region.sql': "select '{{ env_var('REGION') }}' as region" };
  const line = (hasText) => vscode.page.locator('.view-line', { hasText });
  before(async () => {
    vscode = await Workbench.start('warehouse/models/region.sql', { files, restricted: true, env: { REGION: 'emea' } });
  });
  afterEach(function () {
    return vscode.photographIfFailed(this.currentTest);
  });
  after(() => vscode.stop());

  it('works, but reads neither git nor the environment', async () => {
    await vscode.status.getByText('as opened').waitFor();
    await vscode.run('Refresh Lens: Preview Compiled SQL');
    await line('«unknown').waitFor();
  });

  it('rehearses nothing', async () => {
    await vscode.openFile('fct_orders.sql');
    await vscode.run('Refresh Lens: Rehearse');
    await vscode.graph.getByText('this workspace is not trusted').waitFor();
    await vscode.page
      .locator('.tab', { hasText: 'Rehearsal' })
      .getByRole('button', { name: /^Close/ })
      .click();
    await vscode.openFile('region.sql');
  });

  it('reads both once the folder is trusted', async () => {
    await vscode.page.locator('.statusbar').getByText('Restricted Mode').click();
    await vscode.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    // The page takes the focus again when it is redrawn.
    await vscode.page.locator('.workspace-trust-editor').getByText('You trust this folder').waitFor();
    await vscode.page.getByRole('button', { name: /^Close Modal Editor/ }).click();
    await vscode.status.getByText('HEAD').waitFor();
    await line('emea').waitFor();
  });
});
