// Installs the command line as users do, outside the checkout. The git install takes what is committed.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

const npm = (cwd, ...args) => execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, stdio: 'pipe' });

const GIT_URL = `git+${pathToFileURL(resolve('.')).href}`;

function installLocally(folder, source) {
  npm(folder, 'install', '--prefix', folder, source);
  return { programs: 'node_modules/.bin', packages: 'node_modules' };
}

const INSTALLS = {
  'from npm pack'(folder) {
    npm('.', 'pack', '--pack-destination', folder);
    return installLocally(folder, `./${readdirSync(folder).find((name) => name.endsWith('.tgz'))}`);
  },
  'from a git URL': (folder) => installLocally(folder, GIT_URL),
  'globally from a git URL, as pre-commit does'(folder) {
    npm(folder, 'install', '--global', '--install-links', '--prefix', folder, GIT_URL);
    return { programs: 'bin', packages: 'lib/node_modules' };
  },
};

for (const [name, install] of Object.entries(INSTALLS)) {
  test(`installed ${name}, it checks, compiles and rehearses the example`, (context) => {
    const folder = mkdtempSync(join(tmpdir(), 'refresh-lens-install-'));
    context.after(() => rmSync(folder, { recursive: true }));
    const { programs, packages } = install(folder);
    cpSync('examples', join(folder, 'examples'), { recursive: true });
    const run = (...args) =>
      spawnSync(join(folder, programs, 'refresh-lens'), args, {
        cwd: join(folder, 'examples'),
        encoding: 'utf8',
      });

    const check = run('check', '--format', 'json');
    assert.equal(check.status, 1);
    assert.deepEqual(
      JSON.parse(check.stdout).diagnostics.map(({ rule }) => rule),
      ['single-row-insert', 'unwatched-input'],
    );
    assert.match(
      run('compile', 'fct_orders', '--run', 'incremental').stdout,
      /from "warehouse"."analytics"."fct_orders"/,
    );
    assert.equal(run('format').status, 0);
    const [load] = JSON.parse(run('rehearse', 'book_prices', '--format', 'json').stdout).loads;
    assert.equal(load.verdict, 'holds');
    const installed = readdirSync(join(folder, packages)).filter((each) => !each.startsWith('.'));
    assert.deepEqual(
      installed.filter((each) => !['@duckdb', 'detect-libc'].includes(each)),
      ['refresh-lens'],
    );

    const withDuckDb = run('check', '--format', 'json');
    for (const holder of [packages, `${packages}/refresh-lens/node_modules`])
      rmSync(join(folder, holder, '@duckdb'), { recursive: true, force: true });
    const withoutDuckDb = run('rehearse', 'book_prices');
    assert.equal(withoutDuckDb.status, 2);
    assert.match(withoutDuckDb.stderr, /DuckDB cannot be loaded here/);
    assert.equal(run('check', '--format', 'json').stdout, withDuckDb.stdout);
  });
}
