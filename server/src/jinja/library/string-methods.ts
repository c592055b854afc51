import { Unknown } from '../../base/unknown';
import { checkLimit, fail } from '../errors';
import { sliceOf } from './access';
import { Dict } from '../values/collections';
import { expectInt, expectStr, expectString, optionalInt } from '../values/convert';
import { pad } from '../values/format-spec';
import { isTrue, itemsOf, lengthOfString, requireKnown } from '../values/inspect';
import { defineRoutines, type Bound } from '../values/native';
import { str } from '../values/print';
import { bare, join, mapText, sliceText, type Str } from '../values/text';
import { Tuple, type Call, type Value } from '../values/value';
import { SPACE } from '../white-space';
import { formatFields } from './str-format';
import { capitalize, lower, replace, split, splitLines, strip, upper } from './strings';

type Method = readonly [parameters: string, body: (text: Str, args: Bound, call: Call) => Value];

const matching = (pattern: RegExp): Method => ['', (text) => pattern.test(bare(text))];

/** A search within `text[start:end]`. `offset` is where that part starts, in characters. */
const searching = (notFound: () => Value, search: (part: string, wanted: Value, offset: number) => Value): Method => [
  'sub start? end?',
  (text, [wanted = null, start = null, end = null], { render }) => {
    const part = (from: Value, to: Value) => expectString(sliceOf(bare(text), [from, to], render));
    if (start === null) return search(part(null, end), wanted, 0);
    const offset = Math.max(expectInt(start), lengthOfString(part(null, start)));
    // Past the end, not even an empty string is found.
    return offset > lengthOfString(part(null, end)) ? notFound() : search(part(start, end), wanted, offset);
  },
];

const finding = (direction: 'indexOf' | 'lastIndexOf', notFound: () => number): Method =>
  searching(notFound, (part, wanted, offset) => {
    const index = part[direction](expectString(wanted));
    return index < 0 ? notFound() : offset + lengthOfString(part.slice(0, index));
  });

const atEdge = (edge: 'startsWith' | 'endsWith'): Method =>
  searching(
    () => false,
    (part, wanted) => (wanted instanceof Tuple ? wanted.items : [wanted]).some((one) => part[edge](expectString(one))),
  );

const padding = (leftShare: (missing: number, width: number) => number): Method => [
  'width fillchar?',
  (text, [width, fill = ' ']) => {
    if (lengthOfString(expectString(fill)) !== 1) fail('The fill character must be exactly one character long');
    return pad(text, expectInt(width), expectString(fill), (missing) => leftShare(missing, expectInt(width)));
  },
];

/** Where the room is odd, Python's choice of side depends on the width. */
export const centred = (missing: number, width: number): number => (missing >> 1) + (missing & width & 1);

const splitting = (from: 'left' | 'right'): Method => [
  'sep? maxsplit?',
  (text, [separator = null, most = -1]) => {
    requireKnown(separator);
    return split(text, separator === null ? undefined : expectString(separator), expectInt(most), from);
  },
];

const partitioning = (from: 'left' | 'right'): Method => [
  'sep',
  (text, [separator = null]) => {
    const [before = '', after] = split(text, expectString(separator), 1, from);
    if (after !== undefined) return new Tuple([before, separator, after]);
    return new Tuple(from === 'left' ? [text, '', ''] : ['', '', text]);
  },
];

const title = (text: string): string => text.replace(/\p{Cased}+/gu, capitalize);

function zeroFill(text: string, width: number): Str {
  const sign = /^[+-]?/.exec(text)?.[0] ?? '';
  return sign + bare(pad(text.slice(sign.length), width - sign.length, '0', (missing) => missing));
}

function expandTabs(text: string, size: number): string {
  checkLimit('textLength', text.length + size * (text.split('\t').length - 1));
  return text.replace(/[^\t\r\n]*\t?/g, (cell) => {
    if (!cell.endsWith('\t')) return cell;
    return cell.slice(0, -1) + ' '.repeat(size > 0 ? size - ((lengthOfString(cell) - 1) % size) : 0);
  });
}

function formatMap(text: Str, [mapping = null]: Bound, { render }: Call): Str {
  requireKnown(mapping);
  const entries = mapping instanceof Dict ? mapping.entries() : fail('format_map() needs a mapping');
  return formatFields(text, {
    args: [],
    keywords: new Map(entries.map(([key, value]) => [bare(str(key)), value])),
    render,
  });
}

const strOrPlaceholder = (value: Value | undefined): Str => (value instanceof Unknown ? str(value) : expectStr(value));

export const STRING_METHODS = defineRoutines<Str>({
  carries: {
    upper: ['', upper],
    lower: ['', lower],
    casefold: ['', (text) => lower(upper(text))],
    swapcase: [
      '',
      (text) =>
        mapText(text, (part) =>
          part.replace(/\p{Cased}/gu, (one) => (/\p{Lowercase}/u.test(one) ? one.toUpperCase() : one.toLowerCase())),
        ),
    ],
    strip: ['chars?', (text, [characters]) => strip(text, characters, 'both')],
    lstrip: ['chars?', (text, [characters]) => strip(text, characters, 'left')],
    rstrip: ['chars?', (text, [characters]) => strip(text, characters, 'right')],
    split: splitting('left'),
    rsplit: splitting('right'),
    splitlines: ['keepends?', (text, [keepEnds]) => splitLines(text, isTrue(keepEnds))],
    join: ['iterable', (text, [items = null]) => join(itemsOf(items).map(strOrPlaceholder), text)],
    replace: [
      'old new count?',
      (text, [old, replacement, most]) =>
        replace(text, expectStr(old), strOrPlaceholder(replacement), optionalInt(most) ?? -1),
    ],
    format: ['* **', (text, _, call) => formatFields(text, call)],
    format_map: ['mapping', formatMap],
  },
  computes: {
    capitalize: ['', (text) => capitalize(bare(text))],
    title: ['', (text) => title(bare(text))],
    partition: partitioning('left'),
    rpartition: partitioning('right'),
    startswith: atEdge('startsWith'),
    endswith: atEdge('endsWith'),
    find: finding('indexOf', () => -1),
    rfind: finding('lastIndexOf', () => -1),
    index: finding('indexOf', () => fail('substring not found')),
    rindex: finding('lastIndexOf', () => fail('substring not found')),
    count: searching(
      () => 0,
      (part, wanted) => (expectString(wanted) ? part.split(expectString(wanted)).length - 1 : lengthOfString(part) + 1),
    ),
    removeprefix: [
      'prefix',
      (text, [edge]) => (bare(text).startsWith(expectString(edge)) ? sliceText(text, expectString(edge).length) : text),
    ],
    removesuffix: [
      'suffix',
      (text, [edge]) =>
        bare(text).endsWith(expectString(edge))
          ? sliceText(text, 0, bare(text).length - expectString(edge).length)
          : text,
    ],
    ljust: padding(() => 0),
    rjust: padding((missing) => missing),
    center: padding(centred),
    zfill: ['width', (text, [width]) => zeroFill(bare(text), expectInt(width))],
    expandtabs: ['tabsize?', (text, [size = 8]) => expandTabs(bare(text), expectInt(size))],
    isalpha: matching(/^\p{L}+$/u),
    isalnum: matching(/^[\p{L}\p{N}]+$/u),
    isdecimal: matching(/^\p{Nd}+$/u),
    isdigit: matching(/^[\p{Nd}²³¹⁰⁴-⁹₀-₉]+$/u),
    isnumeric: matching(/^\p{N}+$/u),
    isascii: matching(/^\p{ASCII}*$/u),
    isspace: matching(new RegExp(`^[${SPACE}]+$`)),
    isprintable: matching(/^(?: |[^\p{C}\p{Z}])*$/u),
    isidentifier: matching(/^[\p{XID_Start}_]\p{XID_Continue}*$/u),
    islower: matching(/^(?=.*?\p{Lowercase})[^\p{Uppercase}\p{Lt}]*$/su),
    isupper: matching(/^(?=.*?\p{Uppercase})[^\p{Lowercase}\p{Lt}]*$/su),
    istitle: ['', (text) => /\p{Cased}/u.test(bare(text)) && title(bare(text)) === bare(text)],
  },
});
