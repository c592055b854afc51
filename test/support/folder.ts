import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { corePath } from '../../server/src/host/native-path';

/** A real folder that lasts for one test. Its name has a space and a letter that is not Latin. */
export function folderOf(files: Record<string, string | Buffer | null>) {
  const root = corePath(realpathSync(mkdtempSync(join(tmpdir(), 'refresh λ '))));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = {
    root,
    path: (name: string) => `${root}/${name}`,
    /** Null removes a file or folder. Gives the paths. */
    write: (changes: typeof files) =>
      Object.entries(changes).map(([name, content]) => {
        const path = folder.path(name);
        if (content === null) rmSync(path, { recursive: true, force: true });
        else {
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, content);
        }
        return path;
      }),
    git: (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: root,
        stdio: 'pipe',
      }).toString(),
    /** The first commit starts a repository on `main`. */
    commit(changes: typeof files = {}) {
      folder.write(changes);
      folder.git('init', '--initial-branch=main');
      folder.git('add', '--all');
      folder.git('commit', '--allow-empty', '--message=Change');
    },
  };
  folder.write(files);
  return folder;
}
