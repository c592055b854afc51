// The steps of some SQL, joined with its lowered statements and with what DDL says of their targets.
import { dottedName } from '../../sql/names';
import type { Load } from '../load';
import type { Lowered } from '../lower/lower';
import type { TableFacts } from '../scripts/declared-tables';
import { lifetimeOf } from '../scripts/lifetimes';
import type { Guard, Step, TransactionScope } from '../scripts/step';
import { stepsOf } from '../scripts/steps';
import type { Sql } from '../sql';
import type { Branch } from '../statement';
import type { Table } from '../table';
import { FOLDING_ENGINE, type Operation } from '../write';
import { contentOf } from './content';

export type FactsLookup = (sql: Sql, name: string) => TableFacts | undefined;

/** One piece of SQL within a load. */
export interface LoadPart {
  readonly origin: Operation['origin'];
  readonly lowered: Lowered;
  /** The one that dbt holds open around it. */
  readonly transaction?: TransactionScope | undefined;
}

/** They follow those that the load has so far. */
export function operationsOf(load: Load, part: LoadPart, factsOf: FactsLookup): Operation[] {
  const { lowered, origin } = part;
  const { sql } = lowered;
  const firstIndex = load.operations.length;
  const factsByTable = new Map<Table, TableFacts | undefined>();
  const factsFor = (table: Table): TableFacts | undefined => {
    if (!factsByTable.has(table)) factsByTable.set(table, factsOf(sql, table.name));
    return factsByTable.get(table);
  };
  const lowerGuard = (guard: Step['guard']): Guard<Branch> | undefined =>
    guard && { branch: lowered.statementFor(guard.branch), arm: guard.arm, outer: lowerGuard(guard.outer) };

  return stepsOf(sql).map((step): Operation => {
    const statement = lowered.statementFor(step.statement);
    const { target } = step;
    const facts = target && factsFor(target.table);
    const { effect, rows, written, keys, partitioning, predicates } = contentOf(lowered, statement, step.effect, facts);
    return {
      load,
      index: firstIndex + step.index,
      origin,
      lowered,
      statement,
      model: undefined,
      start: statement.start,
      end: statement.end,
      transaction: step.transaction?.begin ? step.transaction : (part.transaction ?? step.transaction),
      interrupts: step.interrupts,
      afterInterruption: step.afterInterruption,
      routine: step.routine && lowered.statementFor(step.routine),
      loop: step.loop && lowered.statementFor(step.loop),
      guard: lowerGuard(step.guard),
      inBlock: step.inBlock,
      inHandler: step.inHandler,
      effect,
      target: target?.table,
      targetSpan: target,
      lifetime: target && lifetimeOf(sql, target),
      name: target?.table.node?.name ?? (target ? dottedName(target.name.parts) : 'the result'),
      other: step.other?.table,
      reads: step.reads,
      rows,
      written,
      keys,
      partitioning,
      predicates,
      facts,
      folds: FOLDING_ENGINE.test(facts?.engine ?? ''),
    };
  });
}

/** The step that an operation was made from. Undefined for a model's own write. */
export function stepOf({ load, lowered, index, model }: Operation): Step | undefined {
  return model
    ? undefined
    : stepsOf(lowered.sql)[index - load.operations.findIndex((each) => each.lowered === lowered)];
}
