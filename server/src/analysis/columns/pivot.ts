import { scopingOf } from '../../dialects/scoping';
import type { Expression, Pivot, SelectItem } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { inUnknownOrder, NAMELESS, type Column, type ColumnName, type Columns } from './column';
import type { Names } from './names';
import { sideBySide } from './side-by-side';

const partsOf = (expression: Expression): readonly Expression[] =>
  expression.kind === 'call' && expression.name === 'row' ? expression.args : [expression];

/** The columns that a PIVOT or UNPIVOT does not read, and then those that it makes. */
export function pivoted(names: Names, columns: Columns, pivot: Pivot): Columns {
  const read = (pivot.unpivot ? pivot.items : [...pivot.values, ...pivot.keys]).flatMap((node) =>
    findAll(node, 'column'),
  );
  const consumed = new Set(read.map((reference) => lastName(names, reference).key));
  const suppose = (name: ColumnName): Column | undefined =>
    consumed.has(name.key) ? undefined : names.find(columns, name);
  const kept = {
    list: columns.list.filter(({ key }) => !consumed.has(key)),
    gap: columns.gap && { ...columns.gap, after: 0, suppose },
  };
  return sideBySide(names, [kept, pivot.unpivot ? unpivotColumns(names, pivot) : pivotColumns(names, pivot)]);
}

function lastName(names: Names, expression: Expression): ColumnName {
  const last = expression.kind === 'column' ? expression.parts.at(-1) : undefined;
  return last ? names.nameOf(last) : NAMELESS;
}

function unpivotColumns(names: Names, { keys, values, items }: Pivot): Columns {
  const labels = keys.map((key): Column => ({ kind: 'generated', ...lastName(names, key), by: 'position', from: [] }));
  const stacked = values
    .flatMap(({ expression }) => partsOf(expression))
    .map((value, index): Column => {
      const cells = items.flatMap(({ expression }) => partsOf(expression)[index] ?? []);
      const columns = cells.map((expression): Column => ({ kind: 'selected', ...NAMELESS, expression }));
      return { kind: 'merged', ...lastName(names, value), by: 'unpivot', columns };
    });
  const { unpivotValuesLead } = scopingOf(names.sql.dialect);
  const columns = { list: unpivotValuesLead ? [...stacked, ...labels] : [...labels, ...stacked], gap: undefined };
  return unpivotValuesLead === undefined
    ? inUnknownOrder(columns, 'It is not known in which order this engine gives the columns of UNPIVOT.')
    : columns;
}

function pivotColumns(names: Names, { keys, values, items }: Pivot): Columns {
  const from = [...values.map(({ expression }) => expression), ...keys];
  const made = (name: ColumnName): Column => ({ kind: 'generated', ...name, by: 'pivot', from });
  // Engines differ in how they join an aggregate's alias to a value.
  const named = values.length === 1 && !values[0]?.alias ? items.flatMap((item) => pivotName(names, item) ?? []) : [];
  const reason = 'The engine works out the names of the columns of this pivot.';
  const isComplete = named.length > 0 && named.length === items.length;
  return { list: named.map(made), gap: isComplete ? undefined : { reason, after: 0, suppose: made } };
}

function pivotName(names: Names, { alias, expression }: SelectItem): ColumnName | undefined {
  if (alias) return names.nameOf(alias);
  if (expression.kind === 'column') return lastName(names, expression);
  const { pivotKeepsQuotes } = scopingOf(names.sql.dialect);
  if (expression.kind !== 'literal' || expression.type !== 'string' || pivotKeepsQuotes === undefined) return undefined;
  const name = pivotKeepsQuotes ? `'${expression.value}'` : expression.value;
  return { name, key: names.keyOf({ name, quoted: true }) };
}
