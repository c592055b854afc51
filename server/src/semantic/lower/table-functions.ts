// The columns of an unnest or a table function.
import { wordSet } from '../../base/word-set';
import type * as Syntax from '../../sql/tree';
import { generated, type Column, type ColumnName, type WrittenName } from '../column';
import { Columns } from '../columns';
import type { Expr } from '../expr';
import { NEVER_NULL } from '../nullability';
import { INTEGER } from '../types/type';
import type { Lowering } from './lowering';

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

const GIVES_ONE_COLUMN = wordSet('unnest generate_series range regexp_split_to_table string_to_table');

export function columnsOfFunction(
  lowering: Lowering,
  expr: Expr,
  expression: Syntax.Expression,
  written: Syntax.Source,
): Columns {
  const call = expr.kind === 'call' && !written.modifiers.includes('array') ? expr : undefined;
  const from = call?.args ?? [expr];
  const element = (name: WrittenName, of = from): Column => generated(name, 'element', of);
  const position = (name: WrittenName): Column => ({
    ...generated(name, 'position', from),
    type: INTEGER,
    nullability: NEVER_NULL,
  });
  const hasOrdinality = written.modifiers.includes('ordinality');

  if (written.columns.length > 0) {
    const names = written.columns.map((identifier) => lowering.nameOf(identifier));
    const count = names.length - (hasOrdinality ? 1 : 0);
    // Several arrays are unnested side by side, one to a column.
    const isZipped = call?.name === 'unnest' && from.length === count;
    return new Columns(
      names.map((name, index) =>
        index < count ? element(name, isZipped ? from.slice(index, index + 1) : from) : position(name),
      ),
    );
  }
  const fixed = call && FIXED_COLUMNS.get(call.name);
  if (fixed) return new Columns(fixed.map((name) => element(lowering.bareName(name))));

  const givesOne = call ? GIVES_ONE_COLUMN.has(call.name) : expr.kind !== 'literal' && expr.kind !== 'parameter';
  const alias = written.alias ?? (expression.kind === 'column' ? expression.parts.at(-1) : undefined);
  const offset = written.offset ? [position(lowering.nameOf(written.offset))] : [];
  const list = givesOne && alias ? [element(lowering.nameOf(alias)), ...offset] : offset;
  const reason = `The columns of ${call?.name ?? 'this source'} are not known.`;
  const { unnestSpreadsStructs, functionsNameColumns } = lowering.scoping;
  if (givesOne && call && functionsNameColumns) {
    if (!alias) return new Columns([element(lowering.bareName(call.name))]);
    const suppose = (name: ColumnName): Column | undefined => (name.key === call.name ? element(name) : undefined);
    return new Columns(list, { reason, after: 0, suppose });
  }
  const isComplete = givesOne && alias && !unnestSpreadsStructs && !hasOrdinality;
  return new Columns(list, isComplete ? undefined : { reason, after: 0, suppose: (name) => element(name) });
}
