// Where in a file an edit is. Files are compared word by word, so layout and line endings are no edit.
import { diffArrays } from 'diff';
import { once, query } from '../../base/query';
import { locate, overlaps, type Location, type SourceFile, type Span } from '../../base/source-file';
import { fileAt } from '../../project/workspace';
import { formerFileOf, type Edit } from './edit';

/** One side is empty where words were only added or only removed. */
interface Hunk {
  readonly now: Location;
  readonly before: Location;
}

interface Word extends Span {
  readonly text: string;
}

/** The comparison is quadratic in the number of differing words. Past this many, a file is one hunk. */
const MOST_DIFFERENCES = 1000;

const wordsOf = once(({ text }: SourceFile): Word[] =>
  Array.from(text.matchAll(/[\p{L}\p{N}_]+|\S/gu), ({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
  })),
);

function stretch(file: SourceFile, from: number, to: number): Location {
  const words = wordsOf(file);
  const edge = words[from - 1]?.end ?? 0;
  return locate(
    file,
    to > from ? { start: words[from]?.start ?? edge, end: words[to - 1]?.end ?? edge } : { start: edge, end: edge },
  );
}

function startsLine(file: SourceFile, index: number): boolean {
  const words = wordsOf(file);
  return file.text.slice(words[index - 1]?.end ?? 0, words[index]?.start).includes('\n');
}

const hunksOf = query((edit: Edit): readonly Hunk[] => {
  const file = fileAt(edit.workspace, edit.path);
  const former = formerFileOf(edit) ?? { path: edit.formerPath, text: '' };
  const words = wordsOf(file);
  const formerWords = wordsOf(former);
  const changes = diffArrays(formerWords, words, {
    comparator: (a, b) => a.text === b.text,
    maxEditLength: MOST_DIFFERENCES,
  });
  if (!changes) return [{ now: stretch(file, 0, words.length), before: stretch(former, 0, formerWords.length) }];

  const hunks: Hunk[] = [];
  // Positions in each list of words, and where the words that they share last ended.
  let now = 0;
  let before = 0;
  let nowFrom = 0;
  let beforeFrom = 0;
  for (const { added, removed, count } of [...changes, { added: false, removed: false, count: 0 }]) {
    const isCommon = !added && !removed;
    if (isCommon && (now > nowFrom || before > beforeFrom)) {
      // What is removed from the front of a line is marked on that line's next word, and not on the line above.
      const isFront = now === nowFrom && startsLine(former, beforeFrom) && !startsLine(former, before);
      const start = words[now]?.start ?? file.text.length;
      hunks.push({
        now: isFront ? { file, start, end: start } : stretch(file, nowFrom, now),
        before: stretch(former, beforeFrom, before),
      });
    }
    if (!removed) now += count;
    if (!added) before += count;
    if (!isCommon) continue;
    nowFrom = now;
    beforeFrom = before;
  }
  return hunks;
});

/** The text that something is made from, in the working copy and in the baseline, in any files. The likeliest first. */
export interface Suspects {
  readonly now: readonly Location[];
  readonly before: readonly Location[];
}

/** The first part of a suspect that this edit wrote, or else the place from which it removed one. */
export function editedPart(edit: Edit, { now, before }: Suspects): Location | undefined {
  const hunks = hunksOf(edit);
  for (const place of now) {
    const hunk =
      place.file.path === edit.path && hunks.find((each) => each.now.end > each.now.start && overlaps(each.now, place));
    if (hunk)
      return locate(hunk.now.file, {
        start: Math.max(hunk.now.start, place.start),
        end: Math.min(hunk.now.end, place.end),
      });
  }
  for (const place of before) {
    const hunk = place.file.path === edit.formerPath && hunks.find((each) => overlaps(each.before, place));
    if (hunk) return hunk.now;
  }
  return undefined;
}

/** The first hunk, or the top of a file that was only moved. */
export const startOfEdit = (edit: Edit): Location =>
  hunksOf(edit)[0]?.now ?? locate(fileAt(edit.workspace, edit.path), { start: 0, end: 0 });
