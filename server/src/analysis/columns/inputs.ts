// The columns of one entry of a FROM clause.
import { holdsPlaceholder } from '../../base/unknown';
import type { Cte, Identifier, TableName } from '../../sql/tree';
import { tableNamed } from '../../semantic/table';
import { columnAt, unknownColumns, unresolved, type Column, type ColumnName, type Columns } from './column';
import type { Names } from './names';
import { pivoted } from './pivot';
import { resultOf } from './results';
import { innermost, type Input } from './scopes';
import { columnsInScript } from './script-tables';
import { functionColumns } from './table-functions';

export function columnsOfInput(names: Names, input: Input): Columns {
  return names.remember(input, () => {
    const { reads, source } = input;
    if (source.modifiers.includes('match_recognize')) return unknownColumns('MATCH_RECOGNIZE is not followed.');
    if (reads.kind === 'function') return functionColumns(names, reads.expression, source);
    const read =
      reads.kind === 'table'
        ? columnsOfTable(names, reads.table)
        : reads.kind === 'cte'
          ? columnsOfCte(names, reads.cte, reads.recursive)
          : resultOf(names, reads.query);
    const turned = source.pivots.reduce((columns, pivot) => pivoted(names, columns, pivot), read);
    return renamed(names, turned, source.columns);
  });
}

export function columnsOfTable(names: Names, name: TableName): Columns {
  const table = tableNamed(names.sql, name);
  const stored = (column: ColumnName): Column => ({ kind: 'stored', name: column.name, key: column.key, table });
  const shape = names.shapeBehind(table);
  if (shape) {
    const { columns, gap } = shape;
    return { list: columns.map(stored), gap: gap && { ...gap, suppose: stored } };
  }
  if (!table.node && holdsPlaceholder(name.parts.at(-1)?.name ?? '')) return unknownColumns('The table is unknown.');
  const reason = `The columns of ${table.node?.name ?? table.name} are not known.`;
  return columnsInScript(names, name) ?? { list: [], gap: { reason, after: 0, suppose: stored } };
}

/** Inside itself, a recursive CTE has the columns of its first arm. */
export function columnsOfCte(names: Names, { body, columns }: Cte, recursive = false): Columns {
  if (body.kind !== 'query') return unknownColumns('The CTE is not a query that could be read.');
  const inner = innermost(body);
  const anchor = recursive && inner.kind === 'set-operation' ? inner.arms[0] : undefined;
  return renamed(names, resultOf(names, anchor ?? body), columns);
}

/** Under a list of names, as in `t (a, b)`. The list may be shorter than the columns. */
export function renamed(names: Names, columns: Columns, identifiers: readonly Identifier[]): Columns {
  if (identifiers.length === 0) return columns;
  const { gap } = columns;
  const given = identifiers.map((identifier, index): Column => {
    const name = names.nameOf(identifier);
    const column = columnAt(columns, index) ?? unresolved(name, 'unread', gap?.reason ?? 'There are too many names.');
    return { kind: 'passed', ...name, column };
  });
  const rest = gap && gap.after < given.length ? [] : columns.list.slice(given.length);
  const isComplete = !gap || (gap.namesOnly && rest.length === 0);
  return {
    list: [...given, ...rest],
    gap: isComplete ? undefined : { ...gap, after: Math.max(gap.after, given.length) },
  };
}
