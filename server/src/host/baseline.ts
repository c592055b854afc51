import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { SourceFile } from '../base/source-file';
import { baselineOf, replaceFiles, workspaceBeside } from '../project/baseline';
import { catalogPathOf } from '../project/catalog';
import { isInstalledFile } from '../project/ownership';
import { isWithin, resolvePath } from '../project/paths';
import { PROJECT_FILE } from '../project/package-root';
import { profilePathsOf } from '../project/profile';
import { projectsOf } from '../project/projects';
import { findRenames } from '../project/renames';
import { dotenvPathsOf } from '../project/variables';
import type { Baseline, Workspace } from '../project/workspace';
import { RESOURCE_EXTENSION, couldBelong, type Listing } from './discovery';
import { baseCommitIn, type BaseChoice } from './git/base-commit';
import { withFoldersMoved } from './git/moved-folders';
import { Commit, repositoryAt, type Repository } from './git/repository';
import { git, GitError } from './git/run';
import { GitIgnore } from './gitignore';

interface History {
  readonly repository: Repository;
  readonly label: string;
  readonly blindSpot: string | undefined;
  readonly commit: Commit;
  readonly gitignore: GitIgnore;
}

type NoBaseline = Extract<Baseline, { kind: 'none' }>;

/** One earlier state of the workspace. It is updated in place, so that what is known of it survives a commit. */
interface Side {
  readonly workspace: Workspace;
  commits: ReadonlyMap<string, Commit>;
  /** The files that are the working copy's on both sides. */
  shared: ReadonlySet<string>;
}

/** Builds the earlier workspaces that the current one is compared with. */
export class BaselineReader {
  private readonly base: Side;
  private readonly lastCommit: Side;
  private readonly opened = new Map<string, readonly SourceFile[]>();

  constructor(
    private readonly current: Workspace,
    private readonly comparesWithOpened: boolean,
  ) {
    const side = (): Side => ({ workspace: workspaceBeside(current), commits: new Map(), shared: new Set() });
    this.base = side();
    this.lastCommit = side();
  }

  /** Keeps the first state of each root. */
  noteOpened(files: readonly SourceFile[]): void {
    for (const root of this.comparesWithOpened ? this.current.roots.get() : []) {
      if (!this.opened.has(root))
        this.opened.set(
          root,
          files.filter(({ path }) => isWithin(root, path)),
        );
    }
  }

  mirror(file: SourceFile): void {
    if (this.base.shared.has(file.path)) this.base.workspace.files.set(file);
  }

  async follow(listing: Listing): Promise<void> {
    const next = await this.read(this.base, listing, this.current.settings.get());
    const facts = (baseline: Baseline): unknown =>
      baseline.kind === 'none' ? baseline : [baseline.kind, baseline.label, baseline.blindSpot, baseline.renames];
    if (!isDeepStrictEqual(facts(next), facts(this.current.baseline.get()))) this.current.baseline.set(next);
  }

  head(listing: Listing): Promise<Baseline> {
    return this.read(this.lastCommit, listing, { base: 'HEAD' });
  }

  async gitFolders(): Promise<string[]> {
    const lists = await Promise.all(
      this.repositories().map(async ({ top }) => {
        const folders = await git(top, 'rev-parse', '--git-dir', '--git-common-dir').catch(() => undefined);
        return folders?.split('\n').map((folder) => resolvePath(top, folder)) ?? [];
      }),
    );
    return [...new Set(lists.flat())];
  }

  private isTrusted(): boolean {
    return this.current.environment.get().variables !== undefined;
  }

  /** The innermost first. */
  private repositories(): Repository[] {
    const folders = this.isTrusted()
      ? [...this.current.roots.get(), ...projectsOf(this.current).map(({ root }) => root)]
      : [];
    const byFolder = new Map(
      folders.flatMap((folder) => repositoryAt(folder) ?? []).map((each) => [each.folder, each]),
    );
    return [...byFolder.values()].sort((a, b) => b.folder.length - a.folder.length);
  }

  private async read(side: Side, listing: Listing, choice: BaseChoice): Promise<Baseline> {
    const repositories = this.repositories();
    let none: NoBaseline;
    try {
      const histories = await this.histories(side, repositories, choice);
      if (histories.length > 0) return await this.fill(side, listing, histories);
      none = this.withoutHistory(repositories);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      none = { kind: 'none', reason: error.message, cause: 'git failed' };
    }
    const standsIn = this.comparesWithOpened && (choice.base === undefined || !this.isTrusted());
    return standsIn && side === this.base ? this.fill(side, listing, [], none.reason) : none;
  }

  private withoutHistory(repositories: readonly Repository[]): NoBaseline {
    if (!this.isTrusted()) return { kind: 'none', reason: 'git is not run until the workspace is trusted.' };
    if (repositories.length > 0) return { kind: 'none', reason: 'Nothing is committed yet.', cause: 'no commit' };
    return { kind: 'none', reason: 'There is no git history here.' };
  }

  private async histories(side: Side, repositories: readonly Repository[], choice: BaseChoice): Promise<History[]> {
    const histories: History[] = [];
    const commits = new Map<string, Commit>();
    for (const repository of repositories) {
      // A submodule is pinned to a commit, and has branches of its own.
      const isNested = repositories.some((outer) => outer !== repository && isWithin(outer.folder, repository.folder));
      const found = await baseCommitIn(repository.top, isNested ? { base: choice.base } : choice);
      if (!found) continue;
      const key = `${repository.folder}\0${found.id}`;
      const commit = side.commits.get(key) ?? (await Commit.read(repository, found.id));
      commits.set(key, commit);
      histories.push({
        repository,
        label: found.label,
        blindSpot: isNested ? undefined : found.blindSpot,
        commit: withFoldersMoved(commit, this.foldersNewSince(commit, repository), this.current.files.paths()),
        gitignore: new GitIgnore(repository.folder, true),
      });
    }
    side.commits = commits;
    return histories;
  }

  /** The projects and roots that the commit does not have at their present place. */
  private foldersNewSince(commit: Commit, repository: Repository): string[] {
    const projects = projectsOf(this.current).filter(({ root }) => !commit.has(resolvePath(root, PROJECT_FILE)));
    const paths = [...commit.paths()];
    const roots = this.current.roots.get().filter((root) => !paths.some((path) => isWithin(root, path)));
    const folders = new Set([...projects.map(({ root }) => root), ...roots]);
    return [...folders].filter((folder) => isWithin(repository.folder, folder));
  }

  private async fill(
    side: Side,
    listing: Listing,
    histories: readonly History[],
    whyNoHistory?: string,
  ): Promise<Baseline> {
    const { current } = this;
    const historyOf = (path: string): History | undefined =>
      histories.find(({ repository }) => isWithin(repository.folder, path));
    const present = (path: string): SourceFile | undefined => current.files.get(path);
    const local = new Set(
      projectsOf(current).flatMap((project) => [
        ...dotenvPathsOf(project),
        ...profilePathsOf(project),
        catalogPathOf(project),
      ]),
    );
    const folders = [...current.roots.get(), ...listing.folders];
    const wasRemoved = (path: string): boolean =>
      (RESOURCE_EXTENSION.test(path) || couldBelong(listing, path)) &&
      folders.some((folder) => isWithin(folder, path)) &&
      !existsSync(path);

    const earlier = [...this.opened.values()].flat().filter(({ path }) => !historyOf(path) && !local.has(path));
    for (const history of histories) {
      const paths = [...history.commit.paths()].filter(
        (path) =>
          (listing.paths.has(path) || listing.settingsFiles.has(path) || wasRemoved(path)) &&
          !local.has(path) &&
          historyOf(path) === history,
      );
      for (const file of await history.commit.files(paths, present)) earlier.push(file);
    }

    const hasNoPast = (path: string): boolean => {
      const history = historyOf(path);
      if (local.has(path) || (!history && ![...this.opened.keys()].some((root) => isWithin(root, path)))) return true;
      if (history?.commit.has(path)) return false;
      return (
        isInstalledFile(current, path) ||
        (history !== undefined && (history.commit.leadsElsewhere(path) || history.gitignore.ignoresFile(path)))
      );
    };
    side.shared = new Set(current.files.paths().filter(hasNoPast));
    const files = new Map(
      [...earlier, ...[...side.shared].flatMap((path) => present(path) ?? [])].map((file) => [file.path, file]),
    );
    replaceFiles(side.workspace, files.values());

    const added = current.files.paths().flatMap((path) => (files.has(path) ? [] : (present(path) ?? [])));
    const removed = [...files.values()].filter(({ path }) => !present(path));
    return baselineOf(current, {
      kind: histories.length > 0 ? 'git' : 'opened',
      workspace: side.workspace,
      label:
        [...new Set(histories.map(({ label }) => label))].join(', ') ||
        'the files as they were when the folder was opened',
      blindSpot: whyNoHistory ?? histories.find(({ blindSpot }) => blindSpot)?.blindSpot,
      renames: findRenames(added, removed),
    });
  }
}
