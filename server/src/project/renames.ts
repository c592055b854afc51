import { grouped } from '../base/grouped';
import { once } from '../base/query';
import type { SourceFile } from '../base/source-file';
import { fileName } from './paths';

/** Past this many pairs of added and removed files, only those of equal name or text are matched. */
const PAIR_LIMIT = 100_000;

const linesOf = once(
  (file: SourceFile) =>
    new Set(
      file.text
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    ),
);

/** The share of lines that two files have in common. */
function likeness(a: SourceFile, b: SourceFile): number {
  let shared = 0;
  for (const line of linesOf(a)) if (linesOf(b).has(line)) shared++;
  return shared / Math.max(linesOf(a).size, linesOf(b).size, 1);
}

const extensionOf = ({ path }: SourceFile): string => path.slice(path.lastIndexOf('.'));

/** From the path of an added file to that of the removed file that it was: by name, by text, or as git does by half of its lines. */
export function findRenames(added: readonly SourceFile[], removed: readonly SourceFile[]): Map<string, string> {
  const renames = new Map<string, string>();
  const unmatched = new Set(removed);
  const isOpen = (file: SourceFile): boolean => !renames.has(file.path);
  const match = (file: SourceFile, earlier: SourceFile): void => {
    if (isOpen(file) && unmatched.delete(earlier)) renames.set(file.path, earlier.path);
  };

  for (const keyOf of [(file: SourceFile) => fileName(file.path), (file: SourceFile) => file.text.trim()]) {
    const candidates = grouped(unmatched, keyOf);
    for (const [key, [file, ...others]] of grouped(added.filter(isOpen), keyOf)) {
      const [earlier, ...rivals] = candidates.get(key) ?? [];
      if (key !== '' && file && earlier && others.length + rivals.length === 0) match(file, earlier);
    }
  }

  const open = added.filter(isOpen);
  if (open.length * unmatched.size > PAIR_LIMIT) return renames;
  const pairs = open.flatMap((file) =>
    [...unmatched]
      .filter((earlier) => extensionOf(earlier) === extensionOf(file))
      .map((earlier) => ({ file, earlier, score: likeness(file, earlier) }))
      .filter(({ score }) => score >= 0.5),
  );
  for (const { file, earlier } of pairs.sort((a, b) => b.score - a.score)) match(file, earlier);
  return renames;
}
