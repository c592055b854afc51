import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { applyEdits, type FileChange } from '../base/edit';
import { fileName, folderOf, foldersUpFrom, isWithin, withSlash } from '../project/paths';
import { NOT_UNICODE, type Workspace } from '../project/workspace';
import { decode, encodeLike } from './encoding';
import { liesInAny, realPathOf } from './links';

/** A change that was not made, because it would have lost something or the file cannot be written. */
export class UnsafeWrite extends Error {
  constructor(
    readonly path: string,
    /** A sentence about the file. */
    readonly reason: string,
  ) {
    super(`${path} is left as it is. ${reason}`);
  }
}

const ANY_WRITE_BIT = 0o222;

function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    // Root may write to any file, but the user's mark still counts.
    return (statSync(path).mode & ANY_WRITE_BIT) === 0;
  } catch {
    return existsSync(path);
  }
}

/** A file outside the roots was named by the user or declared by a project, so there only its own link counts. */
function leavesWorkspace({ roots }: Workspace, path: string): boolean {
  const realPath = realPathOf(path);
  if (liesInAny(roots.get(), realPath)) return false;
  if (roots.get().some((root) => isWithin(root, path))) return true;
  return realPath.toLowerCase() !== (withSlash(realPathOf(folderOf(path))) + fileName(path)).toLowerCase();
}

/** Why a change must not be made, by us or by the editor for us. */
export function obstacleTo(workspace: Workspace, change: FileChange): UnsafeWrite | undefined {
  const { path } = change;
  const paths = change.kind === 'rename' ? [path, change.to] : [path];
  if (paths.some((each) => leavesWorkspace(workspace, each)))
    return new UnsafeWrite(path, 'It lies behind a link that leaves the workspace.');
  if (change.kind !== 'edit') return undefined;
  if (workspace.undecodable.get().has(path)) return new UnsafeWrite(path, NOT_UNICODE);
  const refusal = workspace.refusals.get().get(path);
  if (refusal !== undefined) return new UnsafeWrite(path, refusal);
  return isReadOnly(path) ? new UnsafeWrite(path, 'It is read-only.') : undefined;
}

/** A file is replaced by way of a new one beside it, so its folder must take one. */
function checkFolderOf(path: string): void {
  const folder = foldersUpFrom(folderOf(realPathOf(path))).find((each) => existsSync(each));
  if (folder !== undefined && isReadOnly(folder)) throw new UnsafeWrite(path, 'Its folder is read-only.');
}

async function writeEdit({ files }: Workspace, { path, edits }: Extract<FileChange, { kind: 'edit' }>): Promise<void> {
  const known = files.get(path)?.text ?? '';
  const edited = applyEdits(known, edits);
  const bytes = await readFile(path);
  const text = decode(bytes);
  // Where the workspace has a file and a link to it, the second finds the edit made.
  if (text !== edited) {
    if (text !== known) throw new UnsafeWrite(path, 'It differs from what was read.');
    if (!encodeLike(bytes, text).equals(bytes)) throw new UnsafeWrite(path, NOT_UNICODE);
    await writeFileAtomic(path, encodeLike(bytes, edited));
  }
  files.set({ path, text: edited });
}

const destinationOf = (change: FileChange): string => (change.kind === 'rename' ? change.to : change.path);

async function write(workspace: Workspace, change: FileChange): Promise<void> {
  if (change.kind === 'edit') return writeEdit(workspace, change);
  const { files } = workspace;
  const destination = destinationOf(change);
  const text = change.kind === 'create' ? change.text : (files.get(change.path)?.text ?? '');
  await mkdir(folderOf(destination), { recursive: true });
  if (change.kind === 'create') await writeFile(destination, text, { flag: 'wx' });
  else await rename(change.path, destination);
  files.delete(change.path);
  files.set({ path: destination, text });
}

/**
 * Applies the changes to the disk and to the workspace, in order, and none if one of them is known to be impossible.
 * Each file is replaced at once or not at all, and keeps its encoding, byte order mark and mode.
 */
export async function applyChanges(workspace: Workspace, changes: readonly FileChange[]): Promise<void> {
  for (const change of changes) {
    const obstacle = obstacleTo(workspace, change);
    if (obstacle) throw obstacle;
    const destination = destinationOf(change);
    if (change.kind !== 'edit' && existsSync(destination)) throw new UnsafeWrite(destination, 'It exists already.');
    for (const path of new Set([change.path, destination])) checkFolderOf(path);
  }
  for (const change of changes) {
    try {
      await write(workspace, change);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw code === undefined ? error : new UnsafeWrite(change.path, `It cannot be written (${code}).`);
    }
  }
}
