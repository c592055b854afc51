import ignore, { type Ignore } from 'ignore';
import { existsSync } from 'node:fs';
import { folderOf, foldersUpFrom, relativePath, resolvePath, withSlash } from '../project/paths';
import { trackedNamesThatAreIgnored } from './git/run';
import { readFile } from './read';

export const repositoryAround = (folder: string): string | undefined =>
  foldersUpFrom(folder).find((each) => existsSync(resolvePath(each, '.git')));

interface Level {
  readonly ignored: boolean;
  /** The innermost first. */
  readonly rules: readonly { readonly folder: string; readonly patterns: Ignore }[];
}

/**
 * What the .gitignore files from `top` down leave out. Read here, since git may be missing or not to be trusted.
 * A file that git tracks is never ignored, which only git can tell.
 */
export class GitIgnore {
  private readonly levels = new Map<string, Level>();
  /** By repository: the tracked files that match a pattern, and the folders that lead to them. */
  private readonly tracked = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly top: string,
    private readonly mayRunGit: boolean,
  ) {}

  /** A folder that the user opened is read even if the repository around it ignores it. */
  static forRoot(root: string, mayRunGit: boolean): GitIgnore {
    const outer = new GitIgnore(repositoryAround(root) ?? root, mayRunGit);
    return outer.matchesFolder(root) ? new GitIgnore(root, mayRunGit) : outer;
  }

  ignoresFolder(folder: string): boolean {
    return this.matchesFolder(folder) && !this.isTracked(folder);
  }

  ignoresFile(path: string): boolean {
    return ignores(this.levelOf(folderOf(path)), path, '') && !this.isTracked(path);
  }

  private matchesFolder(folder: string): boolean {
    return folder.length > this.top.length && ignores(this.levelOf(folderOf(folder)), folder, '/');
  }

  private isTracked(path: string): boolean {
    const repository = this.mayRunGit ? repositoryAround(folderOf(path)) : undefined;
    if (repository === undefined) return false;
    let paths = this.tracked.get(repository);
    if (!paths) {
      const names = trackedNamesThatAreIgnored(repository);
      paths = new Set(names.flatMap((name) => foldersUpFrom(withSlash(repository) + name)));
      this.tracked.set(repository, paths);
    }
    return paths.has(path);
  }

  private levelOf(folder: string): Level {
    let level = this.levels.get(folder);
    if (!level) this.levels.set(folder, (level = this.readLevel(folder)));
    return level;
  }

  private readLevel(folder: string): Level {
    const isTop = folder.length <= this.top.length;
    const outer = isTop ? { ignored: false, rules: [] } : this.levelOf(folderOf(folder));
    if (ignores(outer, folder, '/')) return { ignored: true, rules: [] };
    const texts = [...(isTop ? ['.git/info/exclude'] : []), '.gitignore']
      .map((name) => withSlash(folder) + name)
      .flatMap((path) => (existsSync(path) ? (readFile(path)?.file.text ?? []) : []));
    if (texts.length === 0) return outer;
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(texts.join('\n'));
    return { ignored: false, rules: [{ folder, patterns }, ...outer.rules] };
  }
}

function ignores({ ignored, rules }: Level, path: string, suffix: '' | '/'): boolean {
  for (const { folder, patterns } of rules) {
    const verdict = patterns.test(relativePath(folder, path) + suffix);
    if (verdict.ignored || verdict.unignored) return verdict.ignored;
  }
  return ignored;
}
