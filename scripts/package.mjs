// Packages the built extension: refresh-lens.vsix for this machine, or refresh-lens-TARGET.vsix for each --target.
import { createVSIX } from '@vscode/vsce';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { BINDINGS, copyDuckDb, targetOfThisMachine } from './duckdb.mjs';

/** Node looks here first for what dist/cli-duckdb.js imports. */
const SHIPPED_PACKAGES = 'dist/node_modules';
const TARGETS = Object.keys(BINDINGS);

const removeShippedPackages = () => rmSync(SHIPPED_PACKAGES, { recursive: true, force: true });

async function pack(target, packagePath) {
  removeShippedPackages();
  try {
    if (target) copyDuckDb(target, SHIPPED_PACKAGES);
    else console.warn('DuckDB has no binding for this machine. The extension will do everything but rehearse.');
    await createVSIX({
      target,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    removeShippedPackages();
  }
}

const { target: named = [] } = parseArgs({ options: { target: { type: 'string', multiple: true } } }).values;
const targets = named.includes('all') ? TARGETS : named;
const unknown = targets.find((target) => !TARGETS.includes(target));
if (unknown) {
  console.error(`${unknown} is not a target. Use all, or one of: ${TARGETS.join(', ')}.`);
  process.exit(2);
}
if (targets.length === 0) await pack(targetOfThisMachine(), 'refresh-lens.vsix');
for (const target of targets) await pack(target, `refresh-lens-${target}.vsix`);
