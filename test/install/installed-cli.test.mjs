// Installs the command line as users do, outside the checkout. The git install takes what is committed.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

const npm = (cwd, ...args) => execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, stdio: 'pipe' });

const SOURCES = {
  'npm pack'(folder) {
    npm('.', 'pack', '--pack-destination', folder);
    return `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`;
  },
  'a git URL': () => `git+${pathToFileURL(resolve('.')).href}`,
};

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(`installed from ${name}, it checks and compiles the example`, (context) => {
    const folder = mkdtempSync(join(tmpdir(), 'refresh-lens-install-'));
    context.after(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'package.json'), '{"private": true}');
    npm(folder, 'install', sourceIn(folder));
    cpSync('examples', join(folder, 'examples'), { recursive: true });
    const run = (...args) =>
      spawnSync(join(folder, 'node_modules/.bin/refresh-lens'), args, {
        cwd: join(folder, 'examples'),
        encoding: 'utf8',
      });

    const check = run('check', '--format', 'json');
    assert.equal(check.status, 1);
    assert.deepEqual(
      JSON.parse(check.stdout).diagnostics.map(({ rule }) => rule),
      ['single-row-insert'],
    );
    assert.match(
      run('compile', 'fct_orders', '--run', 'incremental').stdout,
      /from "warehouse"."analytics"."fct_orders"/,
    );
    assert.equal(run('format').status, 0);
    assert.deepEqual(
      readdirSync(join(folder, 'node_modules')).filter((each) => !each.startsWith('.')),
      ['refresh-lens'],
    );
  });
}
