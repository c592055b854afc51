import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const CLI = resolve('dist/cli.js');
/** A command that has used this much is not run again. */
const PATIENCE_MS = 30_000;

export const ours = (...args) => ({ name: 'Refresh Lens', command: [process.execPath, CLI, ...args] });

function runOnce({ command, env, before }, folder) {
  before?.(folder);
  const [outputFile, usageFile] = ['output', 'usage'].map((name) => join(folder, '..', name));
  const output = openSync(outputFile, 'w');
  const start = performance.now();
  const { status, stderr } = spawnSync('/usr/bin/time', ['--quiet', '-f', '%M', '-o', usageFile, ...command], {
    cwd: folder,
    env: { ...process.env, DO_NOT_TRACK: '1', ...env },
    stdio: ['ignore', output, 'pipe'],
    maxBuffer: Infinity,
  });
  const ms = performance.now() - start;
  closeSync(output);
  const text = readFileSync(outputFile, 'utf8');
  // Linters end with 1 when they find something.
  if (status !== 0 && status !== 1) throw new Error(`${command.join(' ')} failed:\n${stderr}${text.slice(-2000)}`);
  return { ms, megabytes: Number(readFileSync(usageFile, 'utf8')) / 1024, text };
}

/** Times whole processes in turn, so that a slow spell of the machine falls on all. `read` sees each first result. */
export function timeInTurn(contenders, folder, runs) {
  const results = contenders.map(({ name }) => ({ name, times: [], megabytes: 0 }));
  for (let run = 0; run < runs; run++) {
    contenders.forEach((contender, index) => {
      const result = results[index];
      if (result.times.reduce((sum, ms) => sum + ms, 0) > PATIENCE_MS) return;
      const { ms, megabytes, text } = runOnce(contender, folder);
      result.times.push(ms);
      result.megabytes = Math.max(result.megabytes, megabytes);
      if (run === 0) result.work = contender.read?.(text, folder);
    });
  }
  return results;
}
