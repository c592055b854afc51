// The other tools, each from its makers' own package on PyPI. One that `isSlow` runs dbt in Python.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const ENVIRONMENTS = {
  // Later releases of version 2 download their program from outside PyPI.
  rust: ['dbt-core==2.0.0a4'],
  python: [
    'dbt-core==1.11.17',
    'dbt-duckdb==1.12.0',
    'sqruff==0.44.0',
    'sqlfluff==4.4.0',
    'sqlfluff-templater-dbt==4.4.0',
  ],
};

const programOf = (environment, name) => resolve('.cache', `peers-${environment}`, 'bin', name);

export function installPeers() {
  for (const [environment, packages] of Object.entries(ENVIRONMENTS)) {
    const folder = resolve('.cache', `peers-${environment}`);
    const stamp = join(folder, 'installed.txt');
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === packages.join()) continue;
    execFileSync('python3', ['-m', 'venv', '--clear', folder]);
    execFileSync(programOf(environment, 'pip'), ['install', '--quiet', ...packages], { stdio: 'inherit' });
    writeFileSync(stamp, packages.join());
  }
}

export const clearTarget = (folder) => rmSync(join(folder, 'target'), { recursive: true, force: true });

export const DBT_RUST = 'dbt 2 (Rust)';
export const DBT_CORE = 'dbt-core';

export const dbtRust = (...args) => ({
  name: DBT_RUST,
  command: [programOf('rust', 'dbt'), ...args, '--quiet', '--no-version-check'],
  env: { DBT_ALLOW_EXPERIMENTAL_ADAPTERS: 'true' },
});

export const dbtCore = (...args) => ({
  name: DBT_CORE,
  command: [programOf('python', 'dbt'), ...args, '--quiet'],
  isSlow: true,
});

function linter(name, program, templater, args) {
  const config = `[${program}]\ndialect = duckdb\ntemplater = ${templater}\nlarge_file_skip_byte_limit = 0\n`;
  return {
    name,
    command: [programOf('python', program), 'lint', '--format', 'json', ...args],
    env: { DBT_PROFILES_DIR: '.' },
    isSlow: templater === 'dbt',
    before: (folder) => writeFileSync(join(folder, `.${program}`), config),
  };
}

export const sqruff = linter('sqruff', 'sqruff', 'dbt', ['models']);

export const sqruffOnCompiledSql = (folder) => linter('sqruff, on SQL compiled beforehand', 'sqruff', 'raw', [folder]);

export const sqlfluff = linter('sqlfluff', 'sqlfluff', 'dbt', ['--processes', '0', 'models']);
