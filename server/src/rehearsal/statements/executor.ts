// Runs statements on the stage: a script's, a hook's, and those of a model's strategy.
import type { Create, Delete, Insert, Merge, Rename, Select, Statement, Update } from '../../semantic/statement';
import type { Table } from '../../semantic/table';
import type { Query } from '../../semantic/relation';
import type { Schema } from '../../semantic/schema';
import { printDelete, printMerge, printUpdate, type PrintedStatement } from '../duckdb/statements';
import { NotRun, requireWholeChange, unsupported } from '../not-run';
import type { Stage, StageTable } from '../stage';
import { InsertPrinter } from './inserts';
import { positionOf } from './rows';
import type { TableDesign } from './table-design';
import { TableRules } from './table-rules';

/** What the statements themselves do not say of their tables. */
export interface Tables {
  designOf(table: Table): TableDesign;
  /** Runs a CREATE TABLE that takes its columns from no query and no other table. */
  create(statement: Create): void;
}

export const scratchTable = (name: string): Table => ({ name: `rehearsal_${name}`, node: undefined, isThis: false });

const INCOMING = scratchTable('incoming');
const SPARE = scratchTable('spare');

export class Executor {
  private readonly printed = new WeakMap<Statement, readonly PrintedStatement[]>();

  constructor(
    private readonly stage: Stage,
    private readonly tables: Tables,
  ) {}

  run(statement: Statement): void {
    const { stage } = this;
    switch (statement.kind) {
      case 'insert':
      case 'update':
      case 'delete':
      case 'merge':
        this.change(statement);
        return;
      case 'create':
        this.create(statement);
        return;
      case 'select':
        this.selectInto(statement);
        return;
      case 'rename':
        this.rename(statement);
        return;
      case 'drop':
        for (const { table } of statement.tables) stage.drop(table);
        return;
      case 'truncate':
        if (statement.partial) throw unsupported('TRUNCATE of a partition');
        for (const { table } of statement.tables) stage.empty(table);
        return;
      case 'copy':
        throw new NotRun(
          'reaches-outside',
          'It also takes rows from files.',
          'Copy the files into a table of their own.',
        );
      case 'alter':
        if (statement.actions.some(({ columns }) => columns.length > 0))
          stage.doubts.add(`a change to the columns of ${statement.target.table.name}`);
    }
  }

  /** Makes `to` anew, with the columns of `from` and, unless told otherwise, its rows. */
  private copy(from: Pick<StageTable, 'sql' | 'types' | 'schema'>, to: Table, withRows = true): StageTable {
    const made = this.stage.create(to, from.schema.columns, from.types);
    if (withRows) this.stage.perform([{ sql: `insert into ${made.sql} select * from ${from.sql}` }]);
    return made;
  }

  private existing(table: Table): StageTable {
    const stored = this.stage.tableAt(table);
    if (stored) return stored;
    throw new NotRun(
      'unknown-value',
      `It is not known what makes ${table.name} again.`,
      'Create the table in the script.',
    );
  }

  /** An insert also adds each row that it writes to `written`, which must be the same table each time. */
  change(change: Insert | Update | Delete | Merge, written?: StageTable): void {
    requireWholeChange(change);
    if (change.output) throw unsupported('OUTPUT INTO');
    if (change.target.kind !== 'scan') throw unsupported('A change through a subquery');
    const { table } = change.target;
    this.stage.requireModelsTable(table);
    const stored = this.existing(table);
    const steps = this.printed.get(change) ?? this.print(change, table, stored, written);
    this.printed.set(change, steps);
    this.stage.perform(steps);
  }

  private print(
    change: Insert | Update | Delete | Merge,
    table: Table,
    stored: StageTable,
    written: StageTable | undefined,
  ): PrintedStatement[] {
    const { surroundings } = this.stage;
    if (change.kind === 'delete') return printDelete(surroundings, change);
    const design = this.tables.designOf(table);
    const rules = new TableRules(this.stage, table, design, stored);
    const checks = this.stage.isInput(table) ? [] : rules.afterChange();
    if (change.kind === 'update') return [...printUpdate(surroundings, change), ...checks];
    if (change.kind === 'merge') {
      const given = new Set(change.written.list.map(({ name }) => positionOf(stored, name)));
      return [...printMerge(surroundings, change), ...rules.defaults(stored, given), ...checks];
    }
    const printer = new InsertPrinter(this.stage, change, design, stored);
    if (change.mode === 'append' && !change.conflict && !rules.hasDefaults && !written)
      return [printer.gather(stored).step, ...checks];
    const incoming = this.copy(stored, INCOMING, false);
    const { step, given } = printer.gather(incoming);
    const emptying = { sql: `delete from ${incoming.sql}` };
    return [emptying, step, ...rules.defaults(incoming, given), ...printer.store(incoming, written), ...checks];
  }

  private create(statement: Create): void {
    const { object, target, ifNotExists, rows, written, like, clone } = statement;
    const { table } = target;
    if (object === 'index' || (ifNotExists && this.stage.tableAt(table))) return;
    const model = like ?? clone;
    const original = model && this.stage.tableAt(model.table);
    if (rows) this.build(table, rows, written.list);
    else if (original) this.copy(original, table, clone !== undefined);
    else if (clone) throw unsupported('A clone of an input');
    else this.tables.create(statement);
  }

  private selectInto({ into: [into], rows }: Select): void {
    if (into) this.build(into.table, rows, rows.columns.list);
  }

  /** The query may read the table that it replaces. */
  private build(table: Table, rows: Query, columns: Schema['columns']): void {
    if (this.stage.tableAt(table)) this.copy(this.stage.build(SPARE, rows, columns), table);
    else this.stage.build(table, rows, columns);
  }

  /** Rows move and DuckDB's tables stay, so that the statements which were printed for them still hold. */
  private rename({ pairs, exchange }: Rename): void {
    for (const { from, to } of pairs) {
      const displaced = exchange ? this.copy(this.existing(to.table), SPARE) : undefined;
      this.copy(this.existing(from.table), to.table);
      if (displaced) this.copy(displaced, from.table);
      else this.stage.drop(from.table);
    }
  }
}
