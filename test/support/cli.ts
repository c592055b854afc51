import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

export const CLI = resolve('dist/cli.js');

/** Runs the built command line in a folder, out of reach of the developer's own profiles and dbt. */
export const runCli = (folder: string, ...args: string[]) => runCliWith({}, folder, ...args);

export function runCliWith(variables: Record<string, string>, folder: string, ...args: string[]) {
  const env = { PATH: process.env.PATH, HOME: folder, USERPROFILE: folder, ...variables };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd: folder,
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
    // A test's own time limit cannot end a call that blocks.
    timeout: 100_000,
  });
  return { status, stdout, stderr };
}
