import { scopingOf } from '../../dialects/scoping';
import type { Expression, Source } from '../../sql/tree';
import { unknownColumns, type Column, type ColumnName, type Columns } from './column';
import type { Names } from './names';

/** The functions whose columns have fixed names. */
const FIXED_COLUMNS: ReadonlyMap<string, readonly string[]> = new Map([
  ['flatten', ['seq', 'key', 'path', 'index', 'value', 'this']],
  ['split_to_table', ['seq', 'index', 'value']],
  ['jsonb_each', ['key', 'value']],
  ['jsonb_each_text', ['key', 'value']],
  ['json_each_text', ['key', 'value']],
  ['numbers', ['number']],
  ['generator', []],
]);

/** Those that give one column. */
const SCALAR = new Set(['unnest', 'generate_series', 'range', 'regexp_split_to_table', 'string_to_table']);

/** The columns of an unnest or a table function. */
export function functionColumns(names: Names, written: Expression, source: Source): Columns {
  const expression = (written.kind === 'call' && written.name === 'table' && written.args[0]) || written;
  if (expression.kind === 'placeholder' || expression.kind === 'opaque') return unknownColumns('The table is unknown.');
  const call = expression.kind === 'call' && !source.modifiers.includes('array') ? expression : undefined;
  const from = call?.args ?? [expression];
  const element = (name: ColumnName, of = from): Column => ({ kind: 'generated', ...name, by: 'element', from: of });
  const position = (name: ColumnName): Column => ({ kind: 'generated', ...name, by: 'position', from });
  const bare = (name: string): ColumnName => ({ name, key: names.keyOf({ name, quoted: false }) });
  const offset = source.offset ? [position(names.nameOf(source.offset))] : [];

  if (source.columns.length > 0) {
    const count = source.columns.length - (source.modifiers.includes('ordinality') ? 1 : 0);
    // Several arrays are unnested side by side, one to a column.
    const zipped = call?.name === 'unnest' && from.length === count;
    const list = source.columns.map((identifier, index) =>
      index < count
        ? element(names.nameOf(identifier), zipped ? from.slice(index, index + 1) : from)
        : position(names.nameOf(identifier)),
    );
    return { list, gap: undefined };
  }
  const fixed = call && FIXED_COLUMNS.get(call.name);
  if (fixed) return { list: fixed.map((name) => element(bare(name))), gap: undefined };

  const isScalar = call ? SCALAR.has(call.name) : expression.kind !== 'literal' && expression.kind !== 'parameter';
  const alias = source.alias ?? (expression.kind === 'column' ? expression.parts.at(-1) : undefined);
  const { unnestSpreadsStructs, functionsNameColumns } = scopingOf(names.sql.dialect);
  const list = isScalar && alias ? [element(names.nameOf(alias)), ...offset] : offset;
  const reason = `The columns of ${call?.name ?? 'this source'} are not known.`;
  if (isScalar && call && functionsNameColumns) {
    const suppose = (name: ColumnName): Column | undefined => (name.key === call.name ? element(name) : undefined);
    return alias ? { list, gap: { reason, after: 0, suppose } } : { list: [element(bare(call.name))], gap: undefined };
  }
  const isComplete = isScalar && alias && !unnestSpreadsStructs && !source.modifiers.includes('ordinality');
  return { list, gap: isComplete ? undefined : { reason, after: 0, suppose: element } };
}
