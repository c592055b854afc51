// Keeps the workspace in step with the disk, git, the editor's folders and its settings.
import { existsSync, watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import * as lsp from 'vscode-languageserver/node';
import { WATCHED_GLOB } from '../host/discovery';
import { isFileUri, pathOf } from './convert';
import type { Session } from './session';
import { pullSettings, SECTION } from './settings';

/** Git moves several refs in one command. */
const GIT_SETTLE_MS = 100;

/** Editors do not report changes inside .git, and a worktree's lies outside the workspace. */
class GitWatcher {
  private watchers: FSWatcher[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly session: Session) {}

  async readBaseline(): Promise<void> {
    const folders = await this.session.host.gitFolders();
    for (const watcher of this.watchers) watcher.close();
    this.watchers = folders.flatMap((folder) => [
      this.watch(folder, false, /^(?:HEAD|packed-refs)$/),
      ...['refs', 'reftable']
        .map((name) => join(folder, name))
        .filter(existsSync)
        .map((refs) => this.watch(refs, true, /(?<!\.lock)$/)),
    ]);
    await this.session.host.readBaseline();
  }

  private watch(folder: string, recursive: boolean, names: RegExp): FSWatcher {
    const watcher = watch(folder, { recursive, persistent: false }, (_event, name) => {
      if (name !== null && !names.test(name)) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.session.read(() => this.session.host.readBaseline()), GIT_SETTLE_MS);
    });
    return watcher.on('error', (error) => this.session.log(`Watching ${folder} failed.`, error));
  }
}

function watchFiles(session: Session): void {
  const { connection, client, host } = session;
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const paths = changes.flatMap(({ uri }) => (isFileUri(uri) && !uri.includes('/.git/') ? [pathOf(uri)] : []));
    if (paths.length > 0) void session.read(() => host.changed(paths));
  });
  if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
    // Such a client tells us nothing of the disk, so look again whenever the user saves.
    connection.onDidSaveTextDocument(() => void session.read(() => host.load()));
    return;
  }
  // A folder that is moved or deleted is reported once, under its own name.
  const folders = { globPattern: '**/*', kind: lsp.WatchKind.Create | lsp.WatchKind.Delete };
  void connection.client.register(lsp.DidChangeWatchedFilesNotification.type, {
    watchers: [folders, { globPattern: WATCHED_GLOB, kind: lsp.WatchKind.Change }],
  });
}

export function loadAndWatch(session: Session): void {
  const { connection, client, host, workspace } = session;
  const git = new GitWatcher(session);
  const reload = (): void => {
    void session.read(() => host.load()).then(session.markLoaded);
    void session.read(() => git.readBaseline());
  };

  watchFiles(session);
  void session.read(() => pullSettings(session));
  reload();

  connection.onDidChangeConfiguration(() => {
    void session.read(async () => {
      const before = workspace.settings.get();
      await pullSettings(session);
      const { profilesDir, base } = workspace.settings.get();
      if (profilesDir !== before.profilesDir || base !== before.base) reload();
    });
  });
  if (client.workspace?.didChangeConfiguration?.dynamicRegistration) {
    void connection.client.register(lsp.DidChangeConfigurationNotification.type, { section: SECTION });
  }

  if (!client.workspace?.workspaceFolders) return;
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    const paths = (folders: lsp.WorkspaceFolder[]): string[] =>
      folders
        .map(({ uri }) => uri)
        .filter(isFileUri)
        .map(pathOf);
    const kept = workspace.roots.get().filter((root) => !paths(removed).includes(root));
    workspace.roots.set([...kept, ...paths(added)]);
    reload();
  });
}
