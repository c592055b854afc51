import Mocha from 'mocha';
import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import * as vscode from 'vscode';

/** Puts back whatever a test typed or opened. */
async function resetEditor() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
}

/** VS Code calls this. code-server has no console or exit code to give, so its launcher asks for a report. */
export async function run() {
  const { SUITE_REPORT: report, SUITE_GREP: grep } = process.env;
  const lines = [];
  if (report) Mocha.reporters.Base.consoleLog = (...parts) => lines.push(format(...parts));

  const mocha = new Mocha({
    timeout: 300_000,
    slow: 30_000,
    failZero: true,
    grep,
    rootHooks: { afterEach: resetEditor },
  });
  for (const name of readdirSync(__dirname)) if (name.endsWith('.test.js')) mocha.addFile(join(__dirname, name));
  const failures = await new Promise((resolve) => mocha.run(resolve)).catch((error) => lines.push(error.stack));

  if (report) {
    writeFileSync(`${report}.part`, JSON.stringify({ passed: failures === 0, log: lines.join('\n') }));
    renameSync(`${report}.part`, report);
  }
  if (failures !== 0) throw new Error('The editor suite failed.');
}
