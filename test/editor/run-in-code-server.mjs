// Runs suite/ inside VS Code's extension host, and then ui/ against the installed .vsix.
// Name `suite` or `ui` to run only that one, and a pattern after it to run only the tests that match.
import Mocha from 'mocha';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { buildSuite } from './build-suite.mjs';
import { startCodeServer } from './code-server.mjs';
import { createSandbox } from './sandbox.mjs';

const SUITE_TIME_LIMIT = 20 * 60_000;
const [only, grep = ''] = process.argv.slice(2);

async function suitePasses() {
  const sandbox = createSandbox();
  const report = join(sandbox.home, 'report.json');
  const editor = await startCodeServer(sandbox, { env: { SUITE_REPORT: report, SUITE_GREP: grep } });
  try {
    await editor.open({ extensionDevelopmentPath: '.', extensionTestsPath: await buildSuite() });
    for (const deadline = Date.now() + SUITE_TIME_LIMIT; !existsSync(report); await setTimeout(200)) {
      if (Date.now() > deadline) throw new Error('The suite did not report in time.');
    }
    const { passed, log } = JSON.parse(readFileSync(report, 'utf8'));
    console.log(log);
    return passed;
  } finally {
    await editor.stop();
    sandbox.remove();
  }
}

async function uiPasses() {
  const mocha = new Mocha({ timeout: 300_000, slow: 60_000, failZero: true, grep });
  const folder = join(import.meta.dirname, 'ui');
  for (const name of readdirSync(folder)) if (name.endsWith('.test.mjs')) mocha.addFile(join(folder, name));
  await mocha.loadFilesAsync();
  return (await new Promise((resolve) => mocha.run(resolve))) === 0;
}

const results = [only === 'ui' || (await suitePasses()), only === 'suite' || (await uiPasses())];
process.exitCode = results.every(Boolean) ? 0 : 1;
