// What a statement of a script puts into each column of its target.
import type { Assignment, Insert, Statement } from '../../sql/statement-tree';
import type { Expression, Identifier } from '../../sql/tree';
import { columnAt, unresolved, type Column, type ColumnName, type Columns } from './column';
import { columnsOfInput, columnsOfTable, renamed } from './inputs';
import type { Names } from './names';
import { resultOf } from './results';
import { createdFromQuery } from './script-tables';
import { sideBySide } from './side-by-side';

/** Each has the name of the target's column. A column that a merge both updates and inserts is here twice. */
export const columnsWrittenBy = (names: Names, statement: Statement): readonly Column[] =>
  writtenBy(names, statement).list;

/** The same, with the gap that a star over an unknown table leaves. */
export function writtenBy(names: Names, statement: Statement): Columns {
  return sideBySide(names, partsWrittenBy(names, statement));
}

function partsWrittenBy(names: Names, statement: Statement): readonly (Column | Columns)[] {
  const cell = (identifier: Identifier | undefined, expression: Expression | undefined): Column[] =>
    identifier && expression ? [{ kind: 'selected', ...names.nameOf(identifier), expression }] : [];
  const assigned = ({ target, value }: Assignment): Column[] =>
    cell(target.kind === 'column' ? target.parts.at(-1) : undefined, value);

  switch (statement.kind) {
    case 'query':
      return [resultOf(names, statement)];
    case 'create':
      return [createdFromQuery(names, statement) ?? []].flat();
    case 'update':
      return statement.assignments.flatMap(assigned);
    case 'merge': {
      const source = names.scopes.all.get(statement)?.inputs[1];
      return statement.clauses.flatMap(({ action, assignments, columns, values }): (Column | Columns)[] => {
        const takesWholeRow = action === 'insert' && columns.length + values.length === 0;
        if (source && takesWholeRow) return [columnsOfInput(names, source)];
        return [...assignments.flatMap(assigned), ...columns.flatMap((column, index) => cell(column, values[index]))];
      });
    }
    case 'insert':
      return [inserted(names, statement), ...(statement.conflict?.assignments.flatMap(assigned) ?? [])];
    default:
      return [];
  }
}

const BY_POSITION = 'The insert goes by position, and the order of the columns is not known.';

function inserted(names: Names, { query, columns, table }: Insert): Columns {
  if (!query) return { list: [], gap: undefined };
  const rows = resultOf(names, query);
  if (columns.length > 0) return { list: renamed(names, rows, columns).list.slice(0, columns.length), gap: undefined };
  // With no DDL to count by, the query's own names are all that there is, and they may not be the table's.
  const presumed = (column: Column): Column => unresolved(column, 'ambiguous', BY_POSITION, [column]);
  const target = columnsOfTable(names, table);
  const list = rows.list.map((column, index): Column => {
    const name = columnAt(rows, index) && columnAt(target, index);
    return name ? { kind: 'passed', name: name.name, key: name.key, column } : presumed(column);
  });
  const suppose = (name: ColumnName): Column | undefined => {
    const column = names.find(rows, name);
    return column && presumed(column);
  };
  return { list, gap: rows.gap && !rows.gap.namesOnly ? { ...rows.gap, suppose } : undefined };
}
