import { build } from 'esbuild';
import { resolve } from 'node:path';

/** Gives the file that VS Code is to run as the extension's tests. */
export async function buildSuite() {
  const entryPoints = ['test/editor/suite/index.ts', 'test/editor/suite/*.test.ts'];
  await build({ entryPoints, outdir: 'out/suite', bundle: true, platform: 'node', external: ['vscode', 'mocha'] });
  return resolve('out/suite/index.js');
}
