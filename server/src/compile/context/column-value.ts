// dbt's Column class and its objects.
import { Unknown } from '../../base/unknown';
import type { Adapter } from '../../dialects/adapters/adapter';
import { numericType, translateType } from '../../dialects/adapters/column-types';
import { expectString } from '../../jinja/values/convert';
import { defineFunction, defineObject } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare } from '../../jinja/values/text';
import type { Value } from '../../jinja/values/value';
import { Callable } from './callable';
import { quoted } from './relation-value';
import { ofAdapter, unsupported } from './unknowns';

export const columnValue = (adapter: Adapter | undefined, name: Value, type: Value): Value =>
  defineObject('Column', (attribute) => {
    if (attribute === 'name' || attribute === 'column') return name;
    if (attribute === 'quoted') return quoted(str(name), adapter?.columnQuote ?? '"');
    return attribute === 'dtype' || type instanceof Unknown ? type : unsupported(`column.${attribute}`);
  });

function classMethod(adapter: Adapter, name: string): Value | undefined {
  const translated = (label: Value | undefined): string => translateType(adapter, expectString(label, 'a type'));
  switch (name) {
    case 'translate_type':
      return defineFunction(name, ['dtype'], ([label]) => translated(label));
    case 'create':
      return defineFunction(name, ['name', 'label_or_dtype'], ([column = null, label]) =>
        columnValue(adapter, column, translated(label)),
      );
    case 'numeric_type':
      return defineFunction(name, ['dtype', 'precision', 'scale'], ([type = null, precision = null, scale = null]) =>
        precision === null || scale === null
          ? type
          : numericType(adapter, bare(str(type)), Number(bare(str(precision))), Number(bare(str(scale)))),
      );
    default:
      return undefined;
  }
}

/** `api.Column`. */
export const columnClass = (adapter: Adapter | undefined): Value =>
  new Callable(
    defineFunction('Column', ['column', 'dtype', '*', '**'], ([name = null, type = null]) =>
      columnValue(adapter, name, type),
    ),
    (name) => (adapter ? (classMethod(adapter, name) ?? unsupported(`Column.${name}`)) : ofAdapter(`Column.${name}`)),
  );
