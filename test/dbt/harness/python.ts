import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const VENV = resolve('.cache/dbt-venv');
const LIBRARIES = join(import.meta.dirname, 'requirements.txt');
const DBT_PACKAGES = join(import.meta.dirname, 'dbt-requirements.txt');
const INSTALLED = join(VENV, 'installed.txt');

/** Has dbt, its adapters, Jinja2 and sqlglot. */
export const PYTHON = join(VENV, 'bin/python');

// Most of the warehouses' client libraries are never imported, so compiling them would only cost time.
const pipInstall = (...args: string[]) =>
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '--no-compile', ...args], { stdio: 'inherit' });

export function installDbt() {
  const wanted = readFileSync(LIBRARIES, 'utf8') + readFileSync(DBT_PACKAGES, 'utf8');
  if (existsSync(INSTALLED) && readFileSync(INSTALLED, 'utf8') === wanted) return;
  execFileSync('python3', ['-m', 'venv', '--clear', VENV], { stdio: 'inherit' });
  pipInstall('--requirement', LIBRARIES);
  pipInstall('--no-deps', '--requirement', DBT_PACKAGES);
  writeFileSync(INSTALLED, wanted);
}

/** Runs a script that reads JSON from its standard input and prints JSON. */
export const runPython = (script: string, input: unknown) =>
  JSON.parse(execFileSync(PYTHON, [script], { input: JSON.stringify(input), encoding: 'utf8', maxBuffer: 2 ** 28 }));
