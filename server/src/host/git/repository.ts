import { existsSync, realpathSync } from 'node:fs';
import type { SourceFile } from '../../base/source-file';
import { folderOf, foldersUpFrom, relativePath, resolvePath } from '../../project/paths';
import { GitIgnore, repositoryAround } from '../gitignore';
import { corePath } from '../native-path';
import { isBlobOf, readBlobs, treeOf } from './objects';

/** A repository as the workspace sees it, which may be through a link to one of its folders. */
export interface Repository {
  readonly top: string;
  /** The part of the workspace that it covers, and where that lies in the repository. */
  readonly folder: string;
  readonly prefix: string;
}

/** Only for a trusted workspace, since it may run git. */
export function repositoryAt(folder: string): Repository | undefined {
  const direct = repositoryAround(folder);
  const real = direct === undefined && existsSync(folder) ? corePath(realpathSync(folder)) : folder;
  const top = direct ?? repositoryAround(real);
  // A repository that ignores the folder, as one of dotfiles in the home folder does, has no history of it.
  if (top === undefined || new GitIgnore(top, true).ignoresFolder(real)) return undefined;
  return direct === undefined && real !== top
    ? { top, folder, prefix: `${relativePath(top, real)}/` }
    : { top, folder: direct ?? folder, prefix: '' };
}

const unixLines = (text: string): string => text.replaceAll('\r\n', '\n');

/** The files of one commit. Each is hashed or fetched once. */
export class Commit {
  private constructor(
    private readonly top: string,
    private readonly blobs: ReadonlyMap<string, string>,
    private readonly links: ReadonlySet<string>,
    /** By the blob's id and the path. */
    private readonly known = new Map<string, SourceFile>(),
  ) {}

  static async read({ top, folder, prefix }: Repository, id: string): Promise<Commit> {
    const base = resolvePath(folder, '.').replace(/\/?$/, '/');
    const blobs = new Map<string, string>();
    const links = new Set<string>();
    for (const { name, id: blob, isFile } of await treeOf(top, id)) {
      if (!name.startsWith(prefix)) continue;
      if (isFile) blobs.set(base + name.slice(prefix.length), blob);
      else links.add(base + name.slice(prefix.length));
    }
    return new Commit(top, blobs, links);
  }

  paths(): Iterable<string> {
    return this.blobs.keys();
  }

  has(path: string): boolean {
    return this.blobs.has(path);
  }

  /** Takes the new path for each old one. A file stays where it is if its new path is taken. */
  withMoves(moves: ReadonlyMap<string, string>): Commit {
    const blobs = new Map<string, string>();
    for (const [path, id] of this.blobs) {
      const moved = moves.get(path);
      blobs.set(moved === undefined || this.has(moved) ? path : moved, id);
    }
    return new Commit(this.top, blobs, this.links, this.known);
  }

  private keyOf(path: string): string {
    return `${this.blobs.get(path) ?? ''}${path}`;
  }

  /** True for what lies behind a link or in a submodule. */
  leadsElsewhere(path: string): boolean {
    return this.links.size > 0 && [path, ...foldersUpFrom(folderOf(path))].some((each) => this.links.has(each));
  }

  /** A file that has not changed since is the very object that `current` gives, so all work on it is shared. */
  async files(paths: readonly string[], current: (path: string) => SourceFile | undefined): Promise<SourceFile[]> {
    const unread = paths.flatMap((path) => {
      const id = this.blobs.get(path);
      if (id === undefined || this.known.has(this.keyOf(path))) return [];
      const file = current(path);
      if (!file || !(isBlobOf(id, file.text) || (file.text.includes('\r') && isBlobOf(id, unixLines(file.text)))))
        return [{ id, path }];
      this.known.set(this.keyOf(path), file);
      return [];
    });
    for (const { file } of await readBlobs(this.top, unread)) this.known.set(this.keyOf(file.path), file);
    return paths.flatMap((path) => {
      const committed = this.known.get(this.keyOf(path));
      const file = current(path);
      return committed && file && committed !== file && isSame(committed, file) ? file : (committed ?? []);
    });
  }
}

/** git may change line endings on checkout. Of a file in Git LFS the commit holds no text, so it counts as unchanged. */
const isSame = (committed: SourceFile, file: SourceFile): boolean =>
  unixLines(committed.text) === unixLines(file.text) || committed.text.startsWith('version https://git-lfs.');
