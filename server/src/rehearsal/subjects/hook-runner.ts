// Runs what dbt sends around a model's query. A statement that bears on nothing that the load reads is passed over.
import type { Lowered } from '../../semantic/lower/lower';
import type { Create, Statement } from '../../semantic/statement';
import type { Table } from '../../semantic/table';
import { heldAs } from '../duckdb/values';
import { CHANGE_IN_CTE, NotRun, shortened, unsupported } from '../not-run';
import type { Stage } from '../stage';
import { Executor } from '../statements/executor';
import type { TableDesign } from '../statements/table-design';

export class HookRunner {
  private readonly executor: Executor;

  constructor(private readonly stage: Stage) {
    this.executor = new Executor(stage, {
      designOf: (table) => this.designOf(table),
      create: (statement) => this.create(statement),
    });
  }

  run(lowered: Lowered, statements = lowered.statements): void {
    for (const statement of statements) {
      this.refuseChangesInCtes(statement);
      const changed = tablesChangedBy(statement);
      if (statement.kind === 'block') this.run(lowered, statement.body);
      else if (!changed) this.passOver(statement, lowered);
      else if (changed.some((table) => this.isOfLoad(table))) {
        this.refuseChangeOfInput(statement);
        this.executor.run(statement);
      }
    }
  }

  private isOfLoad(table: Table): boolean {
    return this.stage.isTarget(table) || table.name.startsWith('rehearsal_') || this.stage.world.reads(table);
  }

  /** The statement itself may bear on nothing that the load reads, and so would be passed over with them. */
  private refuseChangesInCtes(statement: Statement): void {
    const changed = 'changes' in statement ? statement.changes.flatMap((change) => tablesChangedBy(change) ?? []) : [];
    if (changed.some((table) => this.isOfLoad(table))) throw CHANGE_IN_CTE;
  }

  private refuseChangeOfInput(statement: Statement): void {
    const table = 'hasUnread' in statement && statement.target.kind === 'scan' ? statement.target.table : undefined;
    if (!table || !this.stage.isInput(table)) return;
    throw new NotRun(
      'unsupported-sql',
      `The load changes ${table.name}, which it also reads from.`,
      'Change that table in a load of its own.',
    );
  }

  private passOver(statement: Statement, { sql }: Lowered): void {
    const text = shortened(sql.sql.slice(statement.start, statement.end));
    if (this.reachesOutside(statement)) {
      throw new NotRun(
        'reaches-outside',
        `It runs \`${text}\`, and a rehearsal opens no file, database or extension.`,
        'Do that in the profile, or in a step before this load.',
      );
    }
    if (this.mayChangeRows(statement)) this.stage.doubts.add(text);
  }

  private reachesOutside(statement: Statement): boolean {
    if (statement.kind === 'command') return ['attach', 'install', 'load'].includes(statement.verb);
    return statement.kind === 'copy' && statement.into !== undefined && this.stage.isTarget(statement.into.table);
  }

  private mayChangeRows(statement: Statement): boolean {
    switch (statement.kind) {
      case 'command':
        return statement.verb === 'call' || statement.verb === 'execute';
      case 'alter':
        return (
          this.isOfLoad(statement.target.table) &&
          statement.actions.some(({ action }) => action.endsWith('partition') || action === 'append')
        );
      case 'rename':
        return statement.pairs.some(({ from, to }) => this.isOfLoad(from.table) || this.isOfLoad(to.table));
      case 'copy':
        return statement.into !== undefined && this.isOfLoad(statement.into.table);
      default:
        return statement.kind === 'opaque' || statement.kind === 'loop' || statement.kind === 'branch';
    }
  }

  private designOf(table: Table): TableDesign {
    const exprs = this.stage.isTarget(table) ? (this.stage.outline.write.partitioning?.exprs ?? []) : [];
    const partitionedBy = exprs.flatMap((expr) => (expr.kind === 'column' ? expr.column.name.toLowerCase() : []));
    return { partitionedBy, uniqueKeys: [] };
  }

  private create({ target, columns }: Create): void {
    if (columns.length === 0) throw unsupported('This form of CREATE');
    const listed = columns.map((column) => ({ ...column, nullability: { kind: 'unknown' } as const }));
    const types = columns.map(({ type }) => heldAs(type));
    this.stage.create(target.table, listed, types);
  }
}

/** Undefined for a statement that is not run. */
function tablesChangedBy(statement: Statement): Table[] | undefined {
  switch (statement.kind) {
    case 'insert':
    case 'update':
    case 'delete':
    case 'merge':
      if (statement.target.kind !== 'scan') throw unsupported('A change through a subquery');
      return [statement.target.table];
    case 'create':
      return [statement.target.table];
    case 'select':
      return statement.into.map(({ table }) => table);
    case 'drop':
    case 'truncate':
      return statement.tables.map(({ table }) => table);
    default:
      return undefined;
  }
}
