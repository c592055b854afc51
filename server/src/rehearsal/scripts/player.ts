// Runs a script as its scheduler would.
import type { Script } from '../../project/handles';
import type { Expr } from '../../semantic/expr';
import { isSameTable, type Table } from '../../semantic/table';
import { TEXT } from '../../semantic/types/type';
import type { Printer } from '../duckdb/printer';
import type { Printed } from '../duckdb/values';
import { NotRun } from '../not-run';
import type { Stage } from '../stage';
import type { Player, RunTime } from '../subject';
import type { MovingBound } from '../world/timing';
import { isLookup } from '../world/world';
import { doubtsOf } from './doubts';
import { Executor } from '../statements/executor';
import { SnapshotRunner } from '../statements/snapshot-runner';
import type { TableDesign } from '../statements/table-design';
import { definitionOf, factsOf, uniqueKeysOf } from '../../program/definitions';
import { sqlOfStatements } from '../../program/rewriting';
import type { Lowered } from '../../semantic/lower/lower';
import { sqlOfScript, type Sql } from '../../semantic/sql';
import { catchUp, seedControlTable } from './given-tables';
import { Layouts } from './layouts';
import type { CtePart } from '../../program/cte-changes';
import type { Parameters } from '../../program/parameters';
import { periodBefore, startOfPeriod } from '../../program/periods';
import { definingTableOf, isExit, tablesIn, type Plan } from './plan';
import type { Guard, Instruction } from '../../program/program';
import {
  canWiden,
  deleteBoundsOf,
  incrementBoundsOf,
  kindOfDelete,
  OF_FIRST_RUN,
  summarisesEachPeriod,
  widened,
} from './widening';

/** A column may take its type from one that is itself learnt late. */
const MOST_SKETCHES = 4;

const OTHER_SQL_BY_DATE = new NotRun(
  'unknown-value',
  'Its template gives other SQL on some dates than on others.',
  'Test the date in the SQL, and not in the template.',
);

export class ScriptPlayer implements Player {
  private readonly layouts: Layouts;
  private readonly executor: Executor;
  private readonly bounds: readonly MovingBound[];
  private readonly widenedBounds: readonly MovingBound[];
  private readonly versions = new Map<Instruction, Map<string, Sql>>();
  /** For each statement with changes in its CTEs that the run has come to. */
  private readonly runners = new Map<CtePart['whole'], SnapshotRunner>();
  private isSketched = false;
  private isWidening = false;

  constructor(
    private readonly script: Script,
    private readonly stage: Stage,
    private readonly plan: Plan,
    parameters: Parameters,
  ) {
    this.layouts = new Layouts(script, stage, plan);
    this.executor = new Executor(stage, {
      designOf: (table) => designOf(script, definingTableOf(plan, table)),
      create: ({ target }) => this.layouts.create(target.table),
    });
    this.bounds = incrementBoundsOf(stage.world);
    this.widenedBounds = [...this.bounds, ...deleteBoundsOf(stage.world)];
    stage.valueOf = (expr, printer) => this.valueOf(expr, printer);
    for (const doubt of doubtsOf(script, stage, plan, parameters)) stage.doubts.add(doubt);
    refuseUnknownBranches(plan, parameters);
  }

  /** Made-up rows that repeat a key are no fault of the load's. They show in the reference, which this run stands for. */
  firstRun({ clock, due = clock }: RunTime): Promise<void> {
    return this.withoutErrors(async () => {
      this.reset();
      await this.run(due, true);
    });
  }

  nextRun({ clock, due = clock }: RunTime): Promise<void> {
    return this.plan.rebuilds ? this.withoutErrors(() => this.run(due, false)) : this.run(due, false);
  }

  rebuild(time: RunTime): Promise<void> {
    if (this.plan.rebuilds) return this.firstRun(time);
    const widens = canWiden(this.plan, this.bounds) && !summarisesEachPeriod(this.stage.outline, this.bounds);
    return this.withoutErrors(() => (widens ? this.runWidened(time) : this.runEachPeriod(time)));
  }

  private async runWidened({ clock, start }: RunTime): Promise<void> {
    this.reset();
    this.setPeriod(start, OF_FIRST_RUN);
    this.stage.assign('first_clock', start);
    this.isWidening = true;
    try {
      await this.run(clock, true);
    } finally {
      this.isWidening = false;
    }
    // A delete of old rows may stand before the insert, where it found none.
    const expiries = this.plan.instructions.filter(
      (each) => each.guards.length === 0 && this.kindOfDelete(each) === 'expiry',
    );
    this.runners.clear();
    for (const expiry of expiries) this.perform(expiry);
  }

  /** Once for each period, as a backfill does. */
  private async runEachPeriod({ clock, clocks = [clock] }: RunTime): Promise<void> {
    const { stage, bounds } = this;
    const unit = stage.outline.schedule?.unit ?? 'day';
    const lastRuns = new Map(clocks.map((each, index) => [startOfPeriod(each, unit), { index, clock: each }]));
    const isApart = bounds.length > 0 && bounds.every(({ operator, mover }) => operator === '=' && mover === 'clock');
    // A load that records the state of its inputs can only be held against what they were at the time.
    const isTimeless =
      bounds.every(({ mover }) => mover === 'clock') &&
      stage.world.inputs.every(
        (input) =>
          bounds.some(({ isUpper, slots }) => isUpper && slots.some((slot) => slot.input === input)) ||
          (isLookup(input) && input.keys.length > 0),
      );
    const [first] = lastRuns.values();
    for (const run of lastRuns.values()) {
      stage.enter(isTimeless ? clocks.length - 1 : run.index, run.clock);
      if (run === first) this.reset();
      // Periods that lie apart have nothing of each other's to delete.
      await this.run(run.clock, run === first, (each) => isApart && this.kindOfDelete(each) === 'reload');
    }
  }

  private kindOfDelete(instruction: Instruction): ReturnType<typeof kindOfDelete> {
    const [step] = instruction.steps;
    if (step?.effect !== 'delete' || !step.target || !this.stage.isTarget(step.target.table)) return undefined;
    const lowered = this.lowered(instruction, '');
    return kindOfDelete(lowered, lowered.statements[0]);
  }

  private async withoutErrors(work: () => Promise<void>): Promise<void> {
    this.stage.performs = 'changes';
    try {
      await work();
    } finally {
      this.stage.performs = 'all';
    }
  }

  /** Leaves the tables as the first run finds them. */
  private reset(): void {
    if (!this.isSketched) this.sketch();
    const { stage, plan } = this;
    for (const table of [...plan.ownTables, ...plan.consumed]) stage.drop(table);
    for (const table of plan.ownTables) if (!this.isCreatedFirst(table)) this.layouts.create(table);
    for (const table of plan.controlTables) seedControlTable(stage, table);
  }

  private isCreatedFirst(table: Table): boolean {
    const first = this.plan.instructions
      .flatMap(({ steps }) => steps)
      .filter(({ effect }) => effect !== 'drop' && effect !== 'alter')
      .find(({ target, reads }) => [target, ...reads].some((use) => use && isSameTable(use.table, table)));
    const isMade = first?.effect === 'create' || first?.effect === 'build';
    return isMade && !first.reads.some((use) => isSameTable(use.table, table));
  }

  /** Goes through every statement without running it, until the columns of each table are known. */
  private sketch(): void {
    const { stage, plan } = this;
    const { performs } = stage;
    this.isSketched = true;
    stage.performs = 'nothing';
    for (let count = 0, hasLearnt = true; hasLearnt && count < MOST_SKETCHES; count++) {
      hasLearnt = false;
      this.reset();
      for (const table of plan.consumed) catchUp(stage, table);
      for (const instruction of plan.instructions) {
        const [statement] = this.lowered(instruction, 'sketch').statements;
        const changesRows = statement && ['insert', 'update', 'delete', 'merge'].includes(statement.kind);
        if (statement && !changesRows) this.executor.run(statement);
        else if (statement && this.layouts.learn(statement)) hasLearnt = true;
      }
    }
    stage.performs = performs;
  }

  private async run(
    clock: number,
    isFirst: boolean,
    isSkipped: (instruction: Instruction) => boolean = () => false,
  ): Promise<void> {
    const { stage, plan } = this;
    this.setPeriod(clock);
    this.runners.clear();
    for (const { steps } of plan.instructions)
      for (const { statement, target } of steps)
        if (target && statement.kind === 'create' && statement.temporary) stage.drop(target.table);
    for (const table of plan.consumed) catchUp(stage, table);
    const arms = new Map<string, number>();
    for (const instruction of plan.instructions) {
      if ((!isFirst && plan.setUp.has(instruction)) || !(await this.passes(instruction.guards, arms))) continue;
      if (isExit(instruction)) return;
      if (!isSkipped(instruction)) this.perform(instruction);
    }
  }

  /** `arms` holds the arm that each branch has taken in this run. */
  private async passes(guards: readonly Guard[], arms: Map<string, number>): Promise<boolean> {
    for (const { variable, arm } of guards) {
      const table = this.stage.tableAt(variable);
      if (table && !arms.has(variable.name)) {
        const [row] = await this.stage.fetch(`select * from ${table.sql}`);
        arms.set(variable.name, Number(row?.[0] ?? -1));
      }
      if (arms.get(variable.name) !== arm) return false;
    }
    return true;
  }

  private perform(instruction: Instruction): void {
    const { statements } = this.lowered(instruction, this.isWidening ? 'widened' : '');
    const { part } = instruction;
    for (const statement of statements) {
      if (part) this.runnerOf(part).run(statement, part);
      else this.executor.run(statement);
    }
  }

  private runnerOf({ whole }: CtePart): SnapshotRunner {
    const known = this.runners.get(whole);
    if (known) return known;
    const steps = this.plan.instructions.flatMap(({ part, steps }) => (part?.whole === whole ? steps : []));
    const changed = steps.flatMap(({ effect, target }) => (target && effect !== 'build' ? target.table : []));
    const runner = new SnapshotRunner(this.stage, this.executor, changed);
    this.runners.set(whole, runner);
    return runner;
  }

  /** A statement is resolved anew when a table that it names has other columns, and for each `variant` of its values. */
  private lowered(instruction: Instruction, variant: string): Lowered {
    const tables = tablesIn(instruction).map((table) => this.stage.tableAt(table)?.sql);
    const signature = `${variant} ${tables.join()}`;
    const versions = this.versions.get(instruction) ?? new Map<string, Sql>();
    const sql = versions.get(signature) ?? sqlOfStatements(sqlOfScript(this.script), [instruction.statement]);
    this.versions.set(instruction, versions.set(signature, sql));
    return this.stage.lowered(sql);
  }

  private setPeriod(clock: number, prefix = ''): void {
    const { schedule } = this.stage.outline;
    if (!schedule) return;
    for (const [name, pieces] of schedule.values) {
      const period = periodBefore(clock, schedule.unit);
      const texts = pieces.map((piece) => (typeof piece === 'string' ? piece : piece.textIn(period)));
      if (texts.includes(undefined)) throw OTHER_SQL_BY_DATE;
      this.stage.set(prefix + name.slice(1), texts.join(''));
    }
  }

  private valueOf(expr: Expr, printer: Printer): Printed | undefined {
    if (expr.kind === 'parameter' && this.stage.outline.schedule?.values.has(expr.name))
      return { sql: `cast($${expr.name.slice(1)} as varchar)`, type: TEXT };
    return this.isWidening ? widened(expr, printer, this.widenedBounds) : undefined;
  }
}

function designOf(script: Script, table: Table): TableDesign {
  const facts = factsOf(script, table);
  return {
    definition: definitionOf(script, table),
    facts,
    partitionedBy: facts?.partitionedBy ?? [],
    uniqueKeys: uniqueKeysOf(script, table),
  };
}

/** A made-up value would pick an arm at random, and leave the others untried. */
function refuseUnknownBranches({ instructions }: Plan, { fixed }: Parameters): void {
  const deciding = new Set(instructions.flatMap(({ guards }) => guards.map(({ variable }) => variable.name)));
  const decisions = instructions.filter(({ steps }) =>
    steps.some(({ target }) => target && deciding.has(target.table.name)),
  );
  const unknown = fixed.find(({ start }) => decisions.some(({ place }) => place.start <= start && start < place.end));
  if (unknown)
    throw new NotRun(
      'unknown-value',
      `A branch depends on ${unknown.written}, whose value is not known.`,
      'Give it a value in the script.',
    );
}
