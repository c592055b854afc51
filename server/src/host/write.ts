import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { applyEdits, type FileChange } from '../base/edit';
import { folderOf } from '../project/paths';
import type { Workspace } from '../project/workspace';
import { decode, encodeLike } from './encoding';

/** A change that was not made, because it would have lost something. */
export class UnsafeWrite extends Error {}

/**
 * Applies the changes to the disk and to the workspace, in order. Each file is replaced at once or not at all,
 * and keeps its encoding, byte order mark and mode.
 */
export async function applyChanges({ files }: Workspace, changes: readonly FileChange[]): Promise<void> {
  for (const change of changes) {
    const { path } = change;
    const known = files.get(path)?.text;
    if (change.kind === 'edit') {
      const bytes = await readFile(path);
      const text = decode(bytes);
      if (text !== known) throw new UnsafeWrite(`${path} was not changed: it differs from what was read.`);
      if (!encodeLike(bytes, text).equals(bytes)) {
        throw new UnsafeWrite(`${path} was not changed: it is neither UTF-8 nor UTF-16, so saving it would damage it.`);
      }
      const edited = applyEdits(text, change.edits);
      await writeFileAtomic(path, encodeLike(bytes, edited));
      files.set({ path, text: edited });
      continue;
    }
    const destination = change.kind === 'rename' ? change.to : path;
    if (existsSync(destination)) throw new UnsafeWrite(`${destination} was not written: it exists already.`);
    await mkdir(folderOf(destination), { recursive: true });
    if (change.kind === 'create') await writeFile(path, change.text, { flag: 'wx' });
    else await rename(path, destination);
    files.delete(path);
    files.set({ path: destination, text: change.kind === 'create' ? change.text : (known ?? '') });
  }
}
