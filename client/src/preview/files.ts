import * as vscode from 'vscode';

/** Without the mark, VS Code would read the bytes in the user's `files.encoding`. */
const BYTE_ORDER_MARK = '\uFEFF';

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/** Computed text as read-only files. VS Code restores a file's tab after a reload, but not a virtual document's. */
export class ComputedFiles implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  private version = Date.now();

  constructor(private readonly textOf: (uri: vscode.Uri) => Promise<string>) {}

  markChanged(uris: readonly vscode.Uri[]): void {
    if (uris.length > 0) this.changes.fire(uris.map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  }

  /** VS Code does not read a file again unless its time has moved on. */
  stat(uri: vscode.Uri): vscode.FileStat {
    if (uri.query === '') throw vscode.FileSystemError.FileNotFound(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime: ++this.version, size: 0 };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from(BYTE_ORDER_MARK + (await this.textOf(uri)));
  }

  watch = (): vscode.Disposable => vscode.Disposable.from();
  readDirectory = (): [] => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;

  dispose(): void {
    this.changes.dispose();
  }
}
