// Where each kind of lexeme ends. Every function takes the offset of its first character.
import { PLACEHOLDER_CLOSE, PLACEHOLDER_OPEN } from '../base/unknown';
import type { Syntax } from '../dialects/dialect';

const code = (character: string): number => character.charCodeAt(0);
const BACKSLASH = code('\\');
const DOLLAR = code('$');
const AMPERSAND = code('&');
const HASH = code('#');
const OPEN_BRACE = code('{');
const PLACEHOLDER_START = code(PLACEHOLDER_OPEN);

const asciiWordCharacters = Uint8Array.from({ length: 128 }, (_, unit) => Number(/\w/.test(String.fromCharCode(unit))));

export const isDigit = (unit: number): boolean => unit >= 48 && unit <= 57;

const isSpace = (unit: number): boolean => unit <= 32 || (unit >= 0xa0 && /\s/.test(String.fromCharCode(unit)));

export const isWordCharacter = (unit: number): boolean =>
  unit < 128 ? asciiWordCharacters[unit] === 1 : unit > 0xbf && !isSpace(unit);

/** The end of a sticky pattern's match, or `start` if it does not match there. */
export function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

export function endOfNext(closer: string, text: string, from: number): number {
  const found = text.indexOf(closer, from);
  return found < 0 ? text.length : found + closer.length;
}

const REST_OF_LINE = /[^\r\n]*/y;

export const lineEnd = (text: string, start: number): number => matchEnd(REST_OF_LINE, text, start);

export function startsLine(text: string, start: number): boolean {
  let before = start - 1;
  while (text[before] === ' ' || text[before] === '\t') before--;
  return before < 0 || text[before] === '\n' || text[before] === '\r';
}

const COMMENT_MARK = /\/\*|\*\//g;

export function blockCommentEnd(text: string, start: number, nested: boolean): number {
  if (!nested) return endOfNext('*/', text, start + 2);
  COMMENT_MARK.lastIndex = start + 2;
  for (let depth = 1; depth > 0;) {
    const mark = COMMENT_MARK.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}

function commentEnd(text: string, start: number, syntax: Syntax): number {
  switch (text[start]) {
    case '-':
      return text[start + 1] === '-' ? lineEnd(text, start) : start;
    case '#':
      return syntax.hashComments ? lineEnd(text, start) : start;
    case '/':
      if (text[start + 1] === '*') return blockCommentEnd(text, start, syntax.nestedComments === true);
      // Not the slashes of `file://`.
      return text[start + 1] === '/' && syntax.slashComments && text[start - 1] !== ':' ? lineEnd(text, start) : start;
    default:
      return start;
  }
}

/** Of the white space and comments between two tokens. */
export function gapEnd(text: string, start: number, syntax: Syntax): number {
  let at = start;
  while (at < text.length) {
    const end = isSpace(text.charCodeAt(at)) ? at + 1 : commentEnd(text, at, syntax);
    if (end === at) break;
    at = end;
  }
  return at;
}

/** A doubled closer stands for itself. A quote that is never closed ends with its line, as while it is being typed. */
export function quotedEnd(text: string, start: number, closer: number, backslashEscapes: boolean): number {
  for (let at = start + 1; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === closer) {
      if (text.charCodeAt(++at) !== closer) return at;
    } else if (unit === BACKSLASH && backslashEscapes) at++;
  }
  return lineEnd(text, start);
}

const PLACEHOLDER = new RegExp(
  `${PLACEHOLDER_OPEN}[^${PLACEHOLDER_OPEN.charAt(0)}${PLACEHOLDER_CLOSE}]*${PLACEHOLDER_CLOSE}`,
  'y',
);
const SUBSTITUTION = /\$\{[^{}\n]*\}|\$\(\w+\)|\{\{[^{}]*\}\}|\{\w+(?::\s?[A-Z][\w(), ]*)?\}/y;

/** Text that something fills in before the engine sees it: a placeholder, `${a}`, `$(a)`, `{{ a }}`, `{a}`. */
export function substitutionEnd(text: string, start: number): number {
  const unit = text.charCodeAt(start);
  if (unit === PLACEHOLDER_START) return matchEnd(PLACEHOLDER, text, start);
  return unit === DOLLAR || unit === OPEN_BRACE ? matchEnd(SUBSTITUTION, text, start) : start;
}

/** A word takes in the substitutions that are glued to it. */
export function wordEnd(text: string, start: number): number {
  let at = start;
  while (at < text.length) {
    const unit = text.charCodeAt(at);
    if (isWordCharacter(unit)) {
      at++;
      continue;
    }
    const after = substitutionEnd(text, at);
    if (after > at) at = after;
    else if ((unit === DOLLAR || unit === HASH) && isWordCharacter(text.charCodeAt(at + 1))) at++;
    else if (unit === AMPERSAND && text[at - 1] === '_') at += text[at + 1] === '&' ? 2 : 1;
    else break;
  }
  return at;
}
