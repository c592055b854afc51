// A folder that was moved as a whole has its past at another place in the commit, which may lie outside the workspace.
import { existsSync } from 'node:fs';
import { grouped } from '../../base/grouped';
import { fileName, isWithin, relativePath, withSlash } from '../../project/paths';
import type { Commit } from './repository';

/** The place that most of a folder's files have left. */
function earlierPlaceOf(folder: string, presentPaths: readonly string[], commit: Commit): string | undefined {
  const committedByName = grouped(commit.paths(), fileName);
  const votes = new Map<string, number>();
  for (const path of presentPaths.filter((each) => isWithin(folder, each) && !commit.has(each))) {
    const tail = `/${relativePath(folder, path)}`;
    for (const earlier of committedByName.get(fileName(path)) ?? []) {
      if (!earlier.endsWith(tail) || existsSync(earlier)) continue;
      const place = earlier.slice(0, -tail.length);
      votes.set(place, (votes.get(place) ?? 0) + 1);
    }
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The commit as it would be, had these folders always been where they are now. */
export function withFoldersMoved(
  commit: Commit,
  newFolders: readonly string[],
  presentPaths: readonly string[],
): Commit {
  let moved = commit;
  for (const folder of newFolders) {
    const place = earlierPlaceOf(folder, presentPaths, moved);
    if (place === undefined) continue;
    const left = [...moved.paths()].filter(
      (path) => isWithin(place, path) && !existsSync(path) && (isWithin(folder, place) || !isWithin(folder, path)),
    );
    moved = moved.withMoves(new Map(left.map((path) => [path, withSlash(folder) + relativePath(place, path)])));
  }
  return moved;
}
