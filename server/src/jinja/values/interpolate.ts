import { fail } from '../errors';
import { Dict } from './collections';
import { expectInt } from './convert';
import { formatNumber, formatText, type FormatSpec } from './format-spec';
import { requireKnown, typeName, unknownOf } from './inspect';
import { ownMarks } from './marks';
import { isInt, isNumeric, truncate } from './numbers';
import { escapeCharacter, markedRepr, repr, str } from './print';
import { bare, concat, isStr, mapText, markText, sliceText, type Str } from './text';
import { Float, Tuple, Undefined, unmarked, type Value } from './value';

const CONVERSION = /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs;

/** `s`, `r` or `a`, as both `%` and `format()` have them. */
export function convert(value: Value, letter: string): Str {
  if (letter === 's') return str(value);
  const text = markedRepr(value);
  return letter === 'r' ? text : mapText(text, (part) => part.replace(/\P{ASCII}/gu, escapeCharacter));
}

function formatOne(value: Value, spec: FormatSpec): Str {
  const { type } = spec;
  if (unknownOf(value)) return str(value);
  const asText = { ...spec, fill: ' ', align: spec.align === '<' ? '<' : '>' };
  if ('sra'.includes(type)) return formatText(convert(value, type), asText);
  if (type === 'c' && isStr(value)) return formatText(value, asText);
  if (!'diuoxXeEfFgGc'.includes(type)) fail(`unsupported format character '${type}'`);
  requireKnown(value);
  const number = unmarked(value);
  if (!isNumeric(number) || ('oxXc'.includes(type) && !isInt(number))) {
    return fail(`%${type} format: a number is required, not ${typeName(number)}`);
  }
  const text = 'diu'.includes(type)
    ? formatNumber(number instanceof Float ? truncate(number.value) : number, { ...spec, type: 'd' })
    : formatNumber(number, spec);
  return markText(text, ownMarks(value));
}

/** Python's `template % values`. */
export function interpolate(template: Str, values: Value): Str {
  const queue = values instanceof Tuple ? values.items : [values];
  let used = 0;
  // An unknown may be a tuple of any length.
  const next = (): Value =>
    used < queue.length
      ? (queue[used++] ?? null)
      : (unknownOf(values) ?? fail('not enough arguments for format string'));
  const named = (key: string): Value => {
    requireKnown(values);
    if (!(values instanceof Dict)) return fail('format requires a mapping');
    return values.has(key) ? (values.get(key) ?? null) : fail(`KeyError: ${repr(key)}`);
  };
  const parts: Str[] = [];
  let copied = 0;
  for (const match of bare(template).matchAll(CONVERSION)) {
    const [whole, key, flags = '', widthText, precisionText, type = ''] = match;
    parts.push(sliceText(template, copied, match.index + Number(whole === '%%')));
    copied = match.index + whole.length;
    if (whole === '%%') continue;
    if (!type) fail('incomplete format');
    const width = widthText === '*' ? expectInt(next()) : Number(widthText);
    const precision =
      precisionText === '*' ? expectInt(next()) : precisionText === undefined ? undefined : Number(precisionText);
    const align = flags.includes('-') || width < 0 ? '<' : flags.includes('0') ? '=' : '>';
    const spec = {
      fill: align === '=' ? '0' : ' ',
      align,
      sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
      alternate: flags.includes('#'),
      width: Math.abs(width),
      grouping: '',
      precision,
      type,
    };
    parts.push(formatOne(key === undefined ? next() : named(key), spec));
  }
  const mayBeMapping =
    values instanceof Dict || Array.isArray(values) || values instanceof Undefined || unknownOf(values);
  if (used < queue.length && !mayBeMapping) fail('not all arguments converted during string formatting');
  return concat([...parts, sliceText(template, copied)]);
}
