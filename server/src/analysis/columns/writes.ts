// What a statement of a script puts into each column of its target.
import type { Assignment, Statement } from '../../sql/statement-tree';
import type { Expression, Identifier, TableName } from '../../sql/tree';
import { columnAt, unresolved, type Column, type Columns } from './column';
import { columnsOfTable, renamed } from './inputs';
import type { Names } from './names';
import { resultOf } from './results';
import { createdFromQuery } from './script-tables';

/** Each has the name of the target's column. A column that a merge both updates and inserts is here twice. */
export function columnsWrittenBy(names: Names, statement: Statement): readonly Column[] {
  const cell = (identifier: Identifier | undefined, expression: Expression | undefined): Column[] =>
    identifier && expression ? [{ kind: 'selected', ...names.nameOf(identifier), expression }] : [];
  const assigned = ({ target, value }: Assignment): Column[] =>
    cell(target.kind === 'column' ? target.parts.at(-1) : undefined, value);

  switch (statement.kind) {
    case 'create':
      return createdFromQuery(names, statement)?.list ?? [];
    case 'update':
      return statement.assignments.flatMap(assigned);
    case 'merge':
      return statement.clauses.flatMap(({ assignments, columns, values }) => [
        ...assignments.flatMap(assigned),
        ...columns.flatMap((column, index) => cell(column, values[index])),
      ]);
    case 'insert': {
      if (!statement.query) return [];
      const rows = resultOf(names, statement.query);
      const inserted =
        statement.columns.length > 0
          ? renamed(names, rows, statement.columns).list
          : byPosition(names, statement.table, rows);
      return [...inserted, ...(statement.conflict?.assignments.flatMap(assigned) ?? [])];
    }
    default:
      return [];
  }
}

/** With no DDL to count by, the query's own names are all that there is, and they may not be the table's. */
function byPosition(names: Names, table: TableName, rows: Columns): readonly Column[] {
  const target = columnsOfTable(names, table);
  return rows.list.map((column, index): Column => {
    const name = columnAt(rows, index) && columnAt(target, index);
    if (name) return { kind: 'passed', name: name.name, key: name.key, column };
    return unresolved(column, 'ambiguous', 'The insert goes by position, and the order of the columns is not known.', [
      column,
    ]);
  });
}
