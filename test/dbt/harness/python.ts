import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const VENV = resolve('.cache/dbt-venv');
const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt');
const INSTALLED = join(VENV, 'requirements.txt');

/** Has dbt, its Postgres and DuckDB adapters, Jinja2 and sqlglot. */
export const PYTHON = join(VENV, 'bin/python');

export function installDbt() {
  if (existsSync(INSTALLED) && readFileSync(INSTALLED).equals(readFileSync(REQUIREMENTS))) return;
  execFileSync('python3', ['-m', 'venv', '--clear', VENV], { stdio: 'inherit' });
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '--requirement', REQUIREMENTS], { stdio: 'inherit' });
  copyFileSync(REQUIREMENTS, INSTALLED);
}

/** Runs a script that reads JSON from its standard input and prints JSON. */
export const runPython = (script: string, input: unknown) =>
  JSON.parse(execFileSync(PYTHON, [script], { input: JSON.stringify(input), encoding: 'utf8', maxBuffer: 2 ** 28 }));
