// Texts that match the pattern of a LIKE.

/** A match for each `%` apart: the texts before, between and after them. */
export function piecesOfPattern(pattern: string, escape: string | undefined): string[] {
  const pieces = [];
  let piece = '';
  let isEscaped = false;
  for (const character of pattern) {
    if (!isEscaped && character === escape) {
      isEscaped = true;
      continue;
    }
    if (!isEscaped && character === '%') {
      pieces.push(piece);
      piece = '';
    } else piece += character;
    isEscaped = false;
  }
  return [...pieces, piece];
}

/** The shortest, unless that would be lost to `trim` or to a test for the empty text. */
export function textMatching(pieces: readonly string[]): string {
  const shortest = pieces.join('');
  return shortest !== '' && shortest === shortest.trim() ? shortest : pieces.join('x');
}
