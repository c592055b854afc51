import type { Reload } from '../../../../analysis/scripts/reloads';
import { beginStatement, commitStatement } from '../../../../dialects/idioms/statements';
import { fixIn } from '../../../fix-in';
import type { Fix } from '../../../rule';
import { addingAfter, addingBefore } from './edits';
import { rollsBack, stepsInARow } from './steps-in-a-row';

/** Never safe, since whatever runs the script may have opened a transaction that the new COMMIT would end. */
export function wrapInTransaction(reload: Reload): Fix[] {
  const { sql, statement } = reload.cleared[0];
  const steps = stepsInARow(reload);
  const last = steps?.at(-1);
  const begin = beginStatement(sql.dialect);
  if (!begin || !last || !steps?.every((step) => rollsBack(step) && !step.transaction && !step.afterInterruption))
    return [];
  return fixIn(sql, { title: 'Wrap them in a transaction', safe: false }, [
    addingBefore(sql, statement, begin),
    addingAfter(sql, last.statement, commitStatement(sql.dialect)),
  ]);
}
