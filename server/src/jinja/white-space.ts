/** The inside of a character class for what Python calls white space, which differs a little from JavaScript's. */
export const SPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const SPACE_CHARACTER = new RegExp(`[${SPACE}]`);

export function isSpaceAt(text: string, index: number): boolean {
  const code = text.charCodeAt(index);
  return code === 32 || code === 10 || ((code < 32 || code > 127) && SPACE_CHARACTER.test(text.charAt(index)));
}

export function skipSpace(text: string, start: number, end = text.length): number {
  let index = start;
  while (index < end && isSpaceAt(text, index)) index++;
  return index;
}

export function skipSpaceBack(text: string, start: number, end: number): number {
  let index = end;
  while (index > start && isSpaceAt(text, index - 1)) index--;
  return index;
}
