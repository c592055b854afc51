// The steps of some SQL, joined with its lowered statements and with what DDL says of their targets.
import { dottedName } from '../../sql/names';
import type { Load } from '../load';
import type { Lowered } from '../lower/lower';
import { NONE } from '../lower/lowering';
import type { TableFacts } from '../scripts/declared-tables';
import type { Guard, Step, TableUse, TransactionScope } from '../scripts/step';
import { stepsOf } from '../scripts/steps';
import type { Sql } from '../sql';
import type { Branch, TableRef } from '../statement';
import { tableNamed } from '../table';
import { FOLDING_ENGINE, type Operation } from '../write';
import { contentOf } from './content';

export type FactsLookup = (sql: Sql, name: string) => TableFacts | undefined;

/** One piece of SQL within a load. */
export interface Part {
  readonly origin: Operation['origin'];
  readonly lowered: Lowered;
  /** The one that dbt holds open around it. */
  readonly transaction?: TransactionScope | undefined;
}

/** They follow those that the load has so far. */
export function operationsOf(load: Load, part: Part, factsOf: FactsLookup): Operation[] {
  const { lowered, origin } = part;
  const { sql } = lowered;
  const firstIndex = load.operations.length;
  const factsByName = new Map<string, TableFacts | undefined>();
  const factsFor = ({ key }: TableUse): TableFacts | undefined => {
    if (!factsByName.has(key)) factsByName.set(key, factsOf(sql, key));
    return factsByName.get(key);
  };
  const tableRef = ({ name }: TableUse): TableRef => ({
    table: tableNamed(sql, name),
    start: name.start,
    end: name.end,
  });
  const lowerGuard = (guard: Step['guard']): Guard<Branch> | undefined =>
    guard && { branch: lowered.statementFor(guard.branch), arm: guard.arm, outer: lowerGuard(guard.outer) };

  return stepsOf(sql).map((step): Operation => {
    const statement = lowered.statementFor(step.statement);
    const target = step.target && tableRef(step.target);
    const facts = step.target && factsFor(step.target);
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
      name: target?.table.node?.name ?? (step.target ? dottedName(step.target.name.parts) : 'the result'),
      other: step.other && { ...tableNamed(sql, step.other.name), name: step.other.key },
      reads: step.reads.length > 0 ? step.reads.map(tableRef) : NONE,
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
