const SPACE = /\s/;

/** Carries an offset between two texts that differ only in white space. It lands on the next visible character. */
export function alignedOffset(from: string, to: string, offset: number): number {
  let visible = from.slice(0, offset).replace(/\s+/g, '').length;
  let index = 0;
  for (; index < to.length; index++) if (!SPACE.test(to.charAt(index)) && visible-- === 0) break;
  return index;
}
