import { createHash } from 'node:crypto';
import { decode } from '../encoding';
import { bytesWanted, readingOf, type Reading } from '../read';
import { git, GitError, streamGit } from './run';

interface TreeEntry {
  /** From the top of the repository. */
  readonly name: string;
  readonly id: string;
  /** False for a link or a submodule, whose content is not in this repository. */
  readonly isFile: boolean;
}

export async function treeOf(top: string, commit: string): Promise<TreeEntry[]> {
  const listing = (await git(top, 'ls-tree', '-r', '-z', '--full-tree', commit)) ?? '';
  return listing
    .split('\0')
    .slice(0, -1)
    .map((line) => {
      const tab = line.indexOf('\t');
      return {
        name: line.slice(tab + 1),
        id: line.slice(line.lastIndexOf(' ', tab) + 1, tab),
        isFile: line.startsWith('100'),
      };
    });
}

/** Hashing here finds the unchanged files without `git diff`, which would run the repository's filters. */
export function isBlobOf(id: string, text: string): boolean {
  const algorithm = id.length === 40 ? 'sha1' : 'sha256';
  return (
    createHash(algorithm)
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest('hex') === id
  );
}

interface Blob {
  readonly id: string;
  readonly path: string;
}

/** In the order given, under the same limits as files on disk. */
export async function readBlobs(top: string, blobs: readonly Blob[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  let header = '';
  let body: { path: string; size: number; seen: number; kept: Buffer } | undefined;

  // Each answer is a line that ends in the size, that many bytes, and a line break.
  function take(chunk: Buffer): void {
    for (let at = 0; at < chunk.length;) {
      if (body) {
        const end = Math.min(chunk.length, at + body.size + 1 - body.seen);
        if (body.seen < body.kept.length) chunk.copy(body.kept, body.seen, at, end);
        body.seen += end - at;
        at = end;
        if (body.seen <= body.size) return;
        readings.push(readingOf(body.path, decode(body.kept), body.size));
        body = undefined;
        continue;
      }
      const lineEnd = chunk.indexOf('\n', at);
      header += chunk.toString('latin1', at, lineEnd === -1 ? chunk.length : lineEnd);
      if (lineEnd === -1) return;
      const size = Number(header.split(' ')[2]);
      const path = blobs[readings.length]?.path ?? '';
      if (!Number.isNaN(size)) body = { path, size, seen: 0, kept: Buffer.alloc(bytesWanted(path, size)) };
      header = '';
      at = lineEnd + 1;
    }
  }

  if (blobs.length > 0) await streamGit(top, ['cat-file', '--batch'], take, blobs.map(({ id }) => `${id}\n`).join(''));
  if (readings.length < blobs.length)
    throw new GitError('This clone lacks some files of the baseline commit. Fetch them first.');
  return readings;
}
