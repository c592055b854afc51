// INSERT, UPDATE, DELETE and MERGE.
import type * as Syntax from '../../sql/statement-tree';
import type { Expression } from '../../sql/tree';
import { computed, NAMELESS, passed, unresolved, type Column, type ColumnName, type WrittenName } from '../column';
import { Columns, NO_COLUMNS, sideBySide } from '../columns';
import type { Query, Relation, Scan, Source } from '../relation';
import type { ColumnValue, Conflict, Delete, Insert, Merge, MergeClause, Update } from '../statement';
import { scopeAfterWith } from './ctes';
import { tableRef } from './definitions';
import { lowerExpr, lowerExprs, lowerIfAny } from './expression';
import { lowerFrom } from './from';
import type { Lowering } from './lowering';
import { lowerQuery } from './query';
import { underNames } from './renaming';
import { Block, type Scope } from './scope';
import { filtered } from './select';
import { aliasOf, insertTargetOf, scanOf } from './sources';

type Change = Syntax.Insert | Syntax.Update | Syntax.Delete | Syntax.Merge;

function shared(lowering: Lowering, change: Change, scope: Scope) {
  return {
    returning: lowerExprs(
      lowering,
      change.returning.map(({ expression }) => expression),
      scope,
    ),
    output: change.outputTable && tableRef(lowering, change.outputTable),
    hasUnread: change.unread.length > 0,
    hasCtes: change.ctes.length > 0,
    changes: lowering.changes,
    settings: lowering.settings,
    start: change.start,
    end: change.end,
  };
}

const targetScopeOf = (block: Block): Scope => block.scope('target', block.sources.slice(0, 1));

function lowerAssignments(lowering: Lowering, block: Block, assignments: readonly Syntax.Assignment[]): ColumnValue[] {
  const pair = (target: Expression, value: Expression): ColumnValue[] => {
    // `SET (a, b) = (x, y)`
    if (target.kind === 'call' && value.kind === 'call' && value.name === 'row') {
      return target.args.flatMap((each, index) => (value.args[index] ? pair(each, value.args[index]) : []));
    }
    lowerExpr(lowering, target, targetScopeOf(block));
    const identifier = target.kind === 'column' ? target.parts.at(-1) : undefined;
    return [
      {
        ...(identifier ? lowering.nameOf(identifier) : NAMELESS),
        value: lowerExpr(lowering, value, block.scope('where')),
      },
    ];
  };
  return assignments.flatMap(({ target, value }) => (value ? pair(target, value) : []));
}

const columnsSetBy = (assignments: readonly ColumnValue[]): Column[] =>
  assignments.filter(({ name }) => name !== '').map((assignment) => computed(assignment, assignment.value));

export function lowerInsert(lowering: Lowering, insert: Syntax.Insert, around: Scope | undefined): Insert {
  const outer = scopeAfterWith(lowering, insert, around);
  const block = new Block(outer);
  lowering.observe?.(lowering, insert.table, undefined);
  const target = insertTargetOf(lowering, insert.table);
  block.sources.push(target);
  const scope = targetScopeOf(block);
  for (const { name, value } of insert.settings)
    lowering.settings.push({ name: name.name, value: lowerExpr(lowering, value, undefined) });
  for (const name of insert.columns)
    lowerExpr(lowering, { kind: 'column', parts: [name], start: name.start, end: name.end }, scope);

  const rows = insert.query && lowerQuery(lowering, insert.query, outer);
  const partition = lowerExprs(lowering, insert.partition, scope);
  const conflict = insert.conflict && lowerConflict(lowering, block, insert, insert.conflict);
  const columns = insert.columns.map((identifier) => lowering.nameOf(identifier));
  const written = writtenByInsert(rows, columns, target, conflict);
  return {
    kind: 'insert',
    mode: insert.mode,
    target,
    columns,
    partition,
    rows,
    conflict,
    written,
    ...shared(lowering, insert, scope),
  };
}

function lowerConflict(
  lowering: Lowering,
  block: Block,
  { table }: Syntax.Insert,
  conflict: Syntax.Conflict,
): Conflict {
  const keys = lowerExprs(lowering, conflict.keys, targetScopeOf(block));
  const alias = aliasOf(lowering, { name: 'excluded', quoted: false, start: table.end, end: table.end });
  const excluded = { ...scanOf(lowering, table), alias };
  block.sources.push(excluded);
  const assignments = lowerAssignments(lowering, block, conflict.assignments);
  return { keys, excluded, assignments, condition: lowerIfAny(lowering, conflict.where, block.scope('where')) };
}

const BY_POSITION = 'The insert goes by position, and the order of the columns is not known.';

function writtenByInsert(
  rows: Query | undefined,
  names: readonly WrittenName[],
  target: Scan,
  conflict: Conflict | undefined,
): Columns {
  const written = (): Columns =>
    sideBySide([insertedColumns(rows, names, target), ...columnsSetBy(conflict?.assignments ?? [])]);
  return rows?.kind === 'values' ? Columns.deferred(written) : written();
}

function insertedColumns(query: Query | undefined, names: readonly WrittenName[], target: Scan): Columns {
  if (!query) return NO_COLUMNS;
  const rows = query.columns;
  if (names.length > 0) return new Columns(underNames(rows, names).list.slice(0, names.length));
  // With no DDL to count by, the query's own names are all that there is, and they may not be the table's.
  const presumed = (column: Column): Column => unresolved(column, 'ambiguous', BY_POSITION, [column]);
  const list = rows.list.map((column, index) => {
    const stored = rows.at(index) && target.columns.at(index);
    return stored ? passed({ name: stored.name, key: stored.key }, column) : presumed(column);
  });
  const suppose = (name: ColumnName): Column | undefined => {
    const column = rows.find(name);
    return column && presumed(column);
  };
  return new Columns(list, rows.gap && !rows.gap.namesOnly ? { ...rows.gap, suppose } : undefined);
}

/** The block of a change, whose first source is its target. */
function lowerTargetAndSources(lowering: Lowering, change: Syntax.Update | Syntax.Delete, around: Scope | undefined) {
  const block = new Block(scopeAfterWith(lowering, change, around));
  const joined = lowerFrom(lowering, block, [change.target, ...change.from]);
  const [target] = block.sources;
  if (!joined || !target) return undefined;
  const rows = filtered(joined, 'where', lowerIfAny(lowering, change.where, block.scope('where')));
  return { block, change: { target, rows, isMutation: change.mutation } };
}

export function lowerUpdate(lowering: Lowering, update: Syntax.Update, around: Scope | undefined): Update | undefined {
  const { block, change } = lowerTargetAndSources(lowering, update, around) ?? {};
  if (!block || !change) return undefined;
  const assignments = lowerAssignments(lowering, block, update.assignments);
  const written = new Columns(columnsSetBy(assignments));
  return { kind: 'update', ...change, assignments, written, ...shared(lowering, update, block.scope('where')) };
}

export function lowerDelete(
  lowering: Lowering,
  deletion: Syntax.Delete,
  around: Scope | undefined,
): Delete | undefined {
  const { block, change } = lowerTargetAndSources(lowering, deletion, around) ?? {};
  return (
    block &&
    change && { kind: 'delete', ...change, written: NO_COLUMNS, ...shared(lowering, deletion, block.scope('where')) }
  );
}

export function lowerMerge(lowering: Lowering, merge: Syntax.Merge, around: Scope | undefined): Merge | undefined {
  const block = new Block(scopeAfterWith(lowering, merge, around));
  lowerFrom(lowering, block, [merge.target]);
  const rows: Relation | undefined = lowerFrom(lowering, block, merge.from);
  const [target, source] = block.sources;
  if (!target) return undefined;
  const scope = block.scope('where');
  const condition = lowerIfAny(lowering, merge.on, scope);
  const clauses = merge.clauses.map((clause) => lowerMergeClause(lowering, block, clause));
  const written = sideBySide(clauses.flatMap((clause) => writtenByClause(clause, source)));
  const noRows = { kind: 'one row', start: merge.end, end: merge.end } as const;
  return {
    kind: 'merge',
    target,
    rows: rows ?? noRows,
    condition,
    clauses,
    written,
    ...shared(lowering, merge, scope),
  };
}

function lowerMergeClause(lowering: Lowering, block: Block, clause: Syntax.MergeClause): MergeClause {
  const { when, action, start, end } = clause;
  // Where no row matched, there is no target row to read.
  const scope = block.scope('where', when === 'not matched' ? block.sources.slice(1) : block.sources);
  const inserted = clause.values.map((value, index): ColumnValue => {
    const identifier = clause.columns[index];
    return { ...(identifier ? lowering.nameOf(identifier) : NAMELESS), value: lowerExpr(lowering, value, scope) };
  });
  const assignments = [...lowerAssignments(lowering, block, clause.assignments), ...inserted];
  return { when, action, condition: lowerIfAny(lowering, clause.condition, scope), assignments, start, end };
}

function writtenByClause({ action, assignments }: MergeClause, source: Source | undefined): (Column | Columns)[] {
  const takesWholeRow = action === 'insert' && assignments.length === 0;
  return source && takesWholeRow ? [source.columns] : columnsSetBy(assignments);
}
