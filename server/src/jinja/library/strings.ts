// Python's operations on strings, done so that each part of the result keeps its origin.
import type { Span } from '../../base/source-file';
import { checkLimit, fail, spend } from '../errors';
import { expectString } from '../values/convert';
import { charactersOf, requireKnown } from '../values/inspect';
import { bare, concat, join, mapText, sliceAll, sliceText, unknownOfPiece, type Str } from '../values/text';
import type { Value } from '../values/value';
import { isSpaceAt, skipSpace, skipSpaceBack } from '../white-space';

export const upper = (text: Str): Str => mapText(text, (part) => part.toUpperCase());
export const lower = (text: Str): Str => mapText(text, (part) => part.toLowerCase());

export const capitalize = (text: string): string =>
  text.toLowerCase().replace(/^./su, (first) => first.toUpperCase().replace(/(?<=.).+/u, (rest) => rest.toLowerCase()));

export function strip(text: Str, characters: Value | undefined, sides: 'left' | 'right' | 'both'): Str {
  const value = bare(text);
  if (characters === undefined || characters === null) {
    const start = sides === 'right' ? 0 : skipSpace(value, 0);
    return sliceText(text, start, sides === 'left' ? value.length : skipSpaceBack(value, start, value.length));
  }
  requireKnown(characters);
  const unwanted = new Set(expectString(characters));
  spend(value.length);
  const all = Array.from(value);
  const isKept = (character: string) => !unwanted.has(character);
  if (!all.some(isKept)) return '';
  const start = sides === 'right' ? 0 : all.slice(0, all.findIndex(isKept)).join('').length;
  return sliceText(
    text,
    start,
    sides === 'left' ? value.length : all.slice(0, all.findLastIndex(isKept) + 1).join('').length,
  );
}

/** The text with its placeholders blanked out, so that a search never cuts one. */
function searchable(text: Str): string {
  if (typeof text === 'string' || !text.unknown) return bare(text);
  return text.pieces.map((piece) => (unknownOfPiece(piece) ? '\0'.repeat(piece.text.length) : piece.text)).join('');
}

function spansBetween(text: string, separator: string, most: number): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (let end; spans.length !== most && (end = text.indexOf(separator, start)) >= 0; start = end + separator.length) {
    checkLimit('collectionSize', spans.push({ start, end }));
  }
  return [...spans, { start, end: text.length }];
}

function spansOfWords(text: string, most: number): Span[] {
  const spans: Span[] = [];
  for (let start = skipSpace(text, 0), end; start < text.length; start = skipSpace(text, end)) {
    end = spans.length === most ? text.length : start;
    while (end < text.length && !isSpaceAt(text, end)) end++;
    checkLimit('collectionSize', spans.push({ start, end }));
  }
  return spans;
}

function backwards(text: string): string {
  spend(text.length);
  return text.split('').reverse().join('');
}

/** A negative `most` is no limit. With no separator, runs of white space separate. */
export function split(text: Str, separator: string | undefined, most: number, from: 'left' | 'right'): Str[] {
  requireKnown(text);
  if (separator === '') fail('empty separator');
  const orient = from === 'left' ? (same: string) => same : backwards;
  const value = orient(bare(text));
  const spans = separator === undefined ? spansOfWords(value, most) : spansBetween(value, orient(separator), most);
  if (from === 'left') return sliceAll(text, spans);
  return sliceAll(
    text,
    spans.map(({ start, end }) => ({ start: value.length - end, end: value.length - start })).reverse(),
  );
}

// eslint-disable-next-line no-control-regex -- Python breaks lines at these control characters.
const LINE_BREAK = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g;

export function splitLines(text: Str, keepEnds = false): Str[] {
  const value = bare(text);
  const spans: Span[] = [];
  let start = 0;
  for (const { index, 0: lineBreak } of value.matchAll(LINE_BREAK)) {
    checkLimit('collectionSize', spans.push({ start, end: keepEnds ? index + lineBreak.length : index }));
    start = index + lineBreak.length;
  }
  return sliceAll(text, start < value.length ? [...spans, { start, end: value.length }] : spans);
}

export function replace(text: Str, old: Str, replacement: Str, most: number): Str {
  requireKnown(old);
  if (bare(old)) return join(sliceAll(text, spansBetween(searchable(text), bare(old), most)), replacement);
  return concat(
    [...charactersOf(text), ''].flatMap((character, index) =>
      most < 0 || index < most ? [replacement, character] : [character],
    ),
  );
}
