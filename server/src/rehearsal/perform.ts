// Runs one statement on the stage. One that bears on nothing that the load reads is passed over.
import type { Lowered } from '../semantic/lower/lower';
import type { Create, Delete, Insert, Merge, Statement, Update } from '../semantic/statement';
import type { Table } from '../semantic/table';
import { heldAs } from './duckdb/values';
import { printDelete, printInsert, printMerge, printUpdate, type Step } from './duckdb/statements';
import { NotRun, requireWholeChange, unsupported } from './not-run';
import type { Stage } from './stage';

const printedSteps = new WeakMap<Statement, readonly Step[]>();

const isOfLoad = (stage: Stage, table: Table): boolean =>
  stage.isTarget(table) || table.name.startsWith('rehearsal_') || stage.world.reads(table);

export function performStatement(stage: Stage, lowered: Lowered, statement: Statement): void {
  switch (statement.kind) {
    case 'insert':
    case 'update':
    case 'delete':
    case 'merge':
      performChange(stage, statement);
      return;
    case 'create':
      performCreate(stage, statement);
      return;
    case 'drop':
      for (const { table } of statement.tables) stage.drop(table);
      return;
    case 'truncate':
      for (const { table } of statement.tables) empty(stage, table, statement.partial);
      return;
    case 'block':
      for (const inner of statement.body) performStatement(stage, lowered, inner);
      return;
    default: {
      const text = shortened(lowered.sql.sql.slice(statement.start, statement.end));
      if (reachesOutside(stage, statement)) {
        throw new NotRun(
          'reaches-outside',
          `It runs \`${text}\`, and a rehearsal opens no file, database or extension.`,
          'Do that in the profile, or in a step before this load.',
        );
      }
      if (mayChangeRows(stage, statement)) stage.doubts.add(text);
    }
  }
}

function reachesOutside(stage: Stage, statement: Statement): boolean {
  if (statement.kind === 'command') return ['attach', 'install', 'load'].includes(statement.verb);
  return statement.kind === 'copy' && statement.into !== undefined && stage.isTarget(statement.into.table);
}

const shortened = (text: string): string => text.replace(/\s+/g, ' ').replace(/^(.{60}).+/, '$1…');

function mayChangeRows(stage: Stage, statement: Statement): boolean {
  switch (statement.kind) {
    case 'command':
      return statement.verb === 'call' || statement.verb === 'execute';
    case 'alter':
      return (
        isOfLoad(stage, statement.target.table) &&
        statement.actions.some(({ action }) => action.endsWith('partition') || action === 'append')
      );
    case 'rename':
      return statement.pairs.some(({ from, to }) => isOfLoad(stage, from.table) || isOfLoad(stage, to.table));
    case 'copy':
      return statement.into !== undefined && isOfLoad(stage, statement.into.table);
    default:
      return statement.kind === 'opaque' || statement.kind === 'loop' || statement.kind === 'branch';
  }
}

function empty(stage: Stage, table: Table, isPartial: boolean): void {
  if (isPartial && stage.tableAt(table)) throw unsupported('TRUNCATE of a partition');
  stage.empty(table);
}

function performChange(stage: Stage, change: Insert | Update | Delete | Merge): void {
  const { target } = change;
  if (target.kind === 'scan' && !isOfLoad(stage, target.table)) return;
  if (target.kind === 'scan' && stage.isInput(target.table)) {
    throw new NotRun(
      'unsupported-sql',
      `The load changes ${target.table.name}, which it also reads from.`,
      'Change that table in a load of its own.',
    );
  }
  requireWholeChange(change);
  const steps = printedSteps.get(change) ?? printChange(stage, change);
  printedSteps.set(change, steps);
  stage.perform(steps);
}

function printChange({ surroundings }: Stage, change: Insert | Update | Delete | Merge): Step[] {
  switch (change.kind) {
    case 'insert':
      if (change.mode !== 'append' || change.conflict || change.partition.length > 0)
        throw unsupported('This form of INSERT');
      return printInsert(surroundings, change);
    case 'update':
      return printUpdate(surroundings, change);
    case 'delete':
      return printDelete(surroundings, change);
    case 'merge':
      return printMerge(surroundings, change);
  }
}

function performCreate(
  stage: Stage,
  { object, target: { table }, ifNotExists, rows, written, columns, like }: Create,
): void {
  if (object === 'index' || !isOfLoad(stage, table) || (ifNotExists && stage.tableAt(table))) return;
  const original = like && stage.tableAt(like.table);
  if (rows) stage.build(table, rows, written.list);
  else if (original) stage.create(table, original.schema.columns, original.types);
  else if (columns.length > 0) {
    const listed = columns.map((column) => ({ ...column, nullability: { kind: 'unknown' } as const }));
    stage.create(
      table,
      listed,
      columns.map(({ type }) => heldAs(type)),
    );
  } else throw unsupported('This form of CREATE');
}
