// The part of a program that bears on one table, and the role of each table in it.
import { reachable } from '../../base/reachable';
import { holdsNoCallOrParameter, tablesInRangesOf } from '../../program/contents';
import { fills } from '../../semantic/effect';
import type { Step } from '../../semantic/scripts/step';
import { isTemporaryByName, isSameTable, tableId, type Table } from '../../semantic/table';
import type { Instruction, Program } from '../../program/program';
import { isVariableTable } from '../../program/variables';

export interface Plan {
  readonly target: Table;
  readonly instructions: readonly Instruction[];
  /** The target, and the tables that take its place or give it their partitions. */
  readonly twins: readonly Table[];
  /** All that the load makes or fills, and that hold no made-up rows. */
  readonly ownTables: readonly Table[];
  /** Those among them in which it only notes how far it has come, by updating a row that someone put there. */
  readonly controlTables: readonly Table[];
  /** Inputs whose rows it deletes or marks once it has taken them. */
  readonly consumed: readonly Table[];
  /** Each run starts the target afresh, and keeps none of its rows. */
  readonly rebuilds: boolean;
  /** They run only before the first run: they make a table or give it its first row. */
  readonly setUp: ReadonlySet<Instruction>;
  /** Calls and unread statements, which may change any table. */
  readonly unknown: readonly Instruction[];
}

/** A twin has the definition of the table whose place it takes. */
export const definingTableOf = ({ twins, target }: Plan, table: Table): Table =>
  twins.some((twin) => isSameTable(twin, table)) ? target : table;

const writtenBy = ({ target, other }: Step): Table[] => [target, other].flatMap((use) => use?.table ?? []);

export const tablesIn = ({ steps, guards }: Instruction): Table[] => [
  ...steps.flatMap((step) => [...writtenBy(step), ...step.reads.map(({ table }) => table)]),
  ...guards.map(({ variable }) => variable),
];

export const isExit = ({ statement }: Instruction): boolean =>
  statement.kind === 'command' && ['return', 'leave', 'exit'].includes(statement.verb);

const isTemporary = ({ statement, target }: Step): boolean =>
  (statement.kind === 'create' && statement.temporary) || (target !== undefined && isTemporaryByName(target.table));

const isSeed = ({ statement, reads }: Step): boolean =>
  statement.kind === 'insert' && reads.length === 0 && holdsNoCallOrParameter(statement);

class Planner {
  private readonly stepsById = new Map<string, { step: Step; instruction: Instruction }[]>();
  private readonly twinIds: ReadonlySet<string>;

  constructor(
    private readonly program: Program,
    private readonly target: Table,
    private readonly isPartitioned: (table: Table) => boolean,
  ) {
    for (const instruction of program.instructions) {
      for (const step of instruction.steps) {
        for (const id of writtenBy(step).map(tableId)) {
          const known = this.stepsById.get(id) ?? [];
          this.stepsById.set(id, known);
          known.push({ step, instruction });
        }
      }
    }
    this.twinIds = reachable([tableId(target)], (id) =>
      this.changesOf(id).flatMap(({ step, instruction }) => {
        if (instruction.movesPartition) return step.reads.map(({ table }) => tableId(table));
        return step.effect === 'rename' || step.effect === 'exchange' ? writtenBy(step).map(tableId) : [];
      }),
    );
  }

  plan(): Plan {
    const { target } = this;
    const rebuilds = this.startsAfresh(tableId(target));
    const instructions = this.slice(rebuilds);
    const tables = [...new Map(instructions.flatMap(tablesIn).map((table) => [tableId(table), table])).values()];
    const controlTables = tables.filter((table) => this.isControlTable(tableId(table), instructions));
    const ownTables = tables.filter(
      (table) => this.isFilled(tableId(table), rebuilds) || controlTables.includes(table),
    );
    const changed = new Set(instructions.flatMap(({ steps }) => steps.flatMap(writtenBy)).map(tableId));
    const last = this.program.instructions.findLastIndex((each) => instructions.includes(each));
    return {
      target,
      instructions,
      twins: tables.filter((table) => this.twinIds.has(tableId(table))),
      ownTables,
      controlTables,
      consumed: tables.filter((table) => changed.has(tableId(table)) && !ownTables.includes(table)),
      rebuilds,
      setUp: new Set(instructions.filter(({ steps }) => steps.length > 0 && steps.every((step) => this.isSetUp(step)))),
      unknown: this.program.instructions.filter(
        ({ steps }, index) => (!rebuilds || index < last) && steps.some(({ effect }) => effect === 'unknown'),
      ),
    };
  }

  private changesOf(id: string): readonly { step: Step; instruction: Instruction }[] {
    return this.stepsById.get(id) ?? [];
  }

  private slice(rebuilds: boolean): Instruction[] {
    const { instructions, parameters } = this.program;
    const bearingOn = (table: Table): Instruction[] => {
      const id = tableId(table);
      const changes = this.changesOf(id);
      if (this.isFilled(id, rebuilds)) return changes.map(({ instruction }) => instruction);
      // Whatever makes or empties a table that is filled from outside, made-up rows take its place.
      const isRefilled = changes.some(({ step }) => step.statement.kind === 'copy');
      const effects = isRefilled ? [] : ['update', 'delete', 'empty'];
      return changes.filter(({ step }) => effects.includes(step.effect)).map(({ instruction }) => instruction);
    };
    // An exit on a parameter of unknown value checks what the caller passed.
    const isKnown = (decision: Instruction): boolean =>
      !parameters.fixed.some(({ start }) => decision.place.start <= start && start < decision.place.end);
    const exits = instructions.filter(
      (each) => isExit(each) && each.guards.flatMap(({ variable }) => bearingOn(variable)).every(isKnown),
    );
    const needed = reachable([...bearingOn(this.target), ...exits], (each) => tablesIn(each).flatMap(bearingOn));
    return instructions.filter((each) => needed.has(each));
  }

  /** For a target that is rebuilt, a table that keeps its rows is an input like any other. */
  private isFilled(id: string, rebuilds: boolean): boolean {
    if (this.twinIds.has(id)) return true;
    const steps = this.changesOf(id).map(({ step }) => step);
    if (steps.some(({ statement }) => statement.kind === 'copy')) return false;
    if (steps.some(isTemporary)) return true;
    const isUpdated = steps.some(({ effect }) => effect === 'update');
    const isLoaded = steps.some((step) => fills(step) && (isUpdated || !isSeed(step)));
    return isLoaded && (!rebuilds || this.startsAfresh(id));
  }

  private isControlTable(id: string, instructions: readonly Instruction[]): boolean {
    const steps = this.changesOf(id).map(({ step }) => step);
    if (!steps.some(({ effect }) => effect === 'update') || steps.some(fills) || this.twinIds.has(id)) return false;
    const givesRows = ({ statement, target, reads }: Step): boolean => {
      if (!target || isVariableTable(target.table.name) || tableId(target.table) === id) return false;
      const inValues = tablesInRangesOf(statement);
      return reads.some(({ table, name }) => tableId(table) === id && !inValues.includes(name));
    };
    return !instructions.some((instruction) => instruction.steps.some(givesRows));
  }

  /** Whether every run empties the table before it reads it. */
  private startsAfresh(id: string, seen: readonly string[] = []): boolean {
    for (const { steps, guards, part } of this.program.instructions) {
      for (const step of steps) {
        if (step.reads.some(({ table }) => tableId(table) === id)) return false;
        const { target, other, effect } = step;
        if (guards.length > 0 || !target || !writtenBy(step).some((table) => tableId(table) === id)) continue;
        // New rows meet the old ones, if the delete of a CTE comes only after them.
        if (part && fills(step) && step.effect !== 'build') return false;
        if (this.empties(step)) return true;
        const giver = tableId(target.table) === id && effect === 'exchange' ? other?.table : target.table;
        if (other && giver && tableId(giver) !== id)
          return !seen.includes(id) && this.startsAfresh(tableId(giver), [...seen, id]) && !this.isOldCopyRead(id);
      }
    }
    return false;
  }

  private isOldCopyRead(id: string): boolean {
    const oldNames = this.changesOf(id).flatMap(({ step: { effect, target, other } }) =>
      effect === 'rename' && target && other && tableId(target.table) === id ? tableId(other.table) : [],
    );
    const reads = this.program.instructions.flatMap(({ steps }) => steps.flatMap((step) => step.reads));
    return reads.some(({ table }) => oldNames.includes(tableId(table)));
  }

  private empties(step: Step): boolean {
    const { effect, statement, target } = step;
    if (effect === 'replace-table') return target !== undefined && !this.isPartitioned(target.table);
    if (effect === 'create' || effect === 'build')
      return !(statement.kind === 'create' && statement.ifNotExists) && !this.isSetUp(step);
    return effect === 'empty' || effect === 'drop';
  }

  /** A plain CREATE would fail on the second run, so beside statements that look at stored rows it is run once. */
  private isSetUp(step: Step): boolean {
    const { statement, target } = step;
    if (!target) return false;
    const id = tableId(target.table);
    const steps = this.changesOf(id).map((each) => each.step);
    const isRemade = steps.some(
      (each) =>
        isTemporary(each) ||
        ['drop', 'empty', 'rename', 'exchange'].includes(each.effect) ||
        (each.statement.kind === 'create' && each.statement.orReplace),
    );
    if (isRemade) return false;
    if (statement.kind !== 'create') return isSeed(step);
    const isRead = this.program.instructions.some((instruction) =>
      instruction.steps.some((each) => each.reads.some(({ table }) => tableId(table) === id)),
    );
    const isPlain = steps.every(({ effect }) => ['create', 'build', 'alter', 'analyze', 'append'].includes(effect));
    const isTarget = id === tableId(this.target);
    const keepsRows = !isPlain || (isTarget && isRead) || this.program.parameters.periodValues.size > 0;
    return keepsRows && steps.some((each) => each !== step && fills(each));
  }
}

export const planOf = (program: Program, target: Table, isPartitioned: (table: Table) => boolean): Plan =>
  new Planner(program, target, isPartitioned).plan();
