// Runs the statements of a plan on the stage.
import type { Script } from '../../project/handles';
import type { Lowered } from '../../semantic/lower/lower';
import { sqlOfScript, type Sql } from '../../semantic/sql';
import type { Create, Delete, Insert, Merge, Rename, Select, Statement, Update } from '../../semantic/statement';
import { tableId, type Table } from '../../semantic/table';
import type { Query } from '../../semantic/relation';
import type { Schema } from '../../semantic/schema';
import { printDelete, printMerge, printUpdate, type Step } from '../duckdb/statements';
import { NotRun, requireWholeChange, unsupported } from '../not-run';
import type { Stage, StageTable } from '../stage';
import { InsertPrinter } from './inserts';
import type { Layouts } from './layouts';
import { tablesIn, type Plan } from './plan';
import type { Instruction } from '../../program/program';
import { sqlOfStatements } from '../../program/rewriting';
import { positionOf } from './rows';
import { TableRules } from './table-rules';

const scratchTable = (name: string): Table => ({ name: `rehearsal_${name}`, node: undefined, isThis: false });

const INCOMING = scratchTable('incoming');
const SPARE = scratchTable('spare');

export class Executor {
  private readonly versions = new Map<Instruction, Map<string, Sql>>();
  private readonly printed = new WeakMap<Statement, readonly Step[]>();

  constructor(
    private readonly script: Script,
    private readonly stage: Stage,
    private readonly plan: Plan,
    private readonly layouts: Layouts,
  ) {}

  /** A statement is resolved anew when a table that it names has other columns, and for each `variant` of its values. */
  lowered(instruction: Instruction, variant: string): Lowered {
    const tables = tablesIn(instruction).map((table) => this.stage.tableAt(table)?.sql);
    const signature = `${variant} ${tables.join()}`;
    const versions = this.versions.get(instruction) ?? new Map<string, Sql>();
    const sql = versions.get(signature) ?? sqlOfStatements(sqlOfScript(this.script), [instruction.statement]);
    this.versions.set(instruction, versions.set(signature, sql));
    return this.stage.lowered(sql);
  }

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
  copy(from: Pick<StageTable, 'sql' | 'types' | 'schema'>, to: Table, withRows = true): StageTable {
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

  /** A twin has the definition of the table whose place it takes. */
  private rulesOf(table: Table): TableRules {
    const isTwin = this.plan.twins.some((twin) => tableId(twin) === tableId(table));
    return new TableRules(this.script, this.stage, isTwin ? this.plan.target : table, this.existing(table));
  }

  private change(change: Insert | Update | Delete | Merge): void {
    requireWholeChange(change);
    if (change.output) throw unsupported('OUTPUT INTO');
    if (change.target.kind !== 'scan') throw unsupported('A change through a subquery');
    const { table } = change.target;
    const stored = this.existing(table);
    if (change.kind === 'insert') this.copy(stored, INCOMING, false);
    const steps = this.printed.get(change) ?? this.print(change, table, stored);
    this.printed.set(change, steps);
    this.stage.perform(steps);
  }

  private print(change: Insert | Update | Delete | Merge, table: Table, stored: StageTable): Step[] {
    const { surroundings } = this.stage;
    if (change.kind === 'delete') return printDelete(surroundings, change);
    const rules = this.rulesOf(table);
    const checks = this.stage.isInput(table) ? [] : rules.afterChange();
    if (change.kind === 'update') return [...printUpdate(surroundings, change), ...checks];
    if (change.kind === 'merge') {
      const given = new Set(change.written.list.map(({ name }) => positionOf(stored, name)));
      return [...printMerge(surroundings, change), ...rules.defaults(stored, given), ...checks];
    }
    const incoming = this.existing(INCOMING);
    const printer = new InsertPrinter(this.script, this.stage, change, stored, incoming);
    const { steps, given } = printer.gather();
    return [...steps, ...rules.defaults(incoming, given), ...printer.store(), ...checks];
  }

  private create({ object, target: { table }, ifNotExists, rows, written, like, clone }: Create): void {
    if (object === 'index' || (ifNotExists && this.stage.tableAt(table))) return;
    const model = like ?? clone;
    const original = model && this.stage.tableAt(model.table);
    if (rows) this.build(table, rows, written.list);
    else if (original) this.copy(original, table, clone !== undefined);
    else if (clone) throw unsupported('A clone of an input');
    else this.layouts.create(table);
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
