// The agate table that a query's rows are to a template.
import { Dict } from '../../jinja/values/collections';
import { asString } from '../../jinja/values/convert';
import { defineFunction } from '../../jinja/values/native';
import { NativeObject, Tuple, unmarked, type Value } from '../../jinja/values/value';

export interface QueryResult {
  readonly names: readonly string[];
  readonly rows: readonly (readonly Value[])[];
}

const constant = (name: string, value: () => Value): Value => defineFunction(name, ['*', '**'], value);

/** Reached by position or by name, as agate's rows, columns and lists of them are. */
class MappedSequence extends NativeObject {
  constructor(
    readonly typeName: string,
    private readonly values: readonly Value[],
    private readonly names: readonly string[] = [],
    private readonly attributes: Readonly<Record<string, Value>> = {},
  ) {
    super();
  }

  override items(): readonly Value[] {
    return this.values;
  }

  override item(key: Value): Value | undefined {
    const index = unmarked(key);
    if (typeof index === 'number') return this.values.at(index);
    const name = asString(index)?.toLowerCase();
    return this.values[this.names.findIndex((each) => each.toLowerCase() === name)];
  }

  override attribute(name: string): Value | undefined {
    if (Object.hasOwn(this.attributes, name)) return this.attributes[name];
    if (name === 'values') return constant(name, () => new Tuple(this.values));
    if (name === 'keys') return constant(name, () => new Tuple(this.names));
    if (name === 'dict')
      return constant(name, () => new Dict(this.names.map((key, index) => [key, this.values[index] ?? null])));
    return undefined;
  }
}

export function tableOf({ names, rows }: QueryResult): Value {
  const rowValues = rows.map((row) => new MappedSequence('Row', row, names));
  const columns = names.map(
    (name, index) =>
      new MappedSequence(
        'Column',
        rows.map((row) => row[index] ?? null),
        [],
        { name },
      ),
  );
  return new MappedSequence('Table', rowValues, [], {
    rows: new MappedSequence('MappedSequence', rowValues),
    columns: new MappedSequence('MappedSequence', columns, names),
    column_names: new Tuple(names),
  });
}

/** What `load_result` gives as `data`. */
export const dataOfResult = ({ rows }: QueryResult): Value => rows.map((row) => new Tuple(row));
