import { fail } from '../errors';
import { attributeOf, itemOf } from './access';
import { formatNumber, formatText, parseSpec } from '../values/format-spec';
import { typeName, unknownOf } from '../values/inspect';
import { convert } from '../values/interpolate';
import { ownMarks } from '../values/marks';
import { isInt, isNumeric } from '../values/numbers';
import { repr, str } from '../values/print';
import { bare, concat, isStr, markText, sliceText, type Str } from '../values/text';
import { NativeObject, unmarked, type Call, type Value } from '../values/value';

const FIELD = /\{\{|\}\}|\{([^{}!:]*)(?:!([^{}:]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
const STEP = /\.([^.[]+)|\[([^\]]+)\]/g;

/** Python's `format(value, spec)`. */
function formatValue(value: Value, specText: string): Str {
  if (!specText || unknownOf(value)) return str(value);
  const plain = unmarked(value);
  if (plain instanceof NativeObject && plain.format) return markText(plain.format(specText), ownMarks(value));
  if (!isNumeric(plain) && !isStr(plain))
    return fail(`unsupported format string passed to ${typeName(plain)}.__format__`);
  const spec = parseSpec(specText, isNumeric(plain));
  const fits = isStr(plain)
    ? 's'.includes(spec.type) && !spec.sign && !spec.grouping && !spec.alternate && spec.align !== '='
    : !isInt(plain) || spec.precision === undefined || /[efg%]/i.test(spec.type);
  if (!fits) fail(`Invalid format specifier '${specText}' for object of type '${typeName(plain)}'`);
  return isStr(plain) ? formatText(plain, spec) : markText(formatNumber(plain, spec), ownMarks(value));
}

/** Python's `template.format(...)`. */
export function formatFields(
  template: Str,
  { args, keywords, render }: Pick<Call, 'args' | 'keywords' | 'render'>,
): Str {
  let nextIndex = 0;
  const valueOf = (field: string): Value => {
    const [head = ''] = field.split(/[.[]/);
    let value = /^\d*$/.test(head) ? args[head ? Number(head) : nextIndex++] : keywords.get(head);
    if (value === undefined) fail(`format() has no argument for the field ${repr(head)}`);
    for (const [, name, key = ''] of field.slice(head.length).matchAll(STEP)) {
      value = name ? attributeOf(value, name, render) : itemOf(value, /^\d+$/.test(key) ? Number(key) : key, render);
    }
    return value;
  };
  const fill = (text: Str): Str => {
    const parts: Str[] = [];
    let copied = 0;
    for (const { index, 0: whole, 1: field, 2: conversion, 3: spec = '' } of bare(text).matchAll(FIELD)) {
      if (whole.length === 1) fail(`Single '${whole}' encountered in format string`);
      parts.push(sliceText(text, copied, field === undefined ? index + 1 : index));
      copied = index + whole.length;
      if (field === undefined) continue;
      if (conversion && !'sra'.includes(conversion)) fail(`Unknown conversion specifier ${conversion}`);
      const value = valueOf(field);
      parts.push(formatValue(conversion ? convert(value, conversion) : value, bare(fill(spec))));
    }
    return concat([...parts, sliceText(text, copied)]);
  };
  return fill(template);
}
