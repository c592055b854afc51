// The database of one rehearsal: made-up inputs, the target, and the tables that a load makes on its way.
import { conditionsAmong } from '../analysis/predicates/conditions';
import { quotientsOf } from '../dialects/quotients';
import type { Node } from '../project/handles';
import type { Expr } from '../semantic/expr';
import { lower, type Lowered } from '../semantic/lower/lower';
import type { Query, Scan, Source } from '../semantic/relation';
import type { Schema } from '../semantic/schema';
import { sqlOf, type Sql } from '../semantic/sql';
import { mayBeSameTable, tableId, type Table } from '../semantic/table';
import { BOOLEAN, DATE, TIMESTAMP, type SqlType } from '../semantic/types/type';
import { relationsUnder } from '../semantic/walk';
import { defineCte } from './duckdb/from';
import { columnAt, type PrintedRows, type Printer, type Surroundings } from './duckdb/printer';
import { printRows, type PrintedStatement } from './duckdb/statements';
import { converted, MACROS, typedLiteral, typeName, type Printed } from './duckdb/values';
import { assignment, numberVariable, timeVariable, VARIABLE_DEFINITIONS, type Variable } from './duckdb/variables';
import type { Command, Database, Rows } from './engine';
import { definitionOfGiven, type GivenRows } from './given/given-rows';
import type { History } from './histories/history';
import { InputTables } from './input-tables';
import { NotRun } from './not-run';
import { RunError, surelyFailingPartOf } from './run-error';
import type { Outline } from './subject';
import { windowStartsIn } from './world/build-window';
import { textOfCondition } from './world/routes';
import type { World } from './world/world';

/** A table that the load makes. Its DuckDB table is kept when it is dropped, so that prepared statements stay valid. */
export interface StageTable extends PrintedRows {
  readonly schema: Schema;
}

interface Resolution {
  readonly lowered: Lowered;
  /** What each table that it names was on the stage at the time. */
  readonly tables: [Table, StageTable | undefined][];
}

/** The name by which a strategy's own SQL calls the target. */
export const TARGET_NAME = 'rehearsal_target';

const TRUE: Printed = { sql: 'true', type: BOOLEAN };
const LONG_AGO: Printed = { sql: typedLiteral('1970-01-01', DATE), type: DATE };

export type ZeroQuotient = 'as NULL' | 'by a stand-in';

/** Far from any made-up number. */
const ZERO_STAND_IN = 7919;

/** The table that holds what `save` keeps of another. */
const copiesOf = (table: string): string => `${table}_copies`;

export class Stage {
  /** The functions that have been given a stand-in, by name. */
  readonly standIns = new Set<string>();
  /** What the load does that was left out, and that could make a difference untrue. */
  readonly doubts = new Set<string>();
  /** Values for the SQL's own parameters. A load may set them as it goes. */
  valueOf: (expr: Expr, printer: Printer) => Printed | undefined = () => undefined;
  /** Gives the rows that a scan finds, where they are not all that its table holds now. */
  visibleRowsOf: ((scan: Scan) => PrintedRows | undefined) | undefined;
  /** With `changes`, no step looks for the errors that the engine would give. With `nothing`, only tables are made. */
  performs: 'all' | 'changes' | 'nothing' = 'all';
  readonly surroundings: Surroundings;

  private readonly inputs: InputTables;
  private readonly tables = new Map<string, StageTable>();
  private readonly made = new Map<string, StageTable>();
  private readonly lowereds = new Map<string | Sql, Resolution[]>();
  private readonly printedRows = new WeakMap<Query, PrintedRows>();
  private readonly replacements = new WeakMap<Expr, Printed>();
  private readonly scansOfViews = new WeakSet<Source>();
  private parameters: Record<string, string> = {};
  private readonly variables = new Map<Variable, number>();
  private queue: { command: Command; step?: PrintedStatement; run: number }[] = [];
  private run = 0;
  private copies = 0;

  constructor(
    private readonly database: Database,
    readonly world: World,
    readonly outline: Outline,
  ) {
    this.inputs = new InputTables(world.inputs);
    if (world.twins) {
      const { ofFirstRun, ofLaterRuns } = world.twins;
      this.inputs.share(ofLaterRuns, ofFirstRun);
      this.doubts.add(`how ${ofFirstRun.node?.name} differs from ${ofLaterRuns.node?.name}`);
    }
    this.enqueue({ sql: [...MACROS, ...VARIABLE_DEFINITIONS, ...this.inputs.definitions()].join(';\n') });
    this.divideByZero('as NULL');
    this.surroundings = {
      dialect: outline.write.lowered.sql.dialect,
      joinsGiveNulls: outline.joinsGiveNulls ?? false,
      zeroStandIn: world.divisors.length > 0 ? `nullif(${numberVariable('by_zero')}, 0)` : undefined,
      tableOf: (scan, printer) => this.visibleRowsOf?.(scan) ?? this.inBatch(scan, this.rowsOf(scan.table, printer)),
      replacementOf: (expr, printer) => this.replacements.get(expr) ?? this.valueOf(expr, printer),
      noteStandIn: (_, name) => this.standIns.add(name),
    };
  }

  /** Starts a history: the inputs hold each version of its rows, and no other table exists. */
  begin(history: History, isReversed: boolean): void {
    this.tables.clear();
    for (const filling of this.inputs.fill(history, isReversed)) this.enqueue(filling);
  }

  /** Keeps a copy of the load's tables, and gives what puts them back. */
  save(): () => void {
    const tables = [...this.tables];
    const copy = ++this.copies;
    this.assign('copy', copy);
    for (const [, { sql }] of tables)
      this.perform([{ sql: `insert into ${copiesOf(sql)} select ${numberVariable('copy')}, * from ${sql}` }]);
    return () => {
      this.assign('copy', copy);
      for (const [key, table] of tables) {
        const rows = `select * exclude (copy) from ${copiesOf(table.sql)} where copy = ${numberVariable('copy')}`;
        this.tables.set(key, table);
        this.perform([{ sql: `delete from ${table.sql}` }, { sql: `insert into ${table.sql} ${rows}` }]);
      }
    };
  }

  /** From here on, the inputs are as that run of the history finds them. */
  enter(run: number, clock: number): void {
    this.run = run;
    this.assign('run', run);
    this.assign('clock', clock);
  }

  /** The engine does, and no divisor is made with a stand-in, which may be zero where the real function is not. */
  get stopsAtZeroDivisor(): boolean {
    const restsOnStandIn = this.world.divisors.some(({ calls }) => calls.some((name) => this.standIns.has(name)));
    return quotientsOf(this.surroundings.dialect).byZero === 'error' && !restsOnStandIn;
  }

  /** Sets what a division by zero gives from here on. */
  divideByZero(how: ZeroQuotient): void {
    if (this.world.divisors.length > 0) this.assign('by_zero', how === 'as NULL' ? 0 : ZERO_STAND_IN);
  }

  assign(variable: Variable, value: number): void {
    if (this.variables.get(variable) !== value) this.sendVariable(variable, value);
    this.variables.set(variable, value);
    this.set(variable, String(value));
  }

  /** Gives a `$name` parameter its text. */
  set(name: string, value: string): void {
    this.parameters = { ...this.parameters, [name]: value };
  }

  hasRowsBetween(start: number, end: number): boolean {
    return this.inputs.hasRowsBetween(start, end);
  }

  /** A model's SQL is resolved again if its tables have other columns, as when a template pivots on the values that it finds. */
  lowered(sql: Sql, isBuild = false): Lowered {
    const opensWindows = isBuild && this.world.hasBuildWindow;
    // The statements of a script are resolved one by one, and share its text.
    const key = sql.script ? sql : `${sql.node?.id} ${opensWindows}\n${sql.sql}`;
    const earlier = this.lowereds.get(key) ?? [];
    const known = earlier.find(
      ({ tables }) => sql.script !== undefined || tables.every(([table, was]) => this.tableAt(table) === was),
    );
    if (known) return known.lowered;
    const tables: Resolution['tables'] = [];
    const lowered = lower(sql, (table) => {
      tables.push([table, this.tableAt(table)]);
      return this.schemaOf(table);
    });
    const conditions = conditionsAmong(relationsUnder(lowered.projects)).map(({ expr }) => expr);
    for (const condition of conditions)
      if (this.world.waived.has(textOfCondition(lowered, condition))) this.replacements.set(condition, TRUE);
    for (const limit of opensWindows ? windowStartsIn(lowered, conditions) : []) this.replacements.set(limit, LONG_AGO);
    this.lowereds.set(key, [...earlier, { lowered, tables }]);
    return lowered;
  }

  isTarget(table: Table): boolean {
    return table.name === TARGET_NAME || mayBeSameTable(table, this.outline.target);
  }

  tableAt(table: Table): StageTable | undefined {
    return this.tables.get(this.keyOf(table));
  }

  /** A model's own table does not exist before its first run has built it. */
  requireModelsTable(table: Table): void {
    if (table.node && this.isTarget(table) && !this.tableAt(table))
      throw new RunError(this.run, `it reads ${table.node.name} before that table exists`);
  }

  isInput(table: Table): boolean {
    return this.inputs.of(table) !== undefined && !this.isTarget(table);
  }

  /** Its made-up rows, as the current run finds them. */
  inputAt(table: Table): StageTable | undefined {
    return this.inputs.of(table);
  }

  empty(table: Table): void {
    const stored = this.tableAt(table);
    if (stored) this.perform([{ sql: `delete from ${stored.sql}` }]);
  }

  drop(table: Table): void {
    this.tables.delete(this.keyOf(table));
  }

  /** Makes the table anew, with no rows. */
  create(table: Table, columns: Schema['columns'], types: readonly SqlType[]): StageTable {
    const signature = JSON.stringify([this.keyOf(table), columns.map(({ key }) => key), types.map(typeName)]);
    let made = this.made.get(signature);
    if (made) this.enqueue({ sql: `delete from ${made.sql}`, parameters: {} });
    else {
      const typed = columns.map(({ name, key, nullability, type }, index) => ({
        name,
        key,
        nullability,
        type: types[index] && { ...types[index], name: type?.name },
      }));
      made = { sql: `t${this.made.size}`, types, schema: { columns: typed, gap: undefined } };
      this.made.set(signature, made);
      const items = types.map((type, index) => `${columnAt(index)} ${typeName(type)}`).join(', ');
      this.enqueue({
        sql: `create table ${made.sql} (${items}); create table ${copiesOf(made.sql)} (copy bigint, ${items})`,
      });
    }
    this.tables.set(this.keyOf(table), made);
    return made;
  }

  /** Makes the table anew from a query, which must not read it. */
  build(table: Table, query: Query, columns: Schema['columns'] = query.columns.list): StageTable {
    const rows = this.print(query);
    const made = this.create(table, columns, rows.types);
    this.perform([{ sql: `insert into ${made.sql} ${rows.sql}` }]);
    return made;
  }

  print(query: Query): PrintedRows {
    const known = this.printedRows.get(query);
    if (known) return known;
    const failure = surelyFailingPartOf(query);
    if (failure) throw new RunError(this.run, failure);
    const rows = printRows(this.surroundings, query);
    this.printedRows.set(query, rows);
    return rows;
  }

  perform(steps: readonly PrintedStatement[]): void {
    if (this.performs === 'nothing') return;
    for (const step of steps.filter(({ error }) => error === undefined || this.performs === 'all'))
      this.enqueue({ sql: step.sql, parameters: this.parameters, isCheck: step.error !== undefined }, step);
  }

  /** Puts real rows on the stage, for a query that reads them under these names. */
  give(tables: ReadonlyMap<string, GivenRows>): void {
    for (const [table, given] of tables) {
      this.enqueue({ sql: definitionOfGiven(given, table) });
      this.enqueue({ table, rows: given.rows });
    }
  }

  /** Runs all that is waiting, and then the query. */
  async fetch(sql: string): Promise<Rows> {
    this.perform([{ sql }]);
    const sent = this.queue;
    this.queue = [];
    const results = await this.database.run(sent.map(({ command }) => command));
    const failed = sent.find(({ step }, index) => step?.error !== undefined && results[index]?.length);
    if (!failed?.step?.error) return results.at(-1) ?? [];
    // Later runs count on the tables that these make.
    this.queue = sent.slice(results.length).filter(({ command }) => !('parameters' in command));
    for (const [variable, value] of this.variables) this.sendVariable(variable, value);
    throw new RunError(failed.run, failed.step.error);
  }

  private sendVariable(variable: Variable, value: number): void {
    this.enqueue({ sql: assignment(variable, value), parameters: {} });
  }

  private enqueue(command: Command, step?: PrintedStatement): void {
    this.queue.push({ command, step, run: this.run });
  }

  private keyOf(table: Table): string {
    return this.isTarget(table) ? TARGET_NAME : tableId(table);
  }

  private viewOf({ node }: Table): Query | undefined {
    return node && this.world.views.has(node) ? this.loweredView(node).query : undefined;
  }

  private loweredView(node: Node): Lowered {
    const lowered = this.lowered(sqlOf(node, 'first'));
    for (const source of lowered.sources) this.scansOfViews.add(source);
    return lowered;
  }

  private schemaOf(table: Table): Schema | undefined {
    const view = this.viewOf(table);
    if (view) return { columns: view.columns.list, gap: undefined };
    return this.tableAt(table)?.schema ?? (this.isTarget(table) ? undefined : this.inputs.of(table)?.schema);
  }

  private rowsOf(table: Table, printer: Printer): PrintedRows {
    const view = this.viewOf(table);
    if (view) return printer.ctes.get(view) ?? defineCte(printer, view);
    const rows = this.tableAt(table) ?? (this.isTarget(table) ? undefined : this.inputs.of(table));
    if (rows) return rows;
    this.requireModelsTable(table);
    const name = table.node?.name ?? table.name;
    throw new NotRun('unknown-value', `The load reads ${name} only in some runs.`, 'Read the same tables in each run.');
  }

  /** dbt keeps a microbatch's own parents to its period, and not those of the views that it reads. */
  private inBatch(scan: Scan, rows: PrintedRows): PrintedRows {
    const { table, columns } = scan;
    const key = this.scansOfViews.has(scan) ? undefined : this.outline.batches?.columnOf(table);
    const position = columns.list.findIndex((column) => column.key === key);
    const type = rows.types[position];
    if (!type) return rows;
    const time = converted({ sql: columnAt(position), type }, TIMESTAMP);
    return {
      ...rows,
      sql: `(select * from ${rows.sql} where ${time} >= ${timeVariable('batch_start')} and ${time} < ${timeVariable('batch_end')})`,
    };
  }
}
