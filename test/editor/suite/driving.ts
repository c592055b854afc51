import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';

export const FCT_ORDERS = 'warehouse/models/marts/fct_orders.sql';
export const STG_CUSTOMERS = 'warehouse/models/staging/stg_customers.sql';
export const STG_ORDERS = 'warehouse/models/staging/stg_orders.sql';
export const LOAD_SCRIPT = 'load-scripts/load_page_views.sql';

/** Only a failing test waits this long, so it is set for the busiest machine. */
const PATIENCE_MS = 120_000;

export const command = (name, ...args) => vscode.commands.executeCommand(name, ...args);

export const uriOf = (path) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, path);

export const extension = () => vscode.extensions.getExtension('refresh-lens.refresh-lens');

export async function open(path) {
  await extension().activate();
  return vscode.window.showTextDocument(uriOf(path), { viewColumn: vscode.ViewColumn.One, preview: false });
}

export function rangeOf(document, text) {
  const start = document.getText().indexOf(text);
  if (start < 0) throw new Error(`The document does not hold ${text}`);
  return new vscode.Range(document.positionAt(start), document.positionAt(start + text.length));
}

export const replace = (editor, before, after) =>
  editor.edit((builder) => builder.replace(rangeOf(editor.document, before), after));

/** Asks the language providers about the end of a text, as in `provide('Hover', …)`. */
export const provide = (kind, document, text, ...args) =>
  command(`vscode.execute${kind}Provider`, document.uri, rangeOf(document, text).end, ...args);

/** Asks again for as long as the server says that it is not ready. */
export const hoverText = (document, text) =>
  eventually(async () => {
    const hovers = await provide('Hover', document, text);
    const shown = hovers
      .flatMap(({ contents }) => contents.map(({ value }) => value.replace(/\\(.)/g, '$1').replaceAll('&nbsp;', ' ')))
      .join('\n');
    assert.doesNotMatch(shown, /still reading/);
    return shown;
  });

export const findingsIn = (uri) =>
  vscode.languages.getDiagnostics(uri).filter(({ source }) => source === 'Refresh Lens');

export const rulesIn = (uri) => findingsIn(uri).map(({ code }) => code.value);

/** Tries the assertions until they hold. */
export async function eventually(assertions) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await setTimeout(50)) {
    try {
      return await assertions();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const previewEditor = () =>
  vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === 'refresh-lens');

export const previewText = () => previewEditor().document.getText();
