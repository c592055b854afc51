import { existsSync, watch, type FSWatcher } from 'node:fs';
import { profilePathsOf } from '../project/profile';
import { fileName, folderOf } from '../project/paths';
import { projectsOf } from '../project/projects';
import type { Session } from './session';

/** One command of git's moves several refs. */
const SETTLE_MS = 100;

/** Watches what editors do not report: git's refs, and profiles, which mostly lie outside the workspace. */
export class OutsideWatcher {
  private watchers: FSWatcher[] = [];

  constructor(private readonly session: Session) {}

  /** Call it after each load, since the folders depend on the roots and the settings. */
  async restart(): Promise<void> {
    const { host, workspace } = this.session;
    const gitFolders = await host.gitFolders();
    for (const watcher of this.watchers) watcher.close();
    this.watchers = [];

    const gitMoved = this.debounced(() => host.readBaseline());
    for (const folder of gitFolders) {
      this.watch(folder, false, (name) => name === 'HEAD' || name === 'packed-refs', gitMoved);
      for (const refs of ['refs', 'reftable'])
        this.watch(`${folder}/${refs}`, true, (name) => !name.endsWith('.lock'), gitMoved);
    }
    for (const path of new Set(projectsOf(workspace).flatMap(profilePathsOf))) {
      this.watch(
        folderOf(path),
        false,
        (name) => name === fileName(path),
        this.debounced(() => host.changed([path])),
      );
    }
  }

  private debounced(work: () => Promise<void>): () => void {
    let timer: NodeJS.Timeout | undefined;
    return () => {
      clearTimeout(timer);
      timer = setTimeout(() => void this.session.read(work), SETTLE_MS);
    };
  }

  private watch(folder: string, recursive: boolean, matters: (name: string) => boolean, changed: () => void): void {
    if (!existsSync(folder)) return;
    const watcher = watch(folder, { recursive, persistent: false }, (_event, name) => {
      if (name === null || matters(name)) changed();
    });
    this.watchers.push(watcher.on('error', (error) => this.session.log(`Watching ${folder} failed.`, error)));
  }
}
