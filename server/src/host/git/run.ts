// Only plumbing commands that read refs and objects are run. None of them looks at the index or the working tree,
// so a repository's hooks, filters and file system monitor have nothing to start them.
import { spawn } from 'node:child_process';
import { dirname } from 'node:path';

export class GitError extends Error {}

/** Set when we run inside a hook, and relative to a folder that we may not be in. */
const HOOK_VARIABLES = new Set(['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX']);

function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.has(name));
  // A partial clone would otherwise fetch the objects that it lacks.
  return { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_OPTIONAL_LOCKS: '0' };
}

/** Hands over the output as it comes. Resolves to false for exit status 1, by which git says that it found nothing. */
export function streamGit(
  folder: string,
  args: readonly string[],
  take: (chunk: Buffer) => void,
  input = '',
): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', ['-C', folder, '-c', 'core.fsmonitor=false', ...args], {
      // Windows would prefer a git.exe in the working folder, which may be the project's.
      cwd: dirname(process.execPath),
      env: environment(),
      windowsHide: true,
    });
    let complaint = '';
    child.stdout.on('data', take);
    child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', (error) => reject(new GitError(`git could not be started (${error.message}).`)));
    child.on('close', (status) => {
      if (status === 0 || status === 1) resolve(status === 0);
      else reject(new GitError(`git ${args[0] ?? ''} failed: ${complaint.trim().split('\n')[0] ?? ''}`));
    });
  });
}

/** Undefined where git found nothing. */
export async function git(folder: string, ...args: string[]): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  const found = await streamGit(folder, args, (chunk) => chunks.push(chunk));
  return found ? Buffer.concat(chunks).toString().replace(/\n$/, '') : undefined;
}
