// Only commands that read refs, objects and the names in the index are run. None of them writes, or opens a file of
// the working tree, so a repository's hooks and filters have nothing to start them. Its file system monitor is off.
import { spawn, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';

export class GitError extends Error {}

/** Set when we run inside a hook, and relative to a folder that we may not be in. */
const HOOK_VARIABLES = new Set(['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX']);

function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.has(name));
  // A partial clone would otherwise fetch the objects that it lacks.
  return { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_OPTIONAL_LOCKS: '0' };
}

const argumentsFor = (folder: string, args: readonly string[]): string[] => [
  '-C',
  folder,
  '-c',
  'core.fsmonitor=false',
  ...args,
];

// Windows would prefer a git.exe in the working folder, which may be the project's.
const spawnOptions = () => ({ cwd: dirname(process.execPath), env: environment(), windowsHide: true });

function failure(folder: string, command: string, complaint: string): GitError {
  // The name of the setting is the same in every language that git speaks.
  if (complaint.includes('safe.directory')) {
    const remedy = `git config --global --add safe.directory ${JSON.stringify(folder)}`;
    return new GitError(`git will not read a repository that another user owns. If you trust it, run \`${remedy}\`.`);
  }
  return new GitError(`git ${command} failed: ${complaint.trim().split('\n')[0] ?? ''}`);
}

/** Hands over the output as it comes. Resolves to false for exit status 1, by which git says that it found nothing. */
export function streamGit(
  folder: string,
  args: readonly string[],
  take: (chunk: Buffer) => void,
  input = '',
): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', argumentsFor(folder, args), spawnOptions());
    let complaint = '';
    child.stdout.on('data', take);
    child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) =>
      reject(new GitError(`git could not be started (${error.message}). Install it, and put it on the PATH.`)),
    );
    child.on('close', (status) => {
      if (status === 0 || status === 1) resolve(status === 0);
      else reject(failure(folder, args[0] ?? '', complaint));
    });
  });
}

/** Undefined where git found nothing. */
export async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  const found = await streamGit(folder, args, (chunk) => chunks.push(chunk));
  return found ? Buffer.concat(chunks).toString().replace(/\n$/, '') : undefined;
}

/** From the top of the repository. None where git cannot be run, which the baseline reports. */
export function trackedNamesThatAreIgnored(top: string): string[] {
  const args = argumentsFor(top, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']);
  const { status, stdout } = spawnSync('git', args, { ...spawnOptions(), encoding: 'utf8', maxBuffer: Infinity });
  return status === 0 ? stdout.split('\0').slice(0, -1) : [];
}
