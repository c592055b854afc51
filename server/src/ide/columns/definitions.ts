import type { Column, ColumnName } from '../../semantic/column';
import { outputColumn, type OutputColumn } from '../../semantic/column-query';
import { columnNamed, declaredColumn } from '../../semantic/declared-columns';
import type { Lowered } from '../../semantic/lower/lower';
import { tableId } from '../../semantic/table';
import type { Location } from '../../base/source-file';
import type { Node } from '../../project/handles';
import { seedColumnsOf } from '../../project/seeds';
import type { CursorFeature } from '../results';
import { writtenAt } from './sql-in-file';
import { subjectAt, type Subject } from './subject';

/** Where a column gets its name. Two names mean one column when they share a definition. */
export interface Definition {
  readonly id: string;
  /** Absent for a column of a table that nothing declares. */
  readonly location: Location | undefined;
  /** Absent in a script. */
  readonly node: Node | undefined;
}

function declaration(node: Node, { name, key }: ColumnName): Definition {
  const inHeader = node.kind === 'seed' ? columnNamed(seedColumnsOf(node) ?? [], name) : undefined;
  return { id: `${node.id}\n${key}`, location: (inHeader ?? declaredColumn(node, name))?.location, node };
}

/** Looks through stars, in this SQL and in parents. A union has one for each arm. */
export function definitionsIn(lowered: Lowered, column: Column): Definition[] {
  const found: Definition[] = [];
  const reached = new Map([[column, lowered]]);
  const reach = (output: OutputColumn): unknown => reached.set(output.column, output.lowered);
  for (const [column, lowered] of reached) {
    const { node } = lowered.sql;
    const behind = column.kind === 'stored' ? column.table.node : undefined;
    const output = behind && outputColumn(behind, column.key);
    if (output) reach(output);
    else if (behind) found.push(declaration(behind, column));
    else if (column.kind === 'merged' && column.by !== 'unpivot')
      column.columns.forEach((each) => reach({ lowered, column: each }));
    else if (column.kind === 'unresolved') column.candidates.forEach((each) => reach({ lowered, column: each }));
    else if (column.nameSpan) {
      const location = writtenAt(lowered, column.nameSpan);
      found.push({ id: `${node?.id ?? ''}\n${location.file.path}\n${location.start}\n${column.key}`, location, node });
    } else if (column.kind === 'passed') reach({ lowered, column: column.column });
    else if (column.kind === 'stored')
      found.push({ id: `${tableId(column.table)}\n${column.key}`, location: undefined, node });
  }
  return found;
}

export function definitionsOfColumn(node: Node, name: ColumnName): Definition[] {
  const output = outputColumn(node, name.key);
  return output ? definitionsIn(output.lowered, output.column) : [declaration(node, name)];
}

export function definitionsOf(subject: Subject): Definition[] {
  if (subject.kind === 'named column') return definitionsOfColumn(subject.node, subject);
  if (subject.kind !== 'column') return [];
  const { lowered, column, reference } = subject;
  return [column, ...(reference?.rivals ?? [])].flatMap((each) => definitionsIn(lowered, each));
}

/** Of a CTE or a column. */
export const sqlDefinitionsAt: CursorFeature<Location[]> = (workspace, path, offset) => {
  const subject = subjectAt(workspace, path, offset)?.subject;
  if (subject?.kind === 'cte') return [writtenAt(subject.lowered, subject.cte.name)];
  return (subject ? definitionsOf(subject) : []).flatMap(({ location }) => location ?? []);
};
