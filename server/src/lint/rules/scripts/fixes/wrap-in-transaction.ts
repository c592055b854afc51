import type { Reload } from '../../../../analysis/scripts/reloads';
import type { Step } from '../../../../semantic/scripts/step';
import { stepsOf } from '../../../../semantic/scripts/steps';
import { beginStatement, commitStatement } from '../../../../dialects/idioms/statements';
import type { Fix } from '../../../rule';
import { addingAfter, addingBefore, fixOf } from './edits';

/** The steps of a reload and all between them, if they stand in one row: in no branch, and in one written transaction or none. */
export function stepsInARow({ cleared: [first], filledBy, recreated }: Reload): readonly Step[] | undefined {
  const steps = stepsOf(first.sql).slice(first.index, Math.max(filledBy.at(-1)?.index ?? 0, recreated?.index ?? 0) + 1);
  const isBeside = (step: Step): boolean =>
    !step.guard &&
    step.loop === first.loop &&
    step.routine === first.routine &&
    step.inBlock === first.inBlock &&
    step.transaction?.begin === first.transaction?.begin &&
    step.afterInterruption === first.afterInterruption;
  return steps.every(isBeside) ? steps : undefined;
}

function rollsBack({ statement, effect, sql }: Step): boolean {
  const { truncate, ddl } = sql.dialect.transactions ?? {};
  if (statement.kind === 'truncate') return truncate === 'rolls-back';
  if (['create', 'drop', 'alter', 'rename'].includes(statement.kind)) return ddl === 'rolls-back';
  return effect !== 'unknown' && statement.kind !== 'command';
}

/** Never safe, since whatever runs the script may have opened a transaction that the new COMMIT would end. */
export function wrapInTransaction(reload: Reload): Fix[] {
  const { sql, statement } = reload.cleared[0];
  const steps = stepsInARow(reload);
  const last = steps?.at(-1);
  const begin = beginStatement(sql.dialect);
  if (!begin || !last || !steps?.every((step) => rollsBack(step) && !step.transaction && !step.afterInterruption))
    return [];
  return fixOf(sql, { title: 'Wrap them in a transaction', safe: false }, [
    addingBefore(sql, statement, begin),
    addingAfter(sql, last.statement, commitStatement(sql.dialect)),
  ]);
}
