import { existsSync, watch, type FSWatcher } from 'node:fs';
import { entriesIn } from '../host/walk';
import { profilePathsOf } from '../project/profile';
import { fileName, folderOf } from '../project/paths';
import { projectsOf } from '../project/projects';
import { dotenvPathsOf } from '../project/variables';
import type { Session } from './session';

/** One command of git's moves several refs. */
const SETTLE_MS = 100;

const HISTORY_FILES = new Set(['HEAD', 'MERGE_HEAD', 'packed-refs', 'shallow', 'refs', 'reftable']);

/**
 * On Linux, Node makes a recursive watch out of one watch on each file. git moves a ref by replacing its file, which
 * ends that watch, so there each folder is watched instead.
 */
const WATCHES_TREES = process.platform !== 'linux';

function withSubfolders(top: string): string[] {
  const folders = [top];
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`);
  }
  return folders;
}

/** Watches what editors do not report: git's state, and profiles and .env files, which may lie outside the workspace. */
export class OutsideWatcher {
  private watchers: FSWatcher[] = [];

  constructor(private readonly session: Session) {}

  /** The move may have made a folder of refs, or the repository itself, so the watches are set anew. */
  private readonly historyMoved = this.debounced(async () => {
    await this.restart();
    await this.session.host.readBaseline();
  });

  private readonly indexChanged = this.debounced(() => this.session.host.indexChanged());

  /** Call it after each load, since the folders depend on the roots and the settings. */
  async restart(): Promise<void> {
    const { host, workspace } = this.session;
    const gitFolders = await host.gitFolders();
    const earlier = this.watchers;
    this.watchers = [];

    for (const folder of gitFolders) this.watchRepository(folder);
    for (const root of workspace.roots.get()) this.watch(root, (name) => name === '.git', this.historyMoved);
    const projects = projectsOf(workspace);
    const dotenvFiles = projects.flatMap(dotenvPathsOf).filter((path) => workspace.files.get(path));
    for (const path of new Set([...projects.flatMap(profilePathsOf), ...dotenvFiles])) {
      const reread = this.debounced(() => host.changed([path]));
      this.watch(folderOf(path), (name) => name === fileName(path), reread);
    }
    // Closed last, so that nothing happens unseen in between.
    for (const watcher of earlier) watcher.close();
  }

  private watchRepository(gitFolder: string): void {
    this.watch(gitFolder, (name) => HISTORY_FILES.has(name), this.historyMoved);
    this.watch(gitFolder, (name) => name === 'index', this.indexChanged);
    const trees = [`${gitFolder}/refs`, `${gitFolder}/reftable`];
    for (const folder of WATCHES_TREES ? trees : trees.flatMap(withSubfolders)) {
      this.watch(folder, (name) => !name.endsWith('.lock'), this.historyMoved, WATCHES_TREES);
    }
  }

  private debounced(work: () => Promise<void>): () => void {
    let timer: NodeJS.Timeout | undefined;
    return () => {
      clearTimeout(timer);
      timer = setTimeout(() => void this.session.read(work), SETTLE_MS);
    };
  }

  private watch(folder: string, matters: (name: string) => boolean, changed: () => void, recursive = false): void {
    // git removes a folder of refs with its last branch.
    const failed = (error: unknown): void => {
      if (existsSync(folder)) this.session.log(`Watching ${folder} failed.`, error);
    };
    try {
      const watcher = watch(folder, { recursive, persistent: false }, (_event, name) => {
        if (name === null || matters(name)) changed();
      });
      this.watchers.push(watcher.on('error', failed));
    } catch (error) {
      failed(error);
    }
  }
}
