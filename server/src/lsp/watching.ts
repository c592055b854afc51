// Keeps the workspace in step with the disk, git, the editor's folders and its settings.
import * as lsp from 'vscode-languageserver/node';
import { WATCHED_GLOB } from '../host/discovery';
import { isFileUri, pathOf } from './convert';
import { OutsideWatcher } from './outside-watcher';
import type { Session } from './session';
import { pullSettings, SECTION } from './settings';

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
  const outside = new OutsideWatcher(session);
  const reload = (): void => {
    void session.read(() => host.load()).then(session.markLoaded);
    void session.read(() => outside.restart());
    void session.read(() => host.readBaseline());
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
