// dbt's Column class and its objects.
import { Unknown } from '../../base/unknown';
import type { Adapter } from '../../dialects/adapters/adapter';
import { numericType, translateType } from '../../dialects/adapters/column-types';
import { asNumber, asString, expectString } from '../../jinja/values/convert';
import { defineFunction, defineObject } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare } from '../../jinja/values/text';
import { NativeObject, type Call, type Value } from '../../jinja/values/value';
import { quoted } from './relation-value';

const unsupported = (name: string): Unknown =>
  new Unknown('unsupported', `column.${name}`, `A column's ${name} depends on how the adapter reads its type.`);

export const columnValue = (adapter: Adapter | undefined, name: Value, type: Value): Value =>
  defineObject('Column', (attribute) => {
    if (attribute === 'name' || attribute === 'column') return name;
    if (attribute === 'quoted') return quoted(str(name), adapter?.columnQuote ?? '"');
    return attribute === 'dtype' || type instanceof Unknown ? type : unsupported(attribute);
  });

/** `api.Column`. */
export class ColumnClass extends NativeObject {
  readonly typeName = 'type';

  constructor(private readonly adapter: Adapter | undefined) {
    super();
  }

  override call({ args, keywords }: Call): Value {
    return columnValue(
      this.adapter,
      args[0] ?? keywords.get('column') ?? null,
      args[1] ?? keywords.get('dtype') ?? null,
    );
  }

  override attribute(name: string): Value {
    const { adapter } = this;
    if (!adapter) return unsupported(name);
    const translated = (label: Value = null): string => translateType(adapter, expectString(label, 'a type'));
    switch (name) {
      case 'translate_type':
        return defineFunction(name, ['dtype'], ([label]) => translated(label));
      case 'create':
        return defineFunction(name, ['name', 'label_or_dtype'], ([column = null, label]) =>
          columnValue(adapter, column, translated(label)),
        );
      case 'numeric_type':
        return defineFunction(name, ['dtype', 'precision', 'scale'], ([type = null, ...sizes]) => {
          const [precision, scale] = sizes.map((size = null) => asNumber(size) ?? Number(asString(size) ?? NaN));
          const isSized = precision !== undefined && scale !== undefined && !Number.isNaN(precision + scale);
          return isSized ? numericType(adapter, bare(str(type)), precision, scale) : type;
        });
      default:
        return unsupported(name);
    }
  }
}
