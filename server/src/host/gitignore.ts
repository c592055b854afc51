import ignore, { type Ignore } from 'ignore';
import { existsSync } from 'node:fs';
import { folderOf, foldersUpFrom, relativePath, resolvePath, withSlash } from '../project/paths';
import { readFile } from './read';

export const repositoryAround = (folder: string): string | undefined =>
  foldersUpFrom(folder).find((each) => existsSync(resolvePath(each, '.git')));

interface Level {
  readonly ignored: boolean;
  /** The innermost first. */
  readonly rules: readonly { readonly folder: string; readonly patterns: Ignore }[];
}

/** What the .gitignore files from `top` down leave out. Read here, since git may be missing or not to be trusted. */
export class GitIgnore {
  private readonly levels = new Map<string, Level>();

  constructor(private readonly top: string) {}

  /** A folder that the user opened is read even if the repository around it ignores it. */
  static forRoot(root: string): GitIgnore {
    const outer = new GitIgnore(repositoryAround(root) ?? root);
    return outer.ignoresFolder(root) ? new GitIgnore(root) : outer;
  }

  ignoresFolder(folder: string): boolean {
    return folder.length > this.top.length && ignores(this.levelOf(folderOf(folder)), folder, '/');
  }

  ignoresFile(path: string): boolean {
    return ignores(this.levelOf(folderOf(path)), path, '');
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
