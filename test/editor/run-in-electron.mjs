// Runs the extension's suite in desktop VS Code, which is downloaded on first use.
import { runTests } from '@vscode/test-electron';
import { buildSuite } from './build-suite.mjs';
import { createSandbox } from './sandbox.mjs';

const sandbox = createSandbox();
try {
  await runTests({
    extensionDevelopmentPath: process.cwd(),
    extensionTestsPath: await buildSuite(),
    launchArgs: [sandbox.folder, '--disable-extensions', `--user-data-dir=${sandbox.userData}`],
  });
} finally {
  sandbox.remove();
}
